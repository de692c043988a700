package hmm

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEveryAlgorithmChecksItsInput(t *testing.T) {
	m := knownAnswers["splice-eddy2004"].newModel()
	absorbing := must(Dense([]float64{0.5, 0.5}, [][]float64{{0, 1}, {0, 1}}, [][]float64{{1, 0}, {0, 1}}))
	algorithms := map[string]func(*Model, []byte) error{
		"Viterbi":       func(m *Model, obs []byte) error { _, _, err := m.Viterbi(obs); return err },
		"Greedy":        func(m *Model, obs []byte) error { _, _, err := m.Greedy(obs); return err },
		"LogLikelihood": func(m *Model, obs []byte) error { _, err := m.LogLikelihood(obs); return err },
		"Posteriors":    func(m *Model, obs []byte) error { _, err := m.Posteriors(obs); return err },
		"AddExpected":   func(m *Model, obs []byte) error { _, err := m.NewCounts().AddExpected(obs); return err },
		"Stream": func(m *Model, obs []byte) error {
			_, err := decodeInPieces(t, rand.New(rand.NewPCG(1, 1)), m, m.NewStream(), obs)
			return err
		},
		"PosteriorStream": func(m *Model, obs []byte) error {
			_, _, err := smoothPieces(m, nil, splitRandomly(rand.New(rand.NewPCG(1, 1)), obs, 0))
			return err
		},
	}
	for name, run := range algorithms {
		for _, c := range []struct {
			model    *Model
			obs      []byte
			expected error
		}{
			{m, nil, nil},
			{m, []byte{0, Unknown, 4}, &SymbolError{2, 4}},
			{m, append(make([]byte, 700), 254, 0), &SymbolError{700, 254}},
			{absorbing, []byte{0, 0}, &NoPathError{1}},
			{absorbing, slices.Concat([]byte{0}, slices.Repeat([]byte{1}, 700), []byte{0, 1}), &NoPathError{701}},
		} {
			if err := run(c.model, c.obs); !reflect.DeepEqual(err, c.expected) {
				t.Errorf("%s of %d symbols: error %v, expected %v", name, len(c.obs), err, c.expected)
			}
		}
		if err := run(m, []byte{1, 1, 1}); name != "Greedy" && !reflect.DeepEqual(err, &NoPathError{3}) {
			t.Errorf("%s of a sequence that cannot end: error %v", name, err)
		}
	}
}

func TestThousandsOfStates(t *testing.T) {
	const n = 5000
	start, from, emission := make([]float64, n), make([][]Edge, n), make([][]float64, n)
	start[0] = 1
	obs, expected := make([]byte, 1000), make([]int, 1000)
	for j := range n {
		from[j] = []Edge{{State: (j + n - 1) % n, P: 0.2}, {State: (j + n - 7) % n, P: 0.8}}
		emission[j] = []float64{0.5, 0.5}
	}
	for i := range expected {
		expected[i] = 7 * i % n
	}
	if path, _, err := must(Sparse(start, from, emission)).Viterbi(obs); err != nil || !slices.Equal(path, expected) {
		t.Errorf("the path does not take every long step; error %v", err)
	}
}

func TestEncode(t *testing.T) {
	m := knownAnswers["splice-eddy2004"].newModel()
	if obs := must(m.Encode("ACgtNn")); !slices.Equal(obs, []byte{0, 1, 2, 3, Unknown, Unknown}) {
		t.Errorf("obs = %v", obs)
	}
	if _, err := m.Encode("ACU"); err == nil || !strings.Contains(err.Error(), `'U' at position 2`) {
		t.Errorf("Encode: error = %v", err)
	}
	if _, _, err := m.Viterbi([]byte("ACGT")); err == nil || !strings.Contains(err.Error(), "Model.Encode") {
		t.Errorf("Viterbi: error = %v", err)
	}
	params := m.Params()
	params.Alphabet = "aANé"
	if obs := must(must(New(params)).Encode("aAnÉ")); !slices.Equal(obs, []byte{0, 1, 2, 3}) {
		t.Errorf("with the alphabet %s, obs = %v", params.Alphabet, obs)
	}
}

func TestSIMDLimits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	maxOrder := SIMDMaxOrder(4)
	for _, test := range []struct {
		stateCount, order int
		expected          bool
	}{{2, maxOrder, true}, {2, maxOrder + 1, false}, {SIMDMaxStates, 0, true}, {SIMDMaxStates + 1, 0, false}} {
		config := modelConfig{states: test.stateCount, symbols: 4, order: test.order, selfWeight: 30, coarse: true}
		m := config.newModel(rng)
		if m.UsesSIMD() != test.expected {
			t.Errorf("%+v: UsesSIMD = %t", test, m.UsesSIMD())
		}
	}
}
