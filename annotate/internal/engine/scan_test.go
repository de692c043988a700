package engine_test

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/internal/island"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// referenceScan decodes each ungapped interval whole. It returns the regions of all labels, the
// gaps, and the island probability of each base outside gaps.
func referenceScan(m *hmm.Model, decoder engine.Algorithm, records []testRecord) (r results, track []float64) {
	minGap := cmp.Or(m.Calling().MinGap, annotate.MinGap)
	for _, record := range records {
		inGap := make([]bool, len(record.obs))
		forEachRun(record.obs, func(from, to int) {
			for i := from; i < to; i++ {
				inGap[i] = record.obs[i] == fasta.Unknown && (to-from >= minGap || to-from == 100)
			}
		})
		forEachRun(inGap, func(start, end int) {
			if inGap[start] {
				r.gaps = append(r.gaps, bed.Interval{Chrom: record.name, Start: int64(start), End: int64(end)})
				return
			}
			labels, probabilities := decodeLabels(m, decoder, record.obs[start:end])
			track = append(track, probabilities...)
			r.regions = append(r.regions, callRegions(m.Calling(), record, start, labels)...)
		})
	}
	return r, track
}

// decodeLabels returns the label and the island probability of each base of obs.
func decodeLabels(m *hmm.Model, decoder engine.Algorithm, obs []byte) (labels []string, track []float64) {
	decode, names := m.Viterbi, m.Labels()
	if decoder == engine.Greedy {
		decode = m.Greedy
	}
	path, _, _ := decode(obs)
	for t, posteriors := range must(m.Posteriors(obs)) {
		byLabel := make([]float64, len(names))
		for state, p := range posteriors {
			byLabel[m.Label(state)] += p
		}
		label := m.Label(path[t])
		if decoder == engine.Posterior {
			label = slices.Index(byLabel, slices.Max(byLabel))
		}
		labels, track = append(labels, names[label]), append(track, byLabel[slices.Index(names, bed.Island)])
	}
	return labels, track
}

// callRegions applies the calling criteria to the labels of the ungapped interval of record at start.
func callRegions(calling hmm.Calling, record testRecord, start int, labels []string) (regions []bed.Region) {
	var positions []int // of the bases that regions count
	var counted []string
	for i, label := range labels {
		if calling.MinGap == 0 || record.obs[start+i] != fasta.Unknown {
			positions, counted = append(positions, start+i), append(counted, label)
		}
	}
	newRegion := func(first, last int) (region bed.Region, isAccepted bool) {
		from, to := positions[first], positions[last-1]+1
		region = bed.Region{
			Chrom: record.name, Start: int64(from), End: int64(to), Composition: countComposition(record.obs[from:to]),
			Label: counted[first], Edge: first == 0 || last == len(counted),
		}
		region.Bases = int64(last - first)
		var repeats island.Repeats
		if region.Label == bed.Island {
			repeats = measureRepeats(record.obs, from, to, calling.MaxRepeatFraction > 0)
		}
		region.Score = island.ComputeCallingScore(calling, region.Composition, repeats)
		region.RepeatFraction = repeats.Fraction()
		return region, region.Label != bed.Island || island.IsAccepted(calling, region.Composition, repeats)
	}
	forEachRun(slices.Clone(counted), func(first, last int) {
		if _, isAccepted := newRegion(first, last); !isAccepted {
			copy(counted[first:], slices.Repeat([]string{engine.Background}, last-first))
		}
	})
	forEachRun(counted, func(first, last int) {
		region, _ := newRegion(first, last)
		regions = append(regions, region)
	})
	return regions
}

func TestScanInTinyWindowsEqualsReferenceDecoding(t *testing.T) {
	models := []*hmm.Model{
		loadModel(annotate.DefaultModel, hmm.Calling{}),
		must(annotate.Model("durbin")),
		loadModel(annotate.DefaultModel, hmm.Calling{MinGap: 120, MinScore: 100, MinLength: 200}),
		loadModel("durbin", hmm.Calling{MinGap: 40, MaxRepeatFraction: 0.5, MinScore: 100}),
	}
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		m, decoder, records := models[seed%4], engine.Algorithm(seed%3), newRandomRecords(rng)
		config := newModelConfig(m, options{Decoder: decoder, AllLabels: true, Threads: 1 + rng.IntN(4)})
		config.Size.Overlap = max(annotate.MinGap, m.Calling().MinGap) + rng.IntN(200)
		if m.Calling().MaxRepeatFraction > 0 {
			config.Size.Overlap += island.FlankLength
		}
		config.Size.Chunk = config.Size.Overlap + rng.IntN(500)
		got := must(scanAll(t, config, records...))
		expected, track := referenceScan(m, decoder, records)
		if !reflect.DeepEqual(got.regions, expected.regions) || !reflect.DeepEqual(got.gaps, expected.gaps) {
			t.Fatalf("seed %d:\ngot  %v %v\nwant %v %v", seed, got.regions, got.gaps, expected.regions, expected.gaps)
		}

		for i, v := range got.values {
			if i > 0 && got.values[i-1].Chrom == v.Chrom && got.values[i-1].End == v.Start &&
				got.values[i-1].Value == v.Value {
				t.Fatalf("seed %d: %v is not merged with the value before", seed, v)
			}
			for _, p := range track[:v.Len()] {
				if math.Abs(p-v.Value) > 0.005+1e-5 {
					t.Fatalf("seed %d: %v holds the probability %g", seed, v, p)
				}
			}
			track = track[v.Len():]
		}
		if len(track) > 0 || len(got.sequences) != len(records) {
			t.Fatalf("seed %d: %d bases have no value; %d of %d sequences", seed, len(track), len(got.sequences),
				len(records))
		}
		for i, s := range got.sequences {
			sum := s.Gaps
			for _, c := range s.Labels {
				sum += c.Bases
			}
			if length := int64(len(records[i].obs)); s.Length != length || sum != length {
				t.Fatalf("seed %d: %+v does not add up to %d", seed, s, length)
			}
		}
	}
}

func TestResultsDoNotDependOnOtherRecords(t *testing.T) {
	config := newModelConfig(loadModel(annotate.DefaultModel, hmm.Calling{}), options{Decoder: engine.Posterior})
	config.Size.Chunk, config.Size.Overlap = 512, 64
	for seed := range uint64(10) {
		records := newRandomRecords(rand.New(rand.NewPCG(seed, 1)))
		var separate []bed.Value
		for _, r := range records {
			separate = append(separate, must(scanAll(t, config, r)).values...)
		}
		if !slices.Equal(must(scanAll(t, config, records...)).values, separate) {
			t.Errorf("seed %d: the tracks differ", seed)
		}
	}
}

func TestSequenceFullOfGaps(t *testing.T) {
	unit := append(bytes.Repeat([]byte{fasta.Unknown}, annotate.MinGap), fasta.C, fasta.G, fasta.A)
	records := append(newRandomRecords(rand.New(rand.NewPCG(1, 2))),
		testRecord{name: "gapped", obs: bytes.Repeat(unit, engine.MaxSegments+1)})
	m := must(annotate.Model("durbin"))
	got := must(scanAll(t, newModelConfig(m, options{AllLabels: true}), records...))
	expected, _ := referenceScan(m, engine.Viterbi, records)
	if !slices.Equal(got.regions, expected.regions) || !slices.Equal(got.gaps, expected.gaps) {
		t.Error("the results are not those of reference decoding")
	}
}
