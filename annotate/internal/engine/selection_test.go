package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

func TestSelectionGivesTheOverlappingRows(t *testing.T) {
	m := must(annotate.Model("durbin"))
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 3))
		records := newRandomRecords(rng)
		name, from := records[rng.IntN(len(records))].name, 1+rng.Int64N(2000)
		to := from + rng.Int64N(1000)
		outside := func(iv bed.Interval) bool { return iv.Chrom != name || iv.End < from || iv.Start >= to }

		all := must(scanAll(t, newModelConfig(m, options{}), records...))
		got := must(scanAll(t, newModelConfig(m,
			options{Selection: locus.Select([]string{fmt.Sprintf("%s:%d-%d", name, from, to)}, nil)}), records...))
		if !slices.Equal(got.regions, slices.DeleteFunc(all.regions,
			func(r bed.Region) bool { return outside(r.Interval) })) ||
			!slices.Equal(got.zones, slices.DeleteFunc(all.zones,
				func(z bed.Zone) bool { return outside(z.Interval) })) ||
			!slices.Equal(got.values, slices.DeleteFunc(all.values, func(v bed.Value) bool {
				return outside(v.Interval)
			})) {
			t.Errorf("seed %d: the rows of %s:%d-%d are not those of the whole scan", seed, name, from, to)
		}
	}
}

func TestSelectionNames(t *testing.T) {
	var records []testRecord
	for _, name := range []string{"a", "a:1-5", "HLA:01:02", "b", "c", "d"} {
		records = append(records, testRecord{name: name, obs: make([]byte, 2000)})
	}
	m := must(annotate.Model("durbin"))
	for spec, expected := range map[string]string{
		"b":             "b",
		"b:1,000":       "b",
		"b:-1":          "b",
		"b:2,001-":      "",
		"HLA:01:02":     "HLA:01:02",
		"HLA:01:02:3-4": "HLA:01:02",
		"{a:1-5}":       "a:1-5",
		"{a}:1-5":       "a",
		"a:1-5": `the region "a:1-5" is ambiguous, since there are sequences named ` +
			`"a" and "a:1-5"; put the name in {braces}`,
		"chr1:5-6": `region "chr1:5-6": the genome has no sequence of that name; ` +
			`it has a, a:1-5, HLA:01:02, b, c, ...`,
		"b:9-8":     `region "b:9-8": ` + annotate.ErrRange.Error(),
		"b:2k-0.1M": "b",
		"b:2.001e3": "",
		"b:1Mb-2Mb": `region "b:1Mb-2Mb": ` + annotate.ErrRange.Error(),
		"b:0-8":     `region "b:0-8": ` + annotate.ErrRange.Error(),
	} {
		r, err := scanAll(t, newModelConfig(m, options{AllLabels: true, Selection: locus.Select([]string{spec}, nil)}),
			records...)
		got := ""
		for _, region := range r.regions {
			got += region.Chrom
		}
		if err != nil {
			got = err.Error()
		}
		if got != expected {
			t.Errorf("%s: got %q, expected %q", spec, got, expected)
		}
	}
}

func TestOffsetFromName(t *testing.T) {
	config := newModelConfig(must(annotate.Model("durbin")), options{OffsetFromName: true})
	island := bytes.Repeat([]byte{fasta.C, fasta.G}, 100)
	for name, expected := range map[string]string{
		"chr1:1001-1200":               "{chr1 1000 1200}",
		"x:y:5,000,000,001-5000000900": "{x:y 5000000000 5000000200}",
		"chr1:1k":                      "{chr1 999 1199}",
		"chr1:1001-3000/rc":            "{chr1 1000 1200}",
		"chr1/rc":                      "{chr1 0 200}",
		"{chr1}":                       "{chr1 0 200}",
		"chr1:1000-1200":               "{chr1 1000 1200}",
		"chr1:1,000-1,200":             "{chr1 999 1199}",
		"chr1:0-200":                   "{chr1 0 200}",
		"chr1":                         "{chr1 0 200}",
		"chr1:1001-1100":               "more than its header's range",
		"chr1:0-199":                   "more than its header's range",
		"chr1:0-300":                   "spliced",
		"chr1:1000-3000(-)":            "spliced",
		"gene::chr1:1000-3000":         "spliced",
		"chr1:c1201-1001":              "spliced",
	} {
		r, err := scanAll(t, config, testRecord{name: name, obs: island})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(r.regions[0].Interval)
			if len(r.zones) != 1 || r.zones[0].Interval != r.regions[0].Interval {
				t.Errorf("%s: zones %v distance outside the record", name, r.zones)
			}
		}
		if !strings.Contains(got, expected) {
			t.Errorf("%s: got %q, expected %q", name, got, expected)
		}
	}
}

func TestPlacedRecordsMayTouchButNotOverlap(t *testing.T) {
	config := newModelConfig(must(annotate.Model("durbin")), options{OffsetFromName: true})
	for name, overlaps := range map[string]bool{"a:1-100": false, "a:2-101": true, "a:200-299": true,
		"b:101-200": false, "a:201": false} {
		_, err := scanAll(t, config, testRecord{name: "a:101-200", obs: make([]byte, 100)},
			testRecord{name: name, obs: make([]byte, 100)})
		if (err != nil) != overlaps {
			t.Errorf("%s beside a:101-200: error %v", name, err)
		}
	}
}

func TestIntervalsSelectWhatTheyOverlap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 4))
	generate := func() bed.Interval {
		start := rng.Int64N(300)
		return bed.Interval{Chrom: fmt.Sprint("{c:", rng.IntN(2), "}"), Start: start, End: start + 1 + rng.Int64N(30)}
	}
	for n := range 500 {
		intervals := make([]bed.Interval, n%30)
		for i := range intervals {
			intervals[i] = generate()
		}
		row := generate()
		expected := slices.ContainsFunc(intervals, func(iv bed.Interval) bool {
			return iv.Chrom == row.Chrom && iv.Start < row.End && row.Start < iv.End
		})
		if annotate.SelectIntervals(intervals).Overlaps(row) != expected {
			t.Fatalf("%v among %v: expected %t", row, intervals, expected)
		}
	}
}

func TestFailuresEndTheScan(t *testing.T) {
	records := []testRecord{{name: "x", obs: slices.Concat(bytes.Repeat([]byte{fasta.Unknown}, 20),
		[]byte{fasta.C, fasta.C})}}
	for _, decoder := range []engine.Algorithm{engine.Viterbi, engine.Posterior} {
		_, err := scanAll(t, newModelConfig(must(annotate.Model("eddy")), options{Decoder: decoder}), records...)
		if expected := "x: no possible path at position 22"; err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("error %v, expected %s", err, expected)
		}
	}
	errDiskFull := errors.New("disk errDiskFull")
	config := newModelConfig(must(annotate.Model("durbin")), options{})
	err := engine.Scan(t.Context(), config, &genome{rest: records},
		annotate.Output{Gap: func(bed.Interval) error { return errDiskFull }})
	if !errors.Is(err, errDiskFull) {
		t.Errorf("error %v, expected that of the output", err)
	}
}
