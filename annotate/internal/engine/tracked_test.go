package engine_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

func TestPosteriorOfEddysSpliceSites(t *testing.T) {
	obs := bytes.Map(func(r rune) rune { return rune(bytes.IndexRune([]byte("ACGT"), r)) },
		[]byte("CTTCATGTGAAAGCAGACGTAAGTCA"))
	got := must(scanAll(t, newModelConfig(must(annotate.Model("eddy")), options{}), testRecord{name: "x", obs: obs}))
	for start, p := range map[int64]float64{18: 0.46, 22: 0.28} {
		if expected := (bed.Value{Chrom: "x", Start: start, End: start + 1, Value: p}); !slices.Contains(got.values,
			expected) {
			t.Errorf("no %v in %v", expected, got.values)
		}
	}
}

func TestTrackedLabels(t *testing.T) {
	for _, c := range []struct {
		labels   [2]string
		report   []string
		expected []bool
	}{
		{[2]string{engine.Background, bed.Island}, nil, []bool{false, true}},
		{[2]string{engine.Background, bed.Island}, []string{engine.Background}, []bool{false, true}},
		{[2]string{"rich", "poor"}, []string{"rich"}, []bool{true, false}},
		{[2]string{"rich", "poor"}, nil, nil},
		{[2]string{bed.Island, bed.Island}, nil, nil},
	} {
		p := must(annotate.Model("durbin")).Params()
		p.States[0].Label, p.States[1].Label, p.Report = c.labels[0], c.labels[1], c.report
		if got, err := engine.FindTrackedLabels(must(hmm.New(p))); !slices.Equal(got, c.expected) ||
			(err != nil) != (c.expected == nil) {
			t.Errorf("labels %q, reporting %q: got %v and error %v, expected %v", c.labels, c.report, got, err,
				c.expected)
		}
	}
}
