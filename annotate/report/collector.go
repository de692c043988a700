// Package report summarizes a scan, as JSON for pipelines and as one self-contained HTML page.
// The size of neither depends on the genome, since only the longest sequences are listed.
// [Figures] draw single loci, for the page or as SVG.
package report

import (
	"cmp"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

const (
	maxTableRows        = 1000 // in the tables of sequences and of islands
	maxPlottedSequences = 24   // in the plot of island density
)

// Info describes how a scan is made.
type Info struct {
	Version string
	Command []string
	Genomes []string // the paths of the input, for the title; optional

	// MethodName is the name of the model or rule, and Model is that model. If the scan selects a
	// model for each sequence, they describe the prior, and [sink.Sequence.Model] overrides them.
	MethodName string
	Model      *hmm.Model
	// Auto declares that the scan selects the models, and IsAssumed that the input was too short
	// to select the prior.
	Auto, IsAssumed bool
	// Rule, for a scan without a model, is a phrase that completes "islands are".
	Rule string

	Labels  []string         // in the order of [sink.Sequence.Labels]
	Options annotate.Options // those of the scan
	Masked  bool             // lower-case bases are read as unknown

	// The remaining fields are optional. Their sinks must receive the same scan as the Collector.

	Genes       *genes.Collector
	GenesFile   string
	Samples     []methylation.Sample
	MinCoverage int // as in [methylation.Options]
	// Figures give a scan of a few loci a page with their islands and figures.
	Figures *Figures
	// Intervals make the page one on a table of intervals. IntervalsSource says what its rows
	// are, such as "dmrs.bed" or "promoters".
	Intervals       *intervals.Summary
	IntervalsSource string
}

// A Collector is a [sink.Sink] that accumulates the statistics of a scan. Its sink methods never fail.
type Collector struct {
	sink.Nop
	info Info

	totals              annotate.Totals
	sequences           sequenceTable
	sequencesWithIsland int64
	filteredCount       int64 // as in [sink.Sequence.Filtered]

	edgeIslandCount int64
	countByLength   map[int64]int64 // of islands; n keys require n²/2 bases
	countByClass    [genes.Intergenic + 1]int64
	distributions   distributions
	samples         []sampleTotals
	islandRows      []islandRow // the first maxTableRows

	// These describe the current sequence.
	regionTotals annotate.Totals
	coverage     sequenceCoverage
}

// An islandRow is a row of the page's table of islands.
type islandRow struct {
	bed.Region
	genes.Neighbour
	Levels []methylation.Level // of each sample
}

// New returns an empty Collector.
func New(info Info) *Collector {
	return &Collector{
		info:          info,
		totals:        annotate.Totals{Labels: make([]bed.Composition, len(info.Labels))},
		countByLength: map[int64]int64{},
		distributions: newDistributions(),
		samples:       newSampleTotals(info.Samples),
	}
}

// Tracks requests the repeat fractions if the page may list islands.
func (c *Collector) Tracks() sink.Tracks {
	if c.info.Figures == nil {
		return 0
	}
	return sink.RepeatFractions
}

// BeginSequence resets the statistics of the current sequence.
func (c *Collector) BeginSequence(sink.Header) error {
	c.resetSequence()
	return nil
}

func (c *Collector) resetSequence() {
	c.regionTotals.Reset()
	c.coverage.islands.reset()
	c.coverage.gaps.reset()
}

// AddRegion adds an island to all statistics. A region with another label is only counted.
func (c *Collector) AddRegion(region bed.Region) error {
	if region.Label == bed.Island {
		c.addIsland(region)
	}
	return c.regionTotals.AddRegion(region)
}

func (c *Collector) addIsland(island bed.Region) {
	c.coverage.islands.add(island.Interval)
	c.countByLength[island.Len()]++
	c.distributions.add(island)
	if island.Edge {
		c.edgeIslandCount++
	}
	row, isListed := islandRow{Region: island}, len(c.islandRows) < maxTableRows
	if c.info.Genes != nil {
		row.Neighbour = c.info.Genes.Nearest(island.Interval)
		c.countByClass[row.Class]++
	}
	for i := range c.samples {
		level := c.samples[i].addIsland(island.Interval, row.Class)
		if isListed {
			row.Levels = append(row.Levels, level)
		}
	}
	if isListed {
		c.islandRows = append(c.islandRows, row)
	}
}

// AddGap records a gap for the plot of island density.
func (c *Collector) AddGap(gap bed.Interval) error {
	c.coverage.gaps.add(gap)
	return nil
}

// EndSequence adds the current sequence to the totals.
func (c *Collector) EndSequence(sequence *sink.Sequence) error {
	if c.info.Options.Selection == nil {
		for i := range c.samples {
			c.samples[i].addSequence(sequence)
		}
	}
	if c.regionTotals.Islands > 0 {
		c.sequencesWithIsland++
	}
	c.filteredCount += sequence.Filtered
	rowTotals := c.sequences.add(sequence, &c.coverage)
	rowTotals.Add(&c.regionTotals)
	c.totals.Add(&c.regionTotals)
	return cmp.Or(rowTotals.EndSequence(sequence), c.totals.EndSequence(sequence))
}

// Region is [Collector.AddRegion], for an [annotate.Output].
func (c *Collector) Region(region bed.Region) error { return c.AddRegion(region) }

// Gap is [Collector.AddGap], for an [annotate.Output].
func (c *Collector) Gap(gap bed.Interval) error { return c.AddGap(gap) }

// Sequence ends a sequence and begins the next, for an [annotate.Output] without a Begin function.
func (c *Collector) Sequence(sequence *sink.Sequence) error {
	defer c.resetSequence()
	return c.EndSequence(sequence)
}
