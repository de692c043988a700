package engine_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/internal/island"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// referenceRuleScan applies a rule to a whole record. It returns the regions of both labels,
// the gaps, and what each position is.
func referenceRuleScan(r rule.Rule, record testRecord) (regions []bed.Region, gaps []bed.Interval, kinds []string) {
	obs := record.obs
	interval := func(from, to int) bed.Interval {
		return bed.Interval{Chrom: record.name, Start: int64(from), End: int64(to)}
	}
	kinds = slices.Repeat([]string{engine.Background}, len(obs))
	forEachRun(obs, func(from, to int) {
		if obs[from] == fasta.Unknown && to-from >= annotate.MinGap {
			gaps = append(gaps, interval(from, to))
			copy(kinds[from:], slices.Repeat([]string{"gap"}, to-from))
		}
	})
	add := func(label string, from, to int) {
		c := countComposition(obs[from:to])
		atGap := slices.ContainsFunc(gaps, func(g bed.Interval) bool {
			return g.Start <= int64(to) && int64(from) <= g.End
		})
		region := bed.Region{Interval: interval(from, to), Composition: c, Label: label, Score: island.Score(c, 0)}
		region.Edge = atGap || from == 0 || to == len(obs)
		if label == bed.Island {
			region.RepeatFraction = measureRepeats(obs, from, to, false).Fraction()
		}
		regions = append(regions, region)
		copy(kinds[from:], slices.Repeat([]string{label}, to-from))
	}
	for _, island := range rule.NewFinder(r).Append(obs, true) {
		add(bed.Island, int(island.From.Pos), int(island.To.Pos))
	}
	forEachRun(kinds, func(from, to int) {
		if kinds[from] == engine.Background {
			add(engine.Background, from, to)
		}
	})
	slices.SortFunc(regions, func(a, b bed.Region) int { return cmp.Compare(a.Start, b.Start) })
	return regions, gaps, kinds
}

func TestRuleInTinyChunksEqualsWholeRecords(t *testing.T) {
	overGaps := 0
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 4))
		r, records := must(rule.Named(rule.Names()[seed%3])), newRandomRecords(rng)
		if seed%2 == 0 {
			r.Length, r.PercentGC = rng.Int64N(300), float64(rng.IntN(60))
		}
		config := newRuleConfig(r, options{AllLabels: true, Threads: 1 + rng.IntN(4)})
		config.Size.Overlap = annotate.MinGap + rng.IntN(20)
		config.Size.Chunk = config.Size.Overlap + rng.IntN(300)

		var got results
		var starts []int64
		var bases []byte
		err := engine.Scan(t.Context(), config, &genome{rest: records}, annotate.Output{
			Region: func(r bed.Region) error { starts = append(starts, r.Start); return appendTo(&got.regions)(r) },
			Gap:    func(g bed.Interval) error { starts = append(starts, g.Start); return appendTo(&got.gaps)(g) },
			Zone:   appendTo(&got.zones),
			Bases:  func(e sink.Chunk) error { bases = append(bases[:e.Start], e.Bases...); return nil },
			Sequence: func(s *sink.Sequence) error {
				regions, gaps, kinds := referenceRuleScan(r, records[0])
				if !slices.Equal(got.regions, regions) || !slices.Equal(got.gaps, gaps) {
					return fmt.Errorf("\ngot  %v %v\nwant %v %v", got.regions, got.gaps, regions, gaps)
				}
				if !slices.IsSorted(starts) || !bytes.Equal(bases, records[0].obs) ||
					s.WithoutGaps().Bases+s.Gaps != s.Length {
					return fmt.Errorf("the results start at %v, and sum up to %+v", starts, s)
				}
				if s.Gaps > int64(strings.Count(strings.Join(kinds, " "), "gap")) {
					overGaps++
				}
				err := checkZones(got.zones, kinds)
				got, starts, records = results{}, nil, records[1:]
				return err
			},
		})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	if overGaps < 50 {
		t.Errorf("only %d records have an island over a gap", overGaps)
	}
}

// checkZones checks that zones cover each position once, as what it is.
func checkZones(zones []bed.Zone, kinds []string) error {
	zoneKinds := slices.Repeat([]string{"gap"}, len(kinds))
	for _, z := range zones {
		for pos := z.Start; pos < z.End; pos++ {
			if zoneKinds[pos] != "gap" {
				return fmt.Errorf("%v overlaps another zone", z)
			}
			zoneKinds[pos] = engine.Background
			if z.Kind == bed.ZoneIsland {
				zoneKinds[pos] = bed.Island
			}
		}
	}
	if !slices.Equal(zoneKinds, kinds) {
		return fmt.Errorf("the zones %v are not the islands and background", zones)
	}
	return nil
}

func TestRuleHasNoProbabilities(t *testing.T) {
	r := must(rule.Named("ucsc"))
	if _, err := annotate.NewRule(r, annotate.Options{Decoder: annotate.Posterior}); err == nil {
		t.Error("a decoder is accepted")
	}
	if _, err := scanAll(t, newRuleConfig(r, options{})); err == nil {
		t.Error("a posterior track is accepted")
	}
	if _, err := annotate.NewRule(rule.Rule{Length: 200}, annotate.Options{}); err == nil {
		t.Error("a rule without a search is accepted")
	}
}

func TestRulesEqualTheirProgramsOnRealGenomes(t *testing.T) {
	dir := os.Getenv("CPGSCAN_GENOMES")
	if dir == "" {
		t.Skip("CPGSCAN_GENOMES is not set")
	}
	for _, c := range []struct {
		rule, files string
		mask        bool
	}{
		{"ucsc", "*/peer-ucsc-unmasked.bed", false},
		{"ucsc", "chicken/peer-ucsc.bed", true},
		{"takai-jones", "*/peer-takai-jones.bed", false},
	} {
		files := must(filepath.Glob(filepath.Join(dir, c.files)))
		if len(files) == 0 {
			t.Errorf("no file matches %s", c.files)
		}
		for _, file := range files {
			genome := must(fasta.Open([]string{filepath.Join(filepath.Dir(file), "genome.fa.gz")},
				fasta.Options{Mask: c.mask}))
			var got []string
			var regions []bed.Region
			config := newRuleConfig(must(rule.Named(c.rule)), options{})
			err := engine.Scan(t.Context(), config, genome, annotate.Output{
				Region: appendTo(&regions),
				Sequence: func(s *sink.Sequence) error {
					for _, r := range regions {
						if c.rule == "takai-jones" && r.End == s.Length {
							r.End-- // TaJoCGI stops one base short.
						}
						got = append(got, fmt.Sprintf("%s\t%d\t%d\n", r.Chrom, r.Start, r.End))
					}
					regions = nil
					return nil
				},
			})
			slices.Sort(got)
			expected := slices.Sorted(strings.Lines(string(must(os.ReadFile(file)))))
			if err != nil || !slices.Equal(got, expected) {
				t.Errorf("%s: the %d islands are not its %d; error %v", file, len(got), len(expected), err)
			}
			t.Log(file, len(got))
		}
	}
}
