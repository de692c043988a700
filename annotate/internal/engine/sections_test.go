package engine_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/internal/island"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

// newAdversarialRecord returns depleted DNA with islands, gaps, single unknown bases and tandem
// repeats, the last two of any length up to many chunks, and the positions where they meet.
func newAdversarialRecord(rng *rand.Rand, name string, length int) (r testRecord, boundaries []int64) {
	generate := func(n int, letters string, depleted bool) (obs []byte) {
		for len(obs) < n {
			base := fixture.Indices(string(letters[rng.IntN(len(letters))]), false)[0]
			if last := len(obs) - 1; !depleted || last < 0 || obs[last] != fasta.C || base != fasta.G ||
				rng.IntN(6) == 0 {
				obs = append(obs, base)
			}
		}
		return obs
	}
	r.name = name
	for len(r.obs) < length {
		boundaries = append(boundaries, int64(len(r.obs)))
		switch n := 1 << rng.IntN(15); rng.IntN(12) {
		case 0:
			r.obs = append(r.obs, generate(1+rng.IntN(n), "N", false)...)
		case 1:
			unit := generate(1+rng.IntN(40), "AACCCGGGTT", rng.IntN(2) == 0)
			r.obs = append(r.obs, slices.Repeat(unit, 1+n/len(unit))...)
		case 2, 3, 4:
			r.obs = append(r.obs, generate(100+rng.IntN(1500), "ACCGGT", false)...)
		default:
			r.obs = append(r.obs, generate(rng.IntN(8000), "AAACCGGTTT", true)...)
		}
	}
	return r, append(boundaries, int64(len(r.obs)))
}

// selectionResults holds all that a scan gives under a selection.
type selectionResults struct {
	results
	nearby []bed.Region
}

func scanSelected(t *testing.T, config *engine.Config, src annotate.Source,
	zones, track bool) (s selectionResults, bases int) {
	out := annotate.Output{
		Region: appendTo(&s.regions), AnyRegion: appendTo(&s.nearby), Gap: appendTo(&s.gaps),
		Bases: func(e sink.Chunk) error { bases += len(e.Bases); return nil },
		Sequence: func(q *sink.Sequence) error {
			s.sequences = append(s.sequences, *q)
			s.sequences[len(s.sequences)-1].Labels = slices.Clone(q.Labels)
			return nil
		},
	}
	if zones {
		out.Zone = appendTo(&s.zones)
	}
	if track {
		out.Posterior = appendTo(&s.values)
	}
	if err := engine.Scan(t.Context(), config, src, out); err != nil {
		t.Fatal(err)
	}
	return s, bases
}

func getInterval(r bed.Region) bed.Interval { return r.Interval }

func getZoneInterval(z bed.Zone) bed.Interval { return z.Interval }

func getValueInterval(v bed.Value) bed.Interval { return v.Interval }

func keepOverlapping[T any](rows []T, ranges []bed.Interval, distance int64,
	getExtent func(T) bed.Interval) (kept []T) {
	for _, row := range rows {
		at := getExtent(row)
		if slices.ContainsFunc(ranges, func(r bed.Interval) bool {
			return r.Chrom == at.Chrom && r.Start-distance < at.End && at.Start < r.End+distance
		}) {
			kept = append(kept, row)
		}
	}
	return kept
}

// longMemory is a model whose states differ so little that its path depends on distant bases.
const longMemory = `{"version": 1, "alphabet": "ACGT", "order": 0, "report": ["island"], "states": [
{"name": "island", "start": 0.5, "transitions": {"island": 1, "sea": 1e-20},
  "emissions": {"": [0.27, 0.22, 0.21, 0.30]}},
{"name": "sea", "start": 0.5, "transitions": {"sea": 1, "island": 1e-20},
  "emissions": {"": [0.29, 0.22, 0.21, 0.28]}}]}`

