package rule

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

func encode(letters string) []byte {
	bases := []byte(letters)
	for i, letter := range bases {
		bases[i] = byte(strings.IndexByte("ACGT", letter)) // -1 is fasta.Unknown.
	}
	return bases
}

// randomDNA returns segments of DNA, most of them near a threshold, with repeats and gaps.
func randomDNA(rng *rand.Rand, length int) []byte {
	var letters strings.Builder
	for letters.Len() < length {
		units := strings.Fields([]string{
			"A C G T", "A A T T C G", "A T C C G G", "A T C G CG",
			"CA TG CC GG CT AG CA TG CC GG GCA A T CG", "AT TA AAT TTA CCA GGT CG",
			"C C C A", "G G G T", "CG", "CGAAAAAAAAAAAAAAAA", "N", "N C G", "A",
		}[rng.IntN(13)])
		for end := letters.Len() + rng.IntN([]int{20, 200, 900}[rng.IntN(3)]); letters.Len() < end; {
			letters.WriteString(units[rng.IntN(len(units))])
		}
	}
	return encode(letters.String()[:length])
}

// findIslands gives bases to f in chunks of random length, and checks the counts that it reports.
func findIslands(t *testing.T, f *Finder, bases []byte, rng *rand.Rand) (islands [][2]int) {
	t.Helper()
	f.Reset()
	packer := f.NewPacker()
	maxChunk, minStart := 2<<rng.IntN(14), int64(0)
	for from, ended := 0, false; !ended; {
		to := min(from+rng.IntN(maxChunk), len(bases))
		ended = to == len(bases) && rng.IntN(2) == 0
		for _, i := range f.AppendChunk(new(packer.Pack(bases[from:to])), ended) {
			got, expected := i.From.CountUntil(i.To), referenceComposition(bases[i.From.Pos:i.To.Pos])
			if got != expected || i.From.Pos < minStart {
				t.Fatalf("%+v has %+v, not %+v, or starts before %d", i, got, expected, minStart)
			}
			islands = append(islands, [2]int{int(i.From.Pos), int(i.To.Pos)})
		}
		from, minStart = to, max(minStart, f.MinPendingStart())
	}
	got, expected := Cursor{}.CountUntil(f.CursorAt(int64(len(bases)))), referenceComposition(bases)
	if got != expected {
		t.Fatalf("the sequence has %+v, not %+v", got, expected)
	}
	return islands
}

func TestFinderEqualsReference(t *testing.T) {
	found, failedJoins := map[string]int{}, 0
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 0))
		r := rules[seed%3]
		if seed%2 == 0 {
			r.Length = rng.Int64N(2 << rng.IntN(9))
			r.PercentGC, r.ObsExp = float64(10*rng.IntN(8)), float64(rng.IntN(7))/5
		}
		f, maxLength := NewFinder(r), 8000
		if seed%200 == 1 {
			maxLength = 600_000 // several pages of the buffer
		}
		for range 2 {
			bases := randomDNA(rng, rng.IntN(maxLength))
			var expected [][2]int
			if r.Name() == "ucsc" {
				expected = referenceUCSC(r, bases)
			} else {
				var n int
				expected, n = referenceWindows(r, bases)
				failedJoins += n
			}
			if got := findIslands(t, f, bases, rng); !slices.Equal(got, expected) {
				t.Fatalf("seed %d, %v:\ngot  %v\nwant %v", seed, r, got, expected)
			}
			found[r.Name()] += len(expected)
		}
	}
	if min(found["ucsc"], found["takai-jones"], found["gardiner-garden"], failedJoins) < 100 {
		t.Errorf("the sequences have too few islands, %v, or failed joins, %d", found, failedJoins)
	}
}

func TestIslandsBeyondSeparatingBasesAreThoseOfTheWholeSequence(t *testing.T) {
	separated := 0
	for seed := range uint64(900) {
		rng := rand.New(rand.NewPCG(seed, 1))
		r := rules[seed%3]
		if seed%2 == 0 {
			r.Length = rng.Int64N(300)
		}
		f, bases := NewFinder(r), randomDNA(rng, 6000)
		from, to := 3000, 3000+rng.IntN(800)
		if !f.IsSeparator(bases[from:to]) {
			continue
		}
		separated++
		// Each side keeps the islands that reach into it.
		got := slices.DeleteFunc(findIslands(t, f, bases[:to], rng), func(i [2]int) bool { return i[0] >= from })
		for _, i := range findIslands(t, f, bases[from:], rng) {
			if from+i[1] > to {
				got = append(got, [2]int{from + i[0], from + i[1]})
			}
		}
		isInSeparator := func(i [2]int) bool { return i[0] >= from && i[1] <= to }
		expected := slices.DeleteFunc(findIslands(t, f, bases, rng), isInSeparator)
		if !slices.Equal(got, expected) {
			t.Fatalf("seed %d, cut at %d-%d:\ngot  %v\nwant %v", seed, from, to, got, expected)
		}
	}
	if separated < 50 {
		t.Errorf("only %d cuts separate", separated)
	}
}

