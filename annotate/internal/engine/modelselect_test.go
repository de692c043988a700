package engine_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// A paritySelector selects method 1 if the first readLength bases hold an odd number of As.
type paritySelector struct{ minLength, readLength int }

func (s paritySelector) MinLength() int { return s.minLength }

func (s paritySelector) SelectModel(bases io.Reader) (int, error) {
	head, err := io.ReadAll(io.LimitReader(bases, int64(s.readLength)))
	return bytes.Count(head, []byte{fasta.A}) % 2, err
}

func TestEachRecordHasTheRowsOfItsMethod(t *testing.T) {
	methods := []engine.Method{
		{Name: "even", Model: must(annotate.Model("durbin"))},
		{Name: "odd", Model: loadModel("durbin", hmm.Calling{MinGap: 40, MinScore: 300})},
	}
	uses := map[string]int{}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 8))
		records := newRandomRecords(random)
		longGap := bytes.Repeat([]byte{fasta.Unknown}, random.IntN(13_000))
		records[0].obs = slices.Concat(records[len(records)-1].obs, longGap, records[0].obs)
		selector := paritySelector{minLength: random.IntN(3000), readLength: random.IntN(20_000)}
		config := newModelConfig(methods[0].Model, options{AllLabels: true})
		config.Size.Chunk, config.Size.Overlap = 1<<(8+random.IntN(8)), 64
		config.LoadMethod = func(index int) (engine.Method, error) { return methods[index], nil }
		config.NewSelector = func() engine.Selector { return selector }
		got := must(scanAll(t, config, records...))

		var expected []bed.Region
		for i, record := range records {
			method := methods[0]
			if len(record.obs) >= selector.minLength {
				method = methods[must(selector.SelectModel(bytes.NewReader(record.obs)))]
			}
			reference, _ := referenceScan(method.Model, engine.Viterbi, records[i:i+1])
			expected = append(expected, reference.regions...)
			uses[method.Name]++
			if got.sequences[i].Model != method.Name {
				t.Fatalf("seed %d: %s has method %s, expected %s", seed, record.name, got.sequences[i].Model,
					method.Name)
			}
		}
		if !slices.Equal(got.regions, expected) {
			t.Fatalf("seed %d:\ngot      %v\nexpected %v", seed, got.regions, expected)
		}

		selected := []bed.Interval{{Chrom: records[0].name, Start: 1000, End: 1500}}
		config.Selection = locus.Select(nil, selected)
		expected = keepOverlapping(expected, selected, 0, getInterval)
		if got := must(scanAll(t, config, records...)); !slices.Equal(got.regions, expected) {
			t.Fatalf("seed %d, under a selection:\ngot      %v\nexpected %v", seed, got.regions, expected)
		}
	}
	if uses["even"] < 20 || uses["odd"] < 20 {
		t.Errorf("the methods are used %v times", uses)
	}
}

// A truncatedGenome fails where its first record would end.
type truncatedGenome struct{ genome }

func (g *truncatedGenome) Read(bases []byte) (int, error) {
	if len(g.obs) == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return g.genome.Read(bases)
}

func TestReadErrorsSurviveLookaheadAndSpooling(t *testing.T) {
	selecting := newModelConfig(must(annotate.Model("durbin")), options{})
	selecting.NewSelector = func() engine.Selector { return paritySelector{10, 10} }
	spooling := newModelConfig(must(annotate.Model("durbin")), options{Selection: locus.Select([]string{"x:1-5"}, nil)})
	for _, config := range []*engine.Config{selecting, spooling} {
		source := &truncatedGenome{genome{rest: []testRecord{{name: "x", obs: make([]byte, 100)}}}}
		if err := engine.Scan(t.Context(), config, source); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("error %v, expected that of the source", err)
		}
	}
}
