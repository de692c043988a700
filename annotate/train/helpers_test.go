package train

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func assertNear(t *testing.T, name string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Errorf("%s is %.4g, expected %.4g ± %.2g", name, actual, expected, tolerance)
	}
}

func assertBetween(t *testing.T, name string, actual, low, high float64) {
	t.Helper()
	t.Logf("%s is %.4g", name, actual)
	if !(low <= actual && actual <= high) {
		t.Errorf("%s is %.4g, expected %.4g to %.4g", name, actual, low, high)
	}
}

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got error %v, expected one with %q", err, expected)
	}
}

// newEmissions returns an emission table of order 1 with a G+C fraction and a CpG obs/exp.
func newEmissions(gc, obsExp float64) []float64 {
	at, cg := (1-gc)/2, gc/2
	deficit := cg * (1 - obsExp)      // of G after C
	excess := deficit * cg / (2 * at) // of G after A and T, which restores its frequency
	afterAOrT := []float64{at - excess/2, cg, cg + excess, at - excess/2}
	afterC := []float64{at + deficit/2, cg, cg - deficit, at + deficit/2}
	return slices.Concat(afterAOrT, afterC, []float64{at, cg, cg, at}, afterAOrT)
}

// newTwoStateModel returns a model of order 1 with the probabilities of entering and leaving its island state.
func newTwoStateModel(backgroundEmissions, islandEmissions []float64, enter, leave float64) *hmm.Model {
	return must(hmm.New(hmm.Params{
		Name: "two", Alphabet: "ACGT", Order: 1, Coarse: true, Report: []string{bed.Island},
		States: []hmm.State{{
			Name: annotate.Background, Start: 0.9, Emit: [][]float64{nil, backgroundEmissions},
			From: []hmm.Edge{{State: 0, P: 1 - enter}, {State: 1, P: leave}},
		}, {
			Name: bed.Island, Start: 0.1, Emit: [][]float64{nil, islandEmissions},
			From: []hmm.Edge{{State: 0, P: enter}, {State: 1, P: 1 - leave}},
		}},
	}))
}

// newVertebrateModel returns a two-state model whose islands are as distinct as a mammal's, and cover 5% of the DNA.
func newVertebrateModel() *hmm.Model {
	return newTwoStateModel(newEmissions(0.41, 0.22), newEmissions(0.66, 0.8), 5e-5, 1e-3)
}

// simulateGenome returns FASTA with one record, sim1, and the islands in it.
func simulateGenome(model *hmm.Model, length int64, seed uint64) (genome []byte, truth []bed.Interval) {
	var buffer bytes.Buffer
	must(0, annotate.Simulate(&buffer, model, length, seed, func(r bed.Region) error {
		truth = append(truth, r.Interval)
		return nil
	}))
	return buffer.Bytes(), truth
}

// extractLetters returns the sequence of a genome from simulateGenome.
func extractLetters(genome []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(genome, []byte(">sim1")), []byte("\n"), nil)
}

// newLabelOptions returns the default options with islands as the labels.
func newLabelOptions(islands []bed.Interval) Options {
	var rows strings.Builder
	for _, interval := range islands {
		fmt.Fprintln(&rows, interval.Chrom, interval.Start, interval.End)
	}
	options := Defaults()
	options.Labels = must(ReadLabels(strings.NewReader(rows.String())))
	return options
}

func openGenome(t *testing.T, genome []byte) *fasta.Reader {
	t.Helper()
	reader := fasta.NewReader(bytes.NewReader(genome), fasta.Options{})
	t.Cleanup(func() { _ = reader.Close() })
	return reader
}

func fitGenome(t *testing.T, start *hmm.Model, genome []byte, options Options) (*Result, error) {
	t.Helper()
	return Fit(t.Context(), start, openGenome(t, genome), options)
}

func scanGenome(t *testing.T, model *hmm.Model, genome []byte) (calls []bed.Interval) {
	t.Helper()
	annotator := must(annotate.New(model, annotate.Options{}))
	for _, region := range must(annotator.Regions(t.Context(), bytes.NewReader(genome))) {
		calls = append(calls, region.Interval)
	}
	return calls
}

func sumLengths(intervals []bed.Interval) float64 {
	return float64(Compare(intervals, nil).CalledBases)
}

func findIslandState(params hmm.Params) int {
	return slices.IndexFunc(params.States, func(s hmm.State) bool { return s.Label == bed.Island })
}
