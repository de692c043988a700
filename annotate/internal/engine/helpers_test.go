package engine_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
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
	"github.com/cpgscan/cpgscan/internal/ranges"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// genome is a Source of several records in memory.
type genome struct {
	testRecord
	rest []testRecord
}

func (g *genome) Next() (string, error) {
	if len(g.rest) == 0 {
		return "", io.EOF
	}
	g.testRecord, g.rest = g.rest[0], g.rest[1:]
	return g.name, nil
}

// results holds all that a scan gives.
type results struct {
	regions   []bed.Region
	gaps      []bed.Interval
	values    []bed.Value
	zones     []bed.Zone
	sequences []sink.Sequence
}

func appendTo[T any](s *[]T) func(T) error {
	return func(v T) error {
		*s = append(*s, v)
		return nil
	}
}

func scanAll(t *testing.T, config *engine.Config, records ...testRecord) (results, error) {
	t.Helper()
	var r results
	err := engine.Scan(t.Context(), config, &genome{rest: records}, annotate.Output{
		Region: appendTo(&r.regions), Gap: appendTo(&r.gaps),
		Posterior: appendTo(&r.values), Zone: appendTo(&r.zones),
		Sequence: func(s *sink.Sequence) error {
			r.sequences = append(r.sequences, *s)
			r.sequences[len(r.sequences)-1].Labels = slices.Clone(s.Labels)
			return nil
		},
	})
	return r, err
}

// newRandomRecords returns DNA with islands, tandem repeats, and runs of unknown bases
// of about the length of a gap, in any order.
func newRandomRecords(rng *rand.Rand) []testRecord {
	records := make([]testRecord, 1+rng.IntN(6))
	for i := range records {
		var obs []byte
		for range rng.IntN(14) {
			letters := []string{"AATTCG", "ACGT", "CGCGCGAT", "CA"}[rng.IntN(4)]
			unit, n := make([]byte, []int{1 + rng.IntN(6), 700}[rng.IntN(2)]), 1+rng.IntN(700)
			for j := range unit {
				unit[j] = byte(bytes.IndexByte([]byte("ACGT"), letters[rng.IntN(len(letters))]))
			}
			if rng.IntN(3) == 0 {
				unit, n = []byte{fasta.Unknown}, []int{1, annotate.MinGap - 1, annotate.MinGap, 39, 40, 100, 110,
					n}[rng.IntN(8)]
			}
			obs = append(obs, bytes.Repeat(unit, n/len(unit)+1)[:n]...)
		}
		records[i] = testRecord{name: fmt.Sprint("chr", i), obs: obs}
	}
	return records
}

func countComposition(obs []byte) bed.Composition {
	count := func(pattern ...byte) int64 { return int64(bytes.Count(obs, pattern)) }
	return bed.Composition{Bases: int64(len(obs)), C: count(fasta.C), G: count(fasta.G), CpG: count(fasta.C, fasta.G)}
}

// forEachRun calls visit for each run of equal values.
func forEachRun[T comparable](values []T, visit func(from, to int)) {
	for from, to := 0, 0; from < len(values); from = to {
		for to < len(values) && values[to] == values[from] {
			to++
		}
		visit(from, to)
	}
}

// A testRecord holds observation indices.
type testRecord struct {
	name string
	obs  []byte
}

func (g *genome) Read(bases []byte) (int, error) {
	if len(g.obs) == 0 {
		return 0, io.EOF
	}
	n := copy(bases, g.obs)
	g.obs = g.obs[n:]
	return n, nil
}

type options struct {
	Decoder                   engine.Algorithm
	AllLabels, OffsetFromName bool
	Threads                   int
	Filter                    func(bed.Region) bool
	Selection                 *locus.Selection
}

func newConfig(method engine.Method, labels []string, isReported []bool, o options) *engine.Config {
	config := engine.NewConfig(method)
	if o.AllLabels {
		isReported = slices.Repeat([]bool{true}, len(labels))
	}
	config.Labels, config.IsReported, config.Filter = labels, isReported, o.Filter
	config.Selection, config.OffsetFromName, config.Threads = o.Selection, o.OffsetFromName, o.Threads
	return &config
}

func newModelConfig(model *hmm.Model, o options) *engine.Config {
	return newConfig(engine.Method{Model: model, Algorithm: o.Decoder}, model.Labels(), model.Reported(), o)
}

func newRuleConfig(r rule.Rule, o options) *engine.Config {
	return newConfig(engine.Method{Rule: r}, []string{bed.Island, engine.Background}, []bool{true, false}, o)
}

// loadModel returns a built-in model with other calling criteria.
func loadModel(name string, calling hmm.Calling) *hmm.Model {
	params := must(annotate.Model(name)).Params()
	params.Calling = calling
	return must(hmm.New(params))
}

// measureRepeats measures obs[from:to] with the whole record in memory.
func measureRepeats(obs []byte, from, to int, withFlanks bool) island.Repeats {
	candidate := ranges.Range{Start: int64(from), End: int64(to)}
	bounds := candidate
	if withFlanks {
		bounds = ranges.Range{End: int64(len(obs))}
	}
	return must(new(island.RepeatFinder).Measure(hmm.Calling{}, bytes.NewReader(obs), candidate, bounds))
}
