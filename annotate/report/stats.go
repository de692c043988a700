package report

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
)

// WriteJSON writes the statistics of the sequences that have ended. They omit [Info.Intervals].
func (c *Collector) WriteJSON(w io.Writer) error {
	s, err := c.computeStats()
	if err != nil {
		return err
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), s)
}

// stats is the JSON document, from which the page takes its numbers too.
type stats struct {
	Version string `json:"version"`
	// Model, ModelAssumed and ModelChecksum describe the first of Models.
	Model         string   `json:"model"`
	ModelAuto     bool     `json:"modelAuto"`
	ModelAssumed  bool     `json:"modelAssumed"`
	ModelChecksum string   `json:"modelChecksum"`
	Rule          string   `json:"rule,omitzero"`
	Command       []string `json:"command"`

	counts
	SequencesWithIsland int64     `json:"sequencesWithIsland"`
	IslandMedianLength  statistic `json:"islandMedianLength"`
	IslandPerGC         statistic `json:"islandPerGc"`
	IslandObsExp        statistic `json:"islandObsExp"`
	IslandsAtEdge       int64     `json:"islandsAtEdge"`
	BackgroundPerGC     statistic `json:"backgroundPerGc"`
	BackgroundObsExp    statistic `json:"backgroundObsExp"`
	UndepletedFraction  statistic `json:"undepletedShare"`

	Models      []modelStats  `json:"models,omitzero"`
	Genes       *geneStats    `json:"genes,omitzero"`
	Methylation *sampleStats  `json:"methylation,omitzero"` // set if there is exactly one sample
	Samples     []sampleStats `json:"methylationSamples,omitzero"`

	Labels         []labelStats    `json:"labels"`
	Distributions  distributions   `json:"distributions"`
	PerSequence    []sequenceStats `json:"perSequence"`
	OtherSequences counts          `json:"otherSequences"`
	Density        density         `json:"density"`
}

// counts describes one sequence or several. Rates and fractions exclude the gaps.
type counts struct {
	Sequences         int64     `json:"sequences"`
	Length            int64     `json:"length"`
	LengthWithoutGaps int64     `json:"lengthWithoutGaps"`
	PerGC             statistic `json:"perGc"`
	ObsExp            statistic `json:"obsExp"`
	Islands           int64     `json:"islands"`
	IslandsPerMb      statistic `json:"islandsPerMb"`
	IslandBases       int64     `json:"islandBases"`
	IslandFraction    statistic `json:"islandShare"`
}

type sequenceStats struct {
	Name  string `json:"name"`
	Range string `json:"range,omitzero"` // of a subsequence, 1-based
	Model string `json:"model,omitzero"` // if it was selected for this sequence
	counts
}

type labelStats struct {
	Label    string    `json:"label"`
	Bases    int64     `json:"bases"`
	Fraction statistic `json:"share"`
	PerGC    statistic `json:"perGc"`
	ObsExp   statistic `json:"obsExp"`
}

// A statistic is a number that may be undefined: NaN in memory, and null in JSON.
type statistic float64

func newStatistic(value float64, isDefined bool) statistic {
	if !isDefined {
		return statistic(math.NaN())
	}
	return statistic(value)
}

func (s statistic) isDefined() bool { return !math.IsNaN(float64(s)) }

// MarshalJSON implements [json.Marshaler], with six significant digits.
func (s statistic) MarshalJSON() ([]byte, error) {
	if !s.isDefined() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(s), 'g', 6, 64), nil
}

func divide(numerator, denominator int64) statistic {
	return newStatistic(float64(numerator)/float64(denominator), denominator > 0)
}

func getPercentGC(c bed.Composition) statistic { return newStatistic(c.PercentGC(), c.Bases > 0) }
func getObsExp(c bed.Composition) statistic    { return newStatistic(c.ObsExp(), c.C > 0 && c.G > 0) }