func TestThresholdsAreExact(t *testing.T) {
	for _, c := range []struct {
		rule     int
		bases    bed.Composition
		expected bool
	}{
		{0, bed.Composition{Bases: 300, C: 75, G: 75, CpG: 50}, false},
		{0, bed.Composition{Bases: 300, C: 100, G: 100, CpG: 20}, true},
		{0, bed.Composition{Bases: 300, C: 100, G: 101, CpG: 20}, false},
		{0, bed.Composition{Bases: 300 << 31, C: 100 << 31, G: 100 << 31, CpG: 20 << 31}, true},
		{0, bed.Composition{Bases: 300 << 31, C: 100 << 31, G: 100 << 31, CpG: 20<<31 - 1}, false},
		{1, bed.Composition{Bases: 200, C: 100, G: 10, CpG: 10}, true},
		{1, bed.Composition{Bases: 200, C: 100, G: 10, CpG: 9}, false},
		{2, bed.Composition{Bases: 200, C: 50, G: 50, CpG: 8}, true},
		{2, bed.Composition{Bases: 200, C: 200}, false},
	} {
		if criteria := newCriteria(rules[c.rule]); criteria.passes(c.bases) != c.expected {
			t.Errorf("%s: %+v passes: %t", rules[c.rule].Name(), c.bases, !c.expected)
		}
	}
}

// TaJoCGI computes this ratio as 0.64999998 in single precision, and so rejects it.
func TestRatioEqualToItsThresholdPasses(t *testing.T) {
	criteria := newCriteria(rules[1])
	if bases := (bed.Composition{Bases: 260, C: 80, G: 80, CpG: 16}); !criteria.passes(bases) {
		t.Errorf("%+v fails, although its obs/exp is exactly 0.65", bases)
	}
}

func TestOnlyWindowRulesKeepBasesAndOnlyThoseOfAnIsland(t *testing.T) {
	const chunkCount, chunkBlocks = 10, 100
	for _, r := range rules {
		for _, unit := range [][]byte{{fasta.A, fasta.T}, {fasta.C, fasta.G}} {
			f, chunk := NewFinder(r), bytes.Repeat(unit, chunkBlocks*blockLength/2)
			for range chunkCount {
				f.Append(chunk, false)
			}
			maxBlocks := 2 * chunkBlocks
			if r.Name() != "ucsc" && unit[0] == fasta.C {
				maxBlocks = chunkCount*chunkBlocks + groupLength
			}
			if got := groupLength * (f.buffer.groups.Len() - f.buffer.groups.Start()); got > maxBlocks {
				t.Errorf("%s on %v: %d blocks, expected at most %d", r.Name(), unit, got, maxBlocks)
			}
		}
	}
}

func TestPackerFindsTheFirstPassingWindows(t *testing.T) {
	var passing, failing int
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 2))
		r := rules[1+seed%2]
		if seed%3 > 0 {
			r.Length = 1 + rng.Int64N(300)
			r.PercentGC, r.ObsExp = float64(rng.IntN(101)), float64(rng.IntN(2<<rng.IntN(9)))/100
		}
		bases, width := randomDNA(rng, 3000), min(int(r.Length), maxWindowWidth)
		chunk := NewFinder(r).NewPacker().Pack(bases)
		// Windows that extend past the chunk are tested as if unknown bases followed it.
		padded := slices.Concat(bases, bytes.Repeat([]byte{fasta.Unknown}, blockLength))
		if expected := (len(bases)-width)/blockLength + 1; len(chunk.firstPassing) != expected {
			t.Fatalf("seed %d: %d blocks of windows, expected %d", seed, len(chunk.firstPassing), expected)
		}
		for i, got := range chunk.firstPassing {
			expected := 0
			for expected < blockLength && !referencePasses(r, padded[i*blockLength+expected:][:width]) {
				expected++
			}
			if int(got) != expected {
				t.Fatalf("seed %d, %v, block %d: got window %d, expected %d", seed, r, i, got, expected)
			}
			if expected == blockLength {
				failing++
			} else if expected > 0 {
				passing++
			}
		}
	}
	if min(passing, failing) < 100 {
		t.Errorf("only %d blocks have a later passing window, and %d have none", passing, failing)
	}
}

func BenchmarkFinder(b *testing.B) {
	bases := randomDNA(rand.New(rand.NewPCG(1, 1)), 1<<18)
	for _, r := range rules {
		b.Run(r.Name(), func(b *testing.B) {
			b.SetBytes(int64(len(bases)))
			f := NewFinder(r)
			packer := f.NewPacker()
			for b.Loop() {
				f.Reset()
				packer.Reset()
				f.AppendChunk(new(packer.Pack(bases)), true)
			}
		})
	}
}
