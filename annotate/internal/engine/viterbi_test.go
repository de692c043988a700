package engine_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

func TestChainOfStatesEqualsReferenceDecoding(t *testing.T) {
	const n = 300 // the minimum length of an island
	p := hmm.Params{Alphabet: "ACGT", States: []hmm.State{{
		Name: engine.Background, Start: 1, Emit: [][]float64{{0.3, 0.2, 0.2, 0.3}}, From: []hmm.Edge{{State: 0,
			P: 0.999}, {State: n, P: 0.01}},
	}}}
	for j, enter := 1, 0.001; j <= n; j, enter = j+1, 1 {
		p.States = append(p.States, hmm.State{
			Name: strconv.Itoa(j), Label: bed.Island, Emit: [][]float64{{0.15, 0.35, 0.35,
				0.15}}, From: []hmm.Edge{{State: j - 1, P: enter}},
		})
	}
	p.States[n].From = append(p.States[n].From, hmm.Edge{State: n, P: 0.99})
	m, islands := must(hmm.New(p)), 0
	for seed := range uint64(4) {
		records := newRandomRecords(rand.New(rand.NewPCG(seed, 3)))
		config := newModelConfig(m, options{AllLabels: true})
		config.Size.Chunk, config.Size.Overlap = 512, 32
		var got []bed.Region
		if err := engine.Scan(t.Context(), config, &genome{rest: records},
			annotate.Output{Region: appendTo(&got)}); err != nil {
			t.Fatal(err)
		}
		if expected, _ := referenceScan(m, engine.Viterbi, records); !slices.Equal(got, expected.regions) {
			t.Fatalf("seed %d:\ngot  %v\nwant %v", seed, got, expected.regions)
		}
		islands += len(slices.DeleteFunc(got, func(r bed.Region) bool { return r.Label != bed.Island }))
	}
	if islands == 0 {
		t.Error("there is no island")
	}
}

func TestTallyFromBlocks(t *testing.T) {
	rng, bases := rand.New(rand.NewPCG(1, 1)), make([]byte, 3*engine.BlockLength+100)
	for i := range bases {
		bases[i] = byte(rng.IntN(4))
	}
	var chunks []count.Tally
	for chunk := range slices.Chunk(bases, engine.BlockLength) {
		var tally count.Tally
		tally.Set(chunk)
		chunks = append(chunks, tally)
	}
	cuts := []int{0, 1, engine.BlockLength - 1, engine.BlockLength, engine.BlockLength +
		1, 3 * engine.BlockLength, len(bases) - 1, len(bases)}
	for i, from := range cuts {
		for _, to := range cuts[i+1:] {
			var got, expected count.Tally
			engine.ExtendTally(&got, bases, chunks, from, to)
			expected.Set(bases[from:to])
			if got != expected {
				t.Errorf("%d to %d: %v, expected %v", from, to, got, expected)
			}
		}
	}
}
