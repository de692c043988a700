package species

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/cpgscan/cpgscan/fasta"
)

// newTestSelector returns the Selector of a unanimous vote for the model with index prior.
func newTestSelector(prior int) *Selector {
	choice := &Choice{chooser: builtinChooser}
	choice.votes[prior] = 2 * minGenomeLead
	return choice.NewSelector()
}

func checkSelection(t *testing.T, description string, prior int, bases []byte, expected int) {
	t.Helper()
	if index := must(newTestSelector(prior).SelectModel(bytes.NewReader(bases))); index != expected {
		t.Errorf("%s with prior %s: got %s, expected %s", description, names[prior], names[index], names[expected])
	}
}

func TestLongSequenceGetsItsOwnModel(t *testing.T) {
	for prior := range names {
		for i, bases := range getGenomes() {
			checkSelection(t, "1 Mb of "+names[i], prior, bases, i)
		}
	}
}

func TestShortSequenceGetsItsOwnClade(t *testing.T) {
	for prior := range names {
		for i, bases := range getGenomes() {
			expected := i
			if i <= mouseIndex { // Mouse and Mammal cannot be distinguished, so only the prior selects Mouse.
				expected = mammalIndex
				if prior == mouseIndex {
					expected = mouseIndex
				}
			}
			for contig := range slices.Chunk(bases[:200_000], 20_000) {
				checkSelection(t, "20 kb of "+names[i], prior, contig, expected)
			}
		}
	}
}

func TestMinLengthIsTheShortestThatOverrules(t *testing.T) {
	selector := newTestSelector(mammalIndex)
	for length, isOverruleExpected := range map[int]bool{selector.MinLength() - 1: false, selector.MinLength(): true} {
		overruleCount := 0
		for contig := range slices.Chunk(getGenomes()[undepletedIndex][:100*length], length) {
			if must(selector.SelectModel(bytes.NewReader(contig))) != mammalIndex {
				overruleCount++
			}
		}
		if (overruleCount > 0) != isOverruleExpected {
			t.Errorf("%d of 100 sequences of %d bases overrule the prior", overruleCount, length)
		}
	}
	checkSelection(t, "an empty sequence", fishIndex, nil, fishIndex)
}

func TestAssumedPriorIsEasierToOverrule(t *testing.T) {
	countFish := func(choice *Choice) (count int) {
		selector := choice.NewSelector()
		for contig := range slices.Chunk(getGenomes()[fishIndex][:200_000], 1000) {
			if must(selector.SelectModel(bytes.NewReader(contig))) == fishIndex {
				count++
			}
		}
		return count
	}
	assumed := countFish(chooseForLetters(fasta.Options{}, []byte("A")))
	decided := countFish(chooseForLetters(fasta.Options{}, decodeBases(getGenomes()[mammalIndex][:50_000])))
	if assumed <= decided {
		t.Errorf("%d fish sequences overrule an assumed prior, expected more than the %d otherwise", assumed, decided)
	}
}

func TestSatellitesDoNotVote(t *testing.T) {
	genomes := getGenomes()
	for _, unitLength := range []int{5, 68, 171, 3000} {
		satellite := simulateSatellite(genomes[undepletedIndex][:unitLength], 3*spanLength)
		description := fmt.Sprintf("a satellite with a unit of %d", unitLength)
		for _, length := range []int{50_000, 500_000, len(satellite)} {
			checkSelection(t, fmt.Sprint(length, " of ", description), mammalIndex, satellite[:length], mammalIndex)
		}
		sequence := slices.Concat(satellite, genomes[mouseIndex])
		for prior := range names {
			checkSelection(t, "mouse after "+description, prior, sequence, mouseIndex)
		}
	}
}

func TestOneAtypicalSpanDoesNotDecide(t *testing.T) {
	sequence := slices.Concat(simulateBases(undepletedIndex, spanLength), simulateBases(mammalIndex, 2*spanLength))
	checkSelection(t, "mammal after a span of undepleted", mammalIndex, sequence, mammalIndex)
}

// A randomChunkReader returns a random number of bytes, possibly 0, from each Read.
type randomChunkReader struct {
	source io.Reader
	rng    *rand.Rand
}

func (r randomChunkReader) Read(p []byte) (int, error) {
	return r.source.Read(p[:min(len(p), r.rng.IntN(5000))])
}

// insertGaps returns bases with runs of up to 100 unknown bases at random positions.
func insertGaps(bases []byte, rng *rand.Rand) (gapped []byte) {
	for len(bases) > 0 {
		length := min(len(bases), rng.IntN(400))
		gapped = append(gapped, bytes.Repeat([]byte{fasta.Unknown}, rng.IntN(100))...)
		gapped = append(gapped, bases[:length]...)
		bases = bases[length:]
	}
	return gapped
}