func newCounts(t *annotate.Totals) counts {
	decoded := t.WithoutGaps()
	islandBases := t.InIslands.Bases - t.Overhang
	return counts{
		Sequences:         t.Sequences,
		Length:            decoded.Bases + t.Gaps,
		LengthWithoutGaps: decoded.Bases,
		PerGC:             getPercentGC(decoded),
		ObsExp:            getObsExp(decoded),
		Islands:           t.Islands,
		IslandsPerMb:      1e6 * divide(t.Islands, decoded.Bases),
		IslandBases:       islandBases,
		IslandFraction:    divide(islandBases, decoded.Bases),
	}
}

func (c *Collector) computeStats() (*stats, error) {
	models, err := c.getModelStats()
	if err != nil {
		return nil, err
	}
	background, baseCount := c.getBackground(), c.totals.WithoutGaps().Bases
	s := &stats{
		Version:             c.info.Version,
		Model:               c.info.MethodName,
		ModelAuto:           c.info.Auto,
		Rule:                c.info.Rule,
		Command:             c.info.Command,
		counts:              newCounts(&c.totals),
		SequencesWithIsland: c.sequencesWithIsland,
		IslandMedianLength:  c.computeMedianLength(),
		IslandPerGC:         getPercentGC(c.totals.InIslands),
		IslandObsExp:        getObsExp(c.totals.InIslands),
		IslandsAtEdge:       c.edgeIslandCount,
		BackgroundPerGC:     getPercentGC(background),
		BackgroundObsExp:    getObsExp(background),
		UndepletedFraction:  divide(c.getComposition(annotate.Undepleted).Bases, baseCount),
		Models:              models,
		Genes:               c.getGeneStats(),
		Distributions:       c.distributions,
		PerSequence:         c.getSequenceStats(),
		OtherSequences:      newCounts(&c.sequences.otherTotals),
		Density:             newDensity(c.sequences.listLongest(maxPlottedSequences)),
	}
	if len(models) > 0 {
		s.Model, s.ModelAssumed, s.ModelChecksum = models[0].Model, models[0].IsAssumed, models[0].Checksum
	}
	for i := range c.samples {
		s.Samples = append(s.Samples, c.samples[i].getStats(&c.info))
	}
	if len(s.Samples) == 1 {
		s.Methylation = &s.Samples[0]
	}
	for i, label := range c.totals.Labels {
		s.Labels = append(s.Labels, labelStats{
			Label: c.info.Labels[i], Bases: label.Bases, Fraction: divide(label.Bases, baseCount),
			PerGC: getPercentGC(label), ObsExp: getObsExp(label),
		})
	}
	return s, nil
}

func (c *Collector) getSequenceStats() (sequences []sequenceStats) {
	for _, row := range c.sequences.listLongest(maxTableRows) {
		s := sequenceStats{Name: row.Chrom, Model: row.totals.MainModel(), counts: newCounts(&row.totals)}
		if c.info.Options.OffsetFromName && row.Len() > 0 {
			s.Range = fmt.Sprintf("%d-%d", row.Start+1, row.End)
		}
		sequences = append(sequences, s)
	}
	return sequences
}

// getComposition returns the composition of a label, which is zero if the model lacks that label.
func (c *Collector) getComposition(label string) bed.Composition {
	if i := slices.Index(c.info.Labels, label); i >= 0 {
		return c.totals.Labels[i]
	}
	return bed.Composition{}
}

// getBackground returns the composition of [annotate.Background] or, in a model without that
// label, of all that is neither island nor undepleted.
func (c *Collector) getBackground() (sum bed.Composition) {
	if slices.Contains(c.info.Labels, annotate.Background) {
		return c.getComposition(annotate.Background)
	}
	for i, label := range c.info.Labels {
		if label != bed.Island && label != annotate.Undepleted {
			sum.Add(c.totals.Labels[i])
		}
	}
	return sum
}

func (c *Collector) computeMedianLength() statistic {
	islandCount := c.totals.Islands
	var shorterCount, centralSum int64 // The two central ranks are equal if islandCount is odd.
	for _, length := range slices.Sorted(maps.Keys(c.countByLength)) {
		for _, rank := range []int64{(islandCount - 1) / 2, islandCount / 2} {
			if shorterCount <= rank && rank < shorterCount+c.countByLength[length] {
				centralSum += length
			}
		}
		shorterCount += c.countByLength[length]
	}
	return newStatistic(float64(centralSum)/2, islandCount > 0)
}
