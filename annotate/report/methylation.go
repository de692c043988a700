package report

import (
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// unmethylatedThreshold is the percentage below which an island counts as unmethylated.
const unmethylatedThreshold = 20

// sampleTotals accumulates the methylation of one sample.
type sampleTotals struct {
	methylation.Sample
	islands      levelTotals
	byClass      [genes.Intergenic + 1]levelTotals // meaningful only with genes
	distribution histogram                         // of the levels of the islands with calls
	genomeLevel  methylation.Level                 // of whole sequences; zero under a selection
}

// levelTotals accumulates the methylation of some islands that have calls.
type levelTotals struct {
	coveredCount, unmethylatedCount int64
	level                           methylation.Level
}

func newSampleTotals(samples []methylation.Sample) []sampleTotals {
	totals := make([]sampleTotals, len(samples))
	for i, sample := range samples {
		totals[i].Sample = sample
		totals[i].distribution = newHistogram(20, func(index float64) float64 { return 5 * index })
	}
	return totals
}

// addIsland counts an island of the current sequence, and returns its level.
func (t *sampleTotals) addIsland(island bed.Interval, class genes.Class) methylation.Level {
	level := t.Level(island)
	if level.Covered > 0 {
		t.islands.add(level)
		t.byClass[class].add(level)
		t.distribution.add(level.Percent())
	}
	return level
}

func (t *sampleTotals) addSequence(sequence *sink.Sequence) {
	t.genomeLevel.Add(t.Level(bed.Interval{Chrom: sequence.Name, Start: sequence.Start, End: sequence.Length}))
}

func (t *levelTotals) add(level methylation.Level) {
	t.coveredCount++
	if level.Percent() < unmethylatedThreshold {
		t.unmethylatedCount++
	}
	t.level.Add(level)
}

// levelStats describes the methylation of some islands.
type levelStats struct {
	Covered              int64     `json:"islandsCovered"`
	Unmethylated         int64     `json:"islandsUnmethylated"`
	UnmethylatedFraction statistic `json:"unmethylatedShare"`
	InIslands            statistic `json:"inIslands"`
}

type sampleStats struct {
	Name        string            `json:"name"`
	File        string            `json:"file"`
	Format      string            `json:"format"`
	Scale       methylation.Scale `json:"scale"`
	MinCoverage int               `json:"minCoverage"`
	levelStats
	OutsideIslands statistic         `json:"outsideIslands"`
	Distribution   histogram         `json:"distribution"`
	Classes        []classLevelStats `json:"classes,omitzero"` // with genes; indexed by genes.Class
}

type classLevelStats struct {
	Class string `json:"class"`
	levelStats
}

func (t *levelTotals) getStats() levelStats {
	return levelStats{
		Covered: t.coveredCount, Unmethylated: t.unmethylatedCount,
		UnmethylatedFraction: divide(t.unmethylatedCount, t.coveredCount), InIslands: statistic(t.level.Percent()),
	}
}

func (t *sampleTotals) getStats(info *Info) sampleStats {
	outside := methylation.Level{
		Reads:      t.genomeLevel.Reads - t.islands.level.Reads,
		Methylated: max(0, t.genomeLevel.Methylated-t.islands.level.Methylated),
	}
	s := sampleStats{
		Name: t.Name, File: t.Path, Format: t.Format(), Scale: t.Scale(), MinCoverage: max(1, info.MinCoverage),
		levelStats:     t.islands.getStats(),
		OutsideIslands: newStatistic(outside.Percent(), outside.Reads > 0),
		Distribution:   t.distribution,
	}
	if info.Genes != nil {
		for class, totals := range t.byClass {
			s.Classes = append(s.Classes, classLevelStats{genes.Class(class).String(), totals.getStats()})
		}
	}
	return s
}
