package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// These tests check the built-in models, mostly on real DNA.

func assertBetween(t *testing.T, name string, actual, low, high float64) {
	t.Helper()
	t.Logf("%s is %.4g", name, actual)
	if !(low <= actual && actual <= high) {
		t.Errorf("%s is %.4g, expected %.4g to %.4g", name, actual, low, high)
	}
}

func scanWithModel(t *testing.T, model *hmm.Model, records []record) track {
	t.Helper()
	return intervals(must(scan(t.Context(), model, records)))
}

func scanWithAuto(t *testing.T, records []record) track {
	t.Helper()
	islands, _, err := annotate.Islands(t.Context(), text(records), annotate.Options{})
	return intervals(must(islands, err))
}

func sumLengths(rows track) float64 { return float64(train.Compare(rows, nil).CalledBases) }

// scanReverseStrand returns the calls in the reverse complements of records, in the coordinates of records.
func scanReverseStrand(t *testing.T, model *hmm.Model, records []record) track {
	t.Helper()
	complement := strings.NewReplacer("A", "T", "C", "G", "G", "C", "T", "A")
	var reversed []record
	lengths := map[string]int64{}
	for _, r := range records {
		letters := []byte(complement.Replace(string(r.letters)))
		slices.Reverse(letters)
		reversed = append(reversed, record{r.name, letters})
		lengths[r.name] = int64(len(letters))
	}
	calls := scanWithModel(t, model, reversed)
	for i, call := range calls {
		calls[i].Start, calls[i].End = lengths[call.Chrom]-call.End, lengths[call.Chrom]-call.Start
	}
	return calls
}

func TestCallsSurviveCuttingMaskingAndReversal(t *testing.T) {
	g := realGenomes(t)
	for name, modelName := range map[string]string{"human": "mammal", "chicken": "mammal", "mouse": "mouse"} {
		model, records := must(annotate.Model(modelName)), g[name].records
		whole := scanWithModel(t, model, records)
		callCount := float64(len(whole))

		mirrored := slices.DeleteFunc(scanReverseStrand(t, model, records), func(call bed.Interval) bool {
			return !slices.Contains(whole, call)
		})
		assertBetween(t, name+": the fraction on both strands", float64(len(mirrored))/callCount, 0.99, 1)

		alone := scanWithModel(t, model, set{records, map[string]track{"calls": whole}}.around("calls", 0))
		assertBetween(t, name+": the fraction found alone", float64(len(bySequence(alone)))/callCount, 0.98, 1)

		masked := must(scan(t.Context(), model, hardMasked(name)))
		recall := train.Compare(intervals(masked), whole).Recall()
		assertBetween(t, name+": the fraction found when masked", recall, 0.9, 1)
		assertBetween(t, name+": the relative count when masked", float64(len(masked))/callCount, 0.92, 1.08)
		for _, call := range masked {
			if call.CpG == 0 {
				t.Errorf("%v has no CpG", call.Interval)
			}
		}
	}
}

func TestBacterialRecordsHaveNoIslands(t *testing.T) {
	const spikeLength = 50_000
	g, bacteria := realGenomes(t), []string{"ecoli", "tuberculosis", "streptomyces"}
	var spikes []record
	for _, name := range bacteria {
		spikes = append(spikes, record{name, cut(g[name].records, spikeLength)[5].letters})
	}
	for _, host := range []string{"human-blocks", "mouse-extra", "zebrafish-genes"} {
		calls := bySequence(scanWithAuto(t, slices.Concat(spikes, g[host].records)))
		for _, name := range bacteria {
			description := fmt.Sprintf("the fraction of %s called in %s", name, host)
			assertBetween(t, description, sumLengths(calls[name])/spikeLength, 0, 0.02)
		}
		if len(calls) < 5 {
			t.Errorf("%s has islands in only %d records", host, len(calls))
		}
	}
}

func TestUndepletedGenomesHaveNoIslands(t *testing.T) {
	g := realGenomes(t)
	for _, name := range kinds[len(kinds)-1] {
		if calls := scanWithAuto(t, cut(g[name].records, 2000)); len(calls) > 0 {
			t.Errorf("%s has %d islands", name, len(calls))
		}
	}
}

// The calling criteria are removed, because they would reject these repeats even if the model decoded them as islands.
func TestCpGFreeMicrosatellitesAreDecodedAsBackground(t *testing.T) {
	var repeats []record
	for motifLength := 1; motifLength <= 6; motifLength++ {
		for code := range 1 << (2 * motifLength) {
			motif := make([]byte, motifLength)
			for i := range motif {
				motif[i] = "ACGT"[code>>(2*i)&3]
			}
			if repeat := bytes.Repeat(motif, 3000/motifLength); !bytes.Contains(repeat, []byte("CG")) {
				repeats = append(repeats, record{string(motif), repeat})
			}
		}
	}
	for _, r := range recipes {
		params := must(annotate.Model(r.name)).Params()
		params.Calling = hmm.Calling{}
		if calls := scanWithModel(t, must(hmm.New(params)), repeats); len(calls) > 0 {
			t.Errorf("%s calls %d repeats, such as %v", r.name, len(calls), calls[0])
		}
	}
}
