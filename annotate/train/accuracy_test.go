package train

import (
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

func TestCompare(t *testing.T) {
	at := func(chrom string, start, end int64) bed.Interval {
		return bed.Interval{Chrom: chrom, Start: start, End: end}
	}
	actual := Compare(
		[]bed.Interval{at("a", 0, 10), at("a", 10, 20), at("a", 25, 28), at("a", 50, 60), at("b", 15, 30)},
		[]bed.Interval{at("a", 15, 30), at("a", 60, 70)},
	)
	expected := Accuracy{Calls: 4, CorrectCalls: 2, Islands: 2, Found: 1, CalledBases: 48, IslandBases: 25,
		CorrectBases: 8}
	if actual != expected {
		t.Errorf("got %+v, expected %+v", actual, expected)
	}
	assertNear(t, "F1", actual.F1(), 0.5, 0)
	assertNear(t, "base F1", actual.BaseF1(), 16.0/73, 0)
}

func TestUnlabelledBasesDoNotCount(t *testing.T) {
	var actual Accuracy
	actual.addCalls(
		[]segment{newSegment(0, 10, island), newSegment(20, 30, island)},
		[]segment{newSegment(5, 22, unlabelled), newSegment(22, 40, island)},
	)
	expected := Accuracy{Calls: 1, CorrectCalls: 1, Islands: 1, Found: 1, CalledBases: 13, IslandBases: 18,
		CorrectBases: 8}
	if actual != expected {
		t.Errorf("got %+v, expected %+v", actual, expected)
	}
}

// The genome fits one chunk, and has runs of N on both sides of MinGap, a tandem array and low-scoring islands.
func TestAccuracyEqualsThatOfScan(t *testing.T) {
	model := newTwoStateModel(newEmissions(0.41, 0.22), newEmissions(0.66, 0.8), 3e-4, 1e-3)
	genome, truth := simulateGenome(model, 60_000, 1)
	letters := extractLetters(genome)
	for i, interval := range truth {
		copy(letters[(interval.Start+interval.End)/2:], strings.Repeat("N", []int{15, 150, 250}[i%3]))
		copy(letters[interval.Start:], strings.Repeat("N", 12))
	}
	genome = slices.Concat([]byte(">sim1\n"), letters, []byte(strings.Repeat("CGGCATCGCCGTAGCGC", 100)))

	seen := map[Accuracy]bool{}
	for _, calling := range []hmm.Calling{
		{}, {MinGap: 200}, {MinGap: 200, MaxRepeatFraction: 0.5}, {MinGap: 200, MaxRepeatFraction: 0.5, MinScore: 300},
	} {
		params := model.Params()
		params.Calling = calling
		tr := must(newTrainer(must(hmm.New(params)), newLabelOptions(truth)))
		chunks := must(tr.readSample(t.Context(), openGenome(t, genome), must(tr.takeLabeller())))
		actual := must(tr.measureAccuracy(t.Context(), tr.start, chunks))
		expected := Compare(scanGenome(t, tr.start, genome), truth)
		// The labels are split at gaps and lose the bases in them, so only the counts of calls are comparable.
		expected.Islands, expected.Found, expected.IslandBases = actual.Islands, actual.Found, actual.IslandBases
		if actual != expected || seen[actual] {
			t.Errorf("%+v: got %+v, expected %+v and a change from the earlier criteria", calling, actual, expected)
		}
		seen[actual] = true
	}
}