func TestSpansAreTheKnownBases(t *testing.T) {
	rng, genomes := rand.New(rand.NewPCG(1, 1)), getGenomes()
	all := slices.Concat(slices.Concat(genomes[:]...), genomes[0])
	var spans spanReader
	for _, length := range []int{len(all), 0, 1, spanLength, spanLength + 1} {
		spans.reset(iotest.DataErrReader(randomChunkReader{bytes.NewReader(insertGaps(all[:length], rng)), rng}))
		for start := 0; start < length+spanLength; start += spanLength {
			if !bytes.Equal(must(spans.readSpan()), all[min(start, length):min(start+spanLength, length)]) {
				t.Errorf("length %d: the span at %d differs from the known bases", length, start)
			}
		}
	}
}

func TestSelectionDependsOnlyOnKnownBases(t *testing.T) {
	rng, genomes := rand.New(rand.NewPCG(1, 1)), getGenomes()
	reused := newTestSelector(mammalIndex)
	var counts scores
	for range 200 {
		// Mixtures of short pieces are close calls, which any dependence on other input would change.
		var bases []byte
		for range 1 + rng.IntN(10) {
			bases = append(bases, genomes[rng.IntN(len(genomes))][rng.IntN(5000):][:rng.IntN(2000)]...)
		}
		expected := must(newTestSelector(mammalIndex).SelectModel(bytes.NewReader(bases)))
		counts[expected]++
		reader := randomChunkReader{bytes.NewReader(insertGaps(bases, rng)), rng}
		if index := must(reused.SelectModel(reader)); index != expected {
			t.Errorf("got %s with gaps, short reads and a used Selector, expected %s", names[index], names[expected])
		}
	}
	if min(counts[mammalIndex], counts[fishIndex], counts[undepletedIndex]) == 0 {
		t.Errorf("got the counts %v for %v, expected every clade", counts, names)
	}
}

func TestSamplerVisitsEachWindowOnce(t *testing.T) {
	var sampler windowSampler
	for _, windowCount := range []int{2, 3, 64, 67} {
		// The span has two copies of its first half, so exactly half of its windows are repeats.
		half := getGenomes()[undepletedIndex][:windowCount*windowLength]
		sampler.reset(must(builtinChooser.getScorer()), slices.Concat(half, half))
		for sampler.hasNext() {
			sampler.scoreNext()
			sampler.detectRepeat()
		}
		if length := sampler.estimateUniqueLength(); length != len(half) {
			t.Errorf("%d windows twice: got unique length %d, expected %d", windowCount, length, len(half))
		}
	}
}

func TestSelectModelReadsNoMoreThanItNeeds(t *testing.T) {
	for _, test := range []struct {
		description  string
		bases        []byte
		maxReadCount int
	}{
		{"DNA that fits the prior", slices.Repeat(simulateBases(fishIndex, spanLength), 2), spanLength},
		{"a satellite", make([]byte, SampleSize+spanLength), SampleSize},
	} {
		reader := bytes.NewReader(test.bases)
		must(newTestSelector(fishIndex).SelectModel(reader))
		if readCount := len(test.bases) - reader.Len(); readCount > test.maxReadCount+readLength {
			t.Errorf("%s: read %d bases, expected about %d", test.description, readCount, test.maxReadCount)
		}
	}
}

func TestSelectModelReturnsReadError(t *testing.T) {
	reader := io.MultiReader(bytes.NewReader(getGenomes()[fishIndex]), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := newTestSelector(mammalIndex).SelectModel(reader); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got error %v, expected %v", err, io.ErrUnexpectedEOF)
	}
}

func TestSelectModelDoesNotAllocate(t *testing.T) {
	selector, reader := newTestSelector(mammalIndex), new(bytes.Reader)
	allocationCount := testing.AllocsPerRun(2, func() {
		for _, bases := range getGenomes() {
			reader.Reset(bases)
			must(selector.SelectModel(reader))
		}
	})
	if allocationCount != 0 {
		t.Errorf("got %v allocations after the first calls, expected 0", allocationCount)
	}
}

func BenchmarkSelectModel(b *testing.B) {
	genome := simulateBases(mammalIndex, 4*spanLength)
	for _, length := range []int{1000, 20_000, 500_000, spanLength} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			selector, reader := newTestSelector(mammalIndex), new(bytes.Reader)
			b.SetBytes(int64(length))
			for i := 0; b.Loop(); i++ {
				reader.Reset(genome[i%(len(genome)/length)*length:][:length])
				must(selector.SelectModel(reader))
			}
		})
	}
}
