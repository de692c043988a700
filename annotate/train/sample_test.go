package train

import (
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

func TestSampleIsUniformAndBounded(t *testing.T) {
	const chunkCount, keptCount = 100_000, 200
	s := sampler{limit: keptCount * (1 + chunkOverhead)}
	for i := range int64(chunkCount) {
		s.add(chunk{bases: []byte{0}, labels: []segment{newSegment(i, i+1, island)}})
		if len(s.kept) > keptCount*5/4 {
			t.Fatalf("the sampler holds %d chunks", len(s.kept))
		}
	}
	var decileWeights [10]float64
	for _, c := range s.collectChunks() {
		decileWeights[c.labels[0].Start*10/chunkCount] += c.weight
	}
	for _, weight := range decileWeights {
		assertNear(t, "the weight of a decile", weight, chunkCount/10, chunkCount/100)
	}
}

func TestLabelsFollowChunksAcrossGaps(t *testing.T) {
	letters := strings.Repeat("A", chunkLength-5) + "CCCCCCCCCC" + "AANAA" + strings.Repeat("N", 30) + "ACCCA"
	options := newLabelOptions([]bed.Interval{ // unsorted and overlapping
		{Chrom: "a", Start: chunkLength + 41, End: chunkLength + 44},
		{Chrom: "a", Start: chunkLength - 5, End: chunkLength + 2},
		{Chrom: "a", Start: chunkLength - 1, End: chunkLength + 5},
	})
	tr := must(newTrainer(must(annotate.Model("durbin")), options))
	genome := openGenome(t, []byte(">unlabelled\nCCCC\n>a\n"+letters))
	chunks := must(tr.readSample(t.Context(), genome, must(tr.takeLabeller())))
	if len(chunks) != 3 || countBases(chunks) != int64(len(letters)-30) {
		t.Fatalf("got %d chunks with %d bases", len(chunks), countBases(chunks))
	}
	for _, c := range chunks {
		for i, base := range c.bases {
			isIsland := countOverlap(ranges.Range{Start: int64(i), End: int64(i + 1)}, c.labels, island) > 0
			if isIsland != (base == fasta.C) {
				t.Fatalf("base %d at index %d: isIsland is %v", base, i, isIsland)
			}
		}
	}
}
