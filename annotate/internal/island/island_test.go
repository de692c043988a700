package island

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

func TestScore(t *testing.T) {
	for _, c := range []struct {
		bed.Composition
		repeatFraction float64
		expected       int
	}{
		{bed.Composition{}, 0, 0},
		{bed.Composition{Bases: 1000, C: 300, G: 300, CpG: 20}, 0, 0},
		{bed.Composition{Bases: 1000, C: 330, G: 330, CpG: 90}, 0, 567},    // 90 ln 4.5 - 70 = 65.37 nats
		{bed.Composition{Bases: 1000, C: 220, G: 440, CpG: 90}, 0, 246},    // a quarter of that
		{bed.Composition{Bases: 1000, C: 330, G: 330, CpG: 90}, 0.75, 246}, // also a quarter
		{bed.Composition{Bases: 1 << 40, C: 1 << 39, G: 1 << 39, CpG: 1 << 39}, 0, 1000},
	} {
		if got := Score(c.Composition, c.repeatFraction); got != c.expected {
			t.Errorf("Score(%+v, %g) = %d, expected %d", c.Composition, c.repeatFraction, got, c.expected)
		}
	}
}

// newRichDNA returns random bases with 67% G+C and no CpG depletion.
func newRichDNA(random *rand.Rand, length int) []byte {
	bases := make([]byte, length)
	for i := range bases {
		bases[i] = []byte{fasta.A, fasta.C, fasta.C, fasta.G, fasta.G, fasta.T}[random.IntN(6)]
	}
	return bases
}

// newArray returns copies of unit, in which each base is substituted with probability divergence.
func newArray(random *rand.Rand, unit []byte, copyCount int, divergence float64) []byte {
	bases := bytes.Repeat(unit, copyCount)
	for i := range bases {
		if random.Float64() < divergence {
			bases[i] = (bases[i] + 1 + byte(random.IntN(3))) % 4
		}
	}
	return bases
}

var rejectingArrays = hmm.Calling{MaxRepeatFraction: 0.5}

func measure(t *testing.T, finder *RepeatFinder, calling hmm.Calling, bases []byte, from, to int) Repeats {
	t.Helper()
	candidate := ranges.Range{Start: int64(from), End: int64(to)}
	repeats, err := finder.Measure(calling, bytes.NewReader(bases), candidate, ranges.Range{End: int64(len(bases))})
	if err != nil {
		t.Fatal(err)
	}
	return repeats
}

func isAccepted(t *testing.T, bases []byte, from, to int) bool {
	t.Helper()
	repeats := measure(t, new(RepeatFinder), rejectingArrays, bases, from, to)
	return IsAccepted(rejectingArrays, count.Bases(bases[from:to]), repeats)
}

// countRepeated is the reference implementation of [Repeats.Repeated].
func countRepeated(bases []byte) int64 {
	starts := map[string][]int{}
	for i := 0; i+kmerLength <= len(bases); i++ {
		if kmer := bases[i : i+kmerLength]; !slices.Contains(kmer, fasta.Unknown) {
			starts[string(kmer)] = append(starts[string(kmer)], i)
		}
	}
	covered := map[int]bool{}
	for _, occurrences := range starts {
		for _, start := range occurrences {
			for i := start; i < start+kmerLength && len(occurrences) > 1; i++ {
				covered[i] = true
			}
		}
	}
	return int64(len(covered))
}

func TestRepeatedBasesEqualReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var finder RepeatFinder
	for trial := range 300 {
		var bases []byte
		for range 1 + random.IntN(5) {
			unit := newRichDNA(random, 1+random.IntN(1<<random.IntN(10)))
			bases = append(bases, newArray(random, unit, 1+random.IntN(5), random.Float64()/10)...)
			bases = append(bases, bytes.Repeat([]byte{fasta.Unknown}, random.IntN(2)*random.IntN(40))...)
		}
		from := random.IntN(len(bases)/2 + 1)
		to := from + 1 + random.IntN(len(bases)-from)
		got, candidate := measure(t, &finder, hmm.Calling{}, bases, from, to), bases[from:to]
		known := int64(len(candidate) - bytes.Count(candidate, []byte{fasta.Unknown}))
		if expected := countRepeated(candidate); got.Repeated != expected || got.Known != known ||
			got.Duplicated > known {
			t.Fatalf("trial %d: %+v, expected %d repeated of %d known bases", trial, got, expected, known)
		}
	}
}

func TestSkippingChangesOnlyTheCountsOfArrays(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	var finder RepeatFinder
	arrayCount := 0
	const trialCount = 200
	for trial := range trialCount {
		array := newArray(random, newRichDNA(random, 3+random.IntN(1000)), 2+random.IntN(20), random.Float64()/20)
		bases := slices.Concat(array, newRichDNA(random, random.IntN(2)*1000))
		actual := measure(t, &finder, rejectingArrays, bases, 0, len(bases))
		expected := measure(t, &finder, hmm.Calling{}, bases, 0, len(bases))
		if isArray(rejectingArrays, expected) {
			arrayCount++
			if !isArray(rejectingArrays, actual) || actual.Repeated > expected.Repeated {
				t.Fatalf("trial %d: %+v, expected an array like %+v", trial, actual, expected)
			}
		} else if actual != expected {
			t.Fatalf("trial %d: %+v, expected %+v", trial, actual, expected)
		}
	}
	if arrayCount == 0 || arrayCount == trialCount {
		t.Errorf("%d of %d trials were arrays, expected both kinds", arrayCount, trialCount)
	}
}

func TestArraysAreRejected(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, unitLength := range []int{10, 17, 68, 171, 700, 3000} {
		for _, divergence := range []float64{0, 0.01, 0.05} {
			for _, length := range []int{600, 6000, 200_000} {
				array := newArray(random, newRichDNA(random, unitLength), max(2, length/unitLength), divergence)
				if isAccepted(t, array, 0, len(array)) {
					t.Errorf("%d bases in units of %d, diverged by %g, are accepted", len(array), unitLength,
						divergence)
				}
				// Only a part of each unit may be a candidate.
				if unitLength >= 700 && (isAccepted(t, array, 100, 600) ||
					isAccepted(t, array, len(array)-500, len(array))) {
					t.Errorf("part of a unit of %d bases, diverged by %g, is accepted", unitLength, divergence)
				}
			}
		}
	}
}

func TestIslandsWithRepeatsAreAccepted(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	unique := newRichDNA(random, 1000)
	for _, copyCount := range []int{0, 30, 1500, 100_000} {
		bases := slices.Concat(unique[:600], bytes.Repeat([]byte{fasta.C, fasta.G, fasta.G}, copyCount), unique[600:])
		if !isAccepted(t, bases, 0, len(bases)) {
			t.Errorf("an island with an expansion of %d triplets is rejected", copyCount)
		}
	}
	paralogs := slices.Concat(unique, newRichDNA(random, 2800), unique)
	if !isAccepted(t, paralogs, 0, len(unique)) {
		t.Error("an island with a copy 3.8 kb away is rejected")
	}
}

func BenchmarkMeasure(b *testing.B) {
	bases := newRichDNA(rand.New(rand.NewPCG(4, 4)), 1000+2*FlankLength)
	candidate := ranges.Range{Start: FlankLength, End: FlankLength + 1000}
	var finder RepeatFinder
	for b.Loop() {
		if _, err := finder.Measure(rejectingArrays, bytes.NewReader(bases), candidate,
			ranges.Range{End: int64(len(bases))}); err != nil {
			b.Fatal(err)
		}
	}
}
