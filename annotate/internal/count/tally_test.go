package count

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

func TestTallyEqualsReferenceCounts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 2; n < 300; n++ {
		bases := make([]byte, n)
		for i := range bases {
			bases[i] = []byte{fasta.A, fasta.C, fasta.G, fasta.T, fasta.Unknown}[min(4, rng.IntN(5+n%7*n%11))]
		}
		count := func(pattern ...byte) int64 { return int64(bytes.Count(bases, pattern)) }
		expected := bed.Composition{Bases: int64(n), C: count(fasta.C), G: count(fasta.G), CpG: count(fasta.C, fasta.G)}
		cut := 1 + rng.IntN(n-1)
		var got, rest Tally
		got.Set(bases[:cut])
		rest.Set(bases[cut:])
		got.Extend(&rest)
		if got.Composition != expected {
			t.Fatalf("%v cut at %d: got %+v, expected %+v", bases, cut, got, expected)
		}
		text := strings.ReplaceAll(string(bases), "\xff", "N")
		if got.Unknown != count(fasta.Unknown) || got.LeadingUnknown != int64(n-len(strings.TrimLeft(text, "N"))) ||
			got.TrailingUnknown != int64(n-len(strings.TrimRight(text, "N"))) {
			t.Fatalf("%v cut at %d: wrong counts of unknown bases in %+v", bases, cut, got)
		}
	}
}

func TestLongRunsDoNotOverflowCounts(t *testing.T) {
	for _, pairCount := range []int64{4064, 4065, 4081, 100_000} {
		var actual Tally
		actual.Set(bytes.Repeat([]byte{fasta.C, fasta.G}, int(pairCount)))
		expected := bed.Composition{Bases: 2 * pairCount, C: pairCount, G: pairCount, CpG: pairCount}
		if actual.Composition != expected {
			t.Errorf("got %+v, expected %+v", actual.Composition, expected)
		}
		if actual.Set(bytes.Repeat([]byte{fasta.Unknown}, int(2*pairCount))); actual.Known() != 0 {
			t.Errorf("%d of %d unknown bases are counted as known", actual.Known(), 2*pairCount)
		}
	}
}