// Chunks are small here, so that a few hundred kilobases hold many cuts.
func TestIndexedRegionsEqualTheWholeScan(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	var (
		records    []testRecord
		stored     []fixture.Record
		boundaries [][]int64
	)
	for i, length := range []int{400_000, 3000, 150_000} {
		r, at := newAdversarialRecord(rng, fmt.Sprint("chr", i), length)
		letters := make([]byte, len(r.obs))
		for j, base := range r.obs {
			letters[j] = "ACGTN"[min(base, 4)]
		}
		records, boundaries = append(records, r), append(boundaries, at)
		stored = append(stored, fixture.Record{Name: r.name, Letters: string(letters)})
	}
	path := filepath.Join(t.TempDir(), "genome.2bit")
	if err := os.WriteFile(path, []byte(fixture.TwoBit(binary.LittleEndian, 0, stored...)), 0o600); err != nil {
		t.Fatal(err)
	}
	model := func(name string, o options) *engine.Config { return newModelConfig(must(annotate.Model(name)), o) }
	ruleConfig := func(name string, o options) *engine.Config { return newRuleConfig(must(rule.Named(name)), o) }
	longMemoryModel := must(hmm.Read(strings.NewReader(longMemory)))
	isLong := func(r bed.Region) bool { return r.Len() >= 1200 }
	calling := hmm.Calling{MinGap: 200, MaxRepeatFraction: 0.5, MinScore: 300}
	for name, c := range map[string]struct {
		config              *engine.Config
		zones, track, skips bool
	}{
		"mammal":          {model("mammal", options{}), false, false, true},
		"mammal, tracks":  {model("mammal", options{}), true, true, true},
		"filtered":        {model("mammal", options{Filter: isLong}), true, false, true},
		"all labels":      {model("durbin", options{AllLabels: true}), false, true, true},
		"calling":         {newModelConfig(loadModel("durbin", calling), options{AllLabels: true}), true, false, true},
		"posterior":       {model("mouse", options{Decoder: engine.Posterior}), true, false, true},
		"long memory":     {newModelConfig(longMemoryModel, options{}), false, false, false},
		"greedy":          {model("durbin", options{Decoder: engine.Greedy, AllLabels: true}), false, false, false},
		"ucsc":            {ruleConfig("ucsc", options{}), true, false, false},
		"takai-jones":     {ruleConfig("takai-jones", options{}), true, false, true},
		"gardiner-garden": {ruleConfig("gardiner-garden", options{AllLabels: true}), false, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(uint64(len(name)), 1))
			c.config.Size.Chunk, c.config.Size.Overlap = 1<<13, island.FlankLength
			whole, all := scanSelected(t, c.config, &genome{rest: records}, c.zones, c.track)
			const scans, rangesEach = 40, 3
			read := 0
			for range scans {
				ranges := make([]bed.Interval, rangesEach)
				for j := range ranges {
					i := []int{0, 0, 0, 1, 2}[rng.IntN(5)]
					boundary := boundaries[i][rng.IntN(len(boundaries[i]))]
					start := max(0, boundary+(rng.Int64N(3)-1)*rng.Int64N(1<<rng.IntN(14)))
					ranges[j] = bed.Interval{Chrom: records[i].name, Start: start,
						End: start + 1 + rng.Int64N(1<<rng.IntN(16))}
				}
				config := new(*c.config)
				config.Selection = locus.Select(nil, ranges)
				file := must(fasta.Open([]string{path}, fasta.Options{}))
				got, bases := scanSelected(t, config, file, c.zones, c.track)
				read += bases
				_ = file.Close()

				if !slices.Equal(got.regions, keepOverlapping(whole.regions, ranges, 0, getInterval)) ||
					!slices.Equal(got.nearby,
						keepOverlapping(whole.regions, ranges, bed.MaxShelfDistance, getInterval)) ||
					!slices.Equal(got.zones, keepOverlapping(whole.zones, ranges, 0, getZoneInterval)) ||
					!slices.Equal(got.values, keepOverlapping(whole.values, ranges, 0, getValueInterval)) {
					t.Fatalf("the rows of %v are not those of the whole scan", ranges)
				}
				// Without an index a record is spooled or, if headers may give offsets, decoded whole.
				for _, config.OffsetFromName = range []bool{false, true} {
					sequential, _ := scanSelected(t, config, &genome{rest: records}, c.zones, c.track)
					if !reflect.DeepEqual(got, sequential) {
						t.Fatalf("%v: with the index\n%v %v\nand without\n%v %v",
							ranges, got.sequences, got.gaps, sequential.sequences, sequential.gaps)
					}
				}
			}
			if c.skips && read > scans*all*3/4 {
				t.Errorf("read %d bases a scan, of %d", read/scans, all)
			}
		})
	}
}

func TestSequencesDescribeTheRanges(t *testing.T) {
	durbin := must(annotate.Model("durbin"))
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 5))
		record := newRandomRecords(rng)[0]
		config := newModelConfig(durbin, options{AllLabels: true})
		if seed%2 == 0 {
			config = newRuleConfig(must(rule.Named("gardiner-garden")), options{AllLabels: true})
		}
		config.Size.Chunk, config.Size.Overlap = 256, 64
		whole, _ := scanSelected(t, config, &genome{rest: []testRecord{record}}, false, false)

		isSelected, ranges := make([]bool, len(record.obs)), []bed.Interval{}
		for range 1 + rng.IntN(40) {
			start := rng.Int64N(int64(len(isSelected)) + 9)
			ranges = append(ranges, bed.Interval{Chrom: record.name, Start: start,
				End: start + 1 + rng.Int64N(1<<rng.IntN(10))})
			for i := start; i < min(int64(len(isSelected)), ranges[len(ranges)-1].End); i++ {
				isSelected[i] = true
			}
		}
		expected := sink.Sequence{Name: record.name, Length: int64(len(isSelected)),
			Labels: make([]bed.Composition, len(config.Labels))}
		inGap := make([]bool, len(isSelected))
		for _, gap := range whole.gaps {
			for i := gap.Start; i < gap.End; i++ {
				inGap[i] = true
				if isSelected[i] {
					expected.Gaps++
				}
			}
		}
		for _, r := range keepOverlapping(whole.regions, ranges, 0, getInterval) {
			expected.Selected++
			sum := &expected.Labels[slices.Index(config.Labels, r.Label)]
			for i := r.Start; i < r.End; i++ {
				if isSelected[i] && !inGap[i] {
					sum.Add(countComposition(record.obs[i : i+1]))
					if i > r.Start && isSelected[i-1] {
						sum.CpG += countComposition(record.obs[i-1 : i+1]).CpG
					}
				} else if !isSelected[i] && r.Label == bed.Island {
					expected.Overhang++
				}
			}
		}
		config.Selection = locus.Select(nil, ranges)
		got, _ := scanSelected(t, config, &genome{rest: []testRecord{record}}, false, false)
		if !reflect.DeepEqual(got.sequences, []sink.Sequence{expected}) {
			t.Fatalf("seed %d:\ngot  %v\nwant %v", seed, got.sequences, expected)
		}
	}
}
