package annotate

import (
	"cmp"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// Totals is a [sink.Sink] that sums the results of one sequence or several. The zero value is empty.
type Totals struct {
	sink.Nop
	Sequences int64
	Gaps      int64             // as in [Sequence]
	Labels    []bed.Composition // as in [Sequence]
	// Models holds, for a scan that selects a model for each sequence, the totals of each
	// selected model, in order of first use.
	Models []ModelTotals

	Islands, Others int64           // the number of regions, by their label
	InIslands       bed.Composition // the composition of those islands
	Overhang        int64           // as in [Sequence]
}

// ModelTotals counts the sequences that one model has decoded, and their bases outside gaps.
type ModelTotals struct {
	Model     string `json:"model"`
	Sequences int64  `json:"sequences"`
	Bases     int64  `json:"bases"`
}

// AddRegion counts a region.
func (t *Totals) AddRegion(r bed.Region) error {
	if r.Label == bed.Island {
		t.Islands++
		t.InIslands.Add(r.Composition)
	} else {
		t.Others++
	}
	return nil
}

// EndSequence counts a sequence.
func (t *Totals) EndSequence(s *Sequence) error {
	t.addSequences(1, s.Gaps, s.Overhang, s.Labels)
	if s.Model != "" {
		t.addModel(ModelTotals{s.Model, 1, s.WithoutGaps().Bases})
	}
	return nil
}

// Add adds the counts of other to t.
func (t *Totals) Add(other *Totals) {
	t.addSequences(other.Sequences, other.Gaps, other.Overhang, other.Labels)
	for _, model := range other.Models {
		t.addModel(model)
	}
	t.Islands += other.Islands
	t.Others += other.Others
	t.InIslands.Add(other.InIslands)
}

func (t *Totals) addSequences(count, gaps, overhang int64, labels []bed.Composition) {
	t.Sequences += count
	t.Gaps += gaps
	t.Overhang += overhang
	for len(t.Labels) < len(labels) {
		t.Labels = append(t.Labels, bed.Composition{})
	}
	for i := range labels {
		t.Labels[i].Add(labels[i])
	}
}

func (t *Totals) addModel(added ModelTotals) {
	i := slices.IndexFunc(t.Models, func(m ModelTotals) bool { return m.Model == added.Model })
	if i < 0 {
		t.Models = append(t.Models, added)
		return
	}
	t.Models[i].Sequences += added.Sequences
	t.Models[i].Bases += added.Bases
}

// Reset empties t, and keeps its memory.
func (t *Totals) Reset() { *t = Totals{Labels: t.Labels[:0], Models: t.Models[:0]} }

// WithoutGaps returns the composition of all positions outside gaps.
func (t *Totals) WithoutGaps() bed.Composition { return bed.SumCompositions(t.Labels) }

// SortedModels returns t.Models by decreasing number of bases.
func (t *Totals) SortedModels() []ModelTotals {
	return slices.SortedStableFunc(slices.Values(t.Models), func(a, b ModelTotals) int {
		return cmp.Compare(b.Bases, a.Bases)
	})
}

// MainModel returns the name of the selected model that has decoded the most bases, or "" if
// the scan has selected none.
func (t *Totals) MainModel() string {
	if len(t.Models) == 0 {
		return ""
	}
	return t.SortedModels()[0].Model
}
