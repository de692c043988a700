package hmm

import (
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

var seedFactor = flag.Int("seed-factor", 1, "multiply the number of seeds of each property test")

// forEachSeed runs property as a subtest for each of n seeds.
func forEachSeed(t *testing.T, n int, property func(t *testing.T, rng *rand.Rand)) {
	t.Helper()
	for seed := range uint64(n * *seedFactor) {
		t.Run("seed="+strconv.FormatUint(seed, 10), func(t *testing.T) { property(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A modelConfig specifies a random model.
type modelConfig struct {
	states, symbols, order int
	zeroProbability        float64 // the probability that a probability is zero
	selfWeight             float64 // the weight added to each self-transition
	hasTies                bool    // few distinct values
	hasEnd, biases, coarse bool
	symmetric, separable   bool
	labels                 int // how many, if the states are to share them
}

func generateConfig(rng *rand.Rand, maxStates int) modelConfig {
	randomBool := func() bool { return rng.IntN(2) == 0 }
	s := modelConfig{
		states: 1 + rng.IntN(maxStates), symbols: 2 + rng.IntN(3), order: rng.IntN(3),
		zeroProbability: []float64{0, 0, 0.3}[rng.IntN(3)], selfWeight: []float64{0, 30, 3000}[rng.IntN(3)],
		hasTies: randomBool(), hasEnd: randomBool(), biases: randomBool(), coarse: randomBool(), labels: rng.IntN(4),
	}
	s.symmetric = rng.IntN(3) == 0
	if s.symmetric {
		s.order = 2 * rng.IntN(3)
	}
	s.separable = rng.IntN(3) == 0
	return s
}

// generateSIMDConfig returns a configuration that qualifies for the SIMD kernels.
func generateSIMDConfig(rng *rand.Rand) modelConfig {
	s := generateConfig(rng, kernel.MaxStates)
	s.zeroProbability, s.coarse, s.order = 0, true, rng.IntN(5)
	s.selfWeight = math.Pow(10, 1.5+20*rng.Float64()*rng.Float64())
	if s.symmetric {
		s.order &^= 1
	}
	return s
}

// generateDistribution returns n probabilities, of which the one at boostedIndex is not zero and
// has extra weight.
func (s modelConfig) generateDistribution(rng *rand.Rand, n, boostedIndex int, extra float64) []float64 {
	probabilities, sum := make([]float64, n), 0.0
	for i := range probabilities {
		probabilities[i] = 0.1 + rng.Float64()
		if s.hasTies {
			probabilities[i] = float64(1 + rng.IntN(2))
		}
		if i == boostedIndex {
			probabilities[i] += extra
		} else if rng.Float64() < s.zeroProbability {
			probabilities[i] = 0
		}
		sum += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= sum
	}
	return probabilities
}

func (s modelConfig) generateParams(rng *rand.Rand) Params {
	bias := func() float64 {
		if !s.biases {
			return 0
		}
		return float64(rng.IntN(3)-1) / 4
	}
	p := Params{Alphabet: "ACGT"[:s.symbols], Order: s.order, Coarse: s.coarse, Symmetric: s.symmetric,
		Separable: s.separable, States: make([]State, s.states)}
	start := s.generateDistribution(rng, s.states, 0, 0)
	for i := range p.States {
		state := &p.States[i]
		state.Name, state.Start, state.Bias = "s"+strconv.Itoa(i), start[i], Bias{bias(), bias(), bias() / 8}
		if s.labels > 0 {
			state.Label = "l" + strconv.Itoa(rng.IntN(s.labels))
		}
		transitions := s
		if s.symmetric || s.separable {
			transitions.zeroProbability = 0
		}
		next := transitions.generateDistribution(rng, s.states+1, i, s.selfWeight)
		if s.hasEnd {
			state.End = next[s.states]
		} else {
			next[i] += next[s.states]
		}
		for j := range p.States {
			p.States[j].From = append(p.States[j].From, Edge{i, next[j], bias()})
		}
		state.Emit = make([][]float64, s.order+1)
		for k := range state.Emit {
			for range tables.Pow(s.symbols, k) {
				state.Emit[k] = append(state.Emit[k], s.generateDistribution(rng, s.symbols, rng.IntN(s.symbols), 0)...)
			}
		}
		if s.biases && rng.IntN(2) == 0 {
			for range state.Emit[s.order] {
				state.KmerBias = append(state.KmerBias, bias())
			}
		}
	}
	return p
}

// newChainModel returns a model in which an island lasts at least n symbols. Its states
// may also stay, with the given probability.
func newChainModel(n int, selfWeight float64) *Model {
	p := Params{Alphabet: "AC", States: []State{
		{Name: "background", Start: 1, Emit: [][]float64{{0.7, 0.3}},
			From: []Edge{{State: 0, P: 0.99}, {State: n, P: 0.1}}},
	}}
	for j, enter := 1, 0.01; j <= n; j, enter = j+1, 1-selfWeight {
		s := State{Name: strconv.Itoa(j), Label: "island", Emit: [][]float64{{0.3, 0.7}},
			From: []Edge{{State: j - 1, P: enter}, {State: j, P: selfWeight}}}
		p.States = append(p.States, s)
	}
	p.States[n].From[1].P = 0.9
	return must(New(p))
}

// generateModel returns a model of any configuration, for any of the engines.
func generateModel(rng *rand.Rand, maxStates int) *Model {
	switch rng.IntN(8) {
	case 0:
		return newChainModel(1+rng.IntN(4*maxStates), float64(rng.IntN(2))/2)
	case 1:
		return generateConfig(rng, 2).newModel(rng)
	case 2, 3:
		return generateSIMDConfig(rng).newModel(rng)
	}
	return generateConfig(rng, maxStates).newModel(rng)
}

func (s modelConfig) newModel(rng *rand.Rand) *Model { return must(New(s.generateParams(rng))) }

// generateSequence returns n symbols: samples of the model, noise, tandem repeats and
// unknown symbols, in alternating intervals.
func generateSequence(rng *rand.Rand, m *Model, n int) []byte {
	symbols := m.params.countSymbols()
	var obs []byte
	for len(obs) < n {
		length := 1 + rng.IntN(1+n/3)
		unit, _ := m.Sample(rng, length)
		switch rng.IntN(6) {
		case 0:
			unit, length = []byte{Unknown}, 1+rng.IntN([]int{9, 511}[rng.IntN(2)])
		case 1:
			for i := range unit {
				unit[i] = byte(rng.IntN(symbols))
			}
		case 2:
			unit = unit[:1+rng.IntN(min(6, len(unit)))]
		}
		for i := range length {
			obs = append(obs, unit[i%len(unit)])
		}
	}
	return obs[:n]
}

// splitRandomly returns pieces of obs, of random lengths and with random overlaps.
func splitRandomly(rng *rand.Rand, obs []byte, order int) []Piece {
	length, overlap := 1<<rng.IntN(13), 1<<rng.IntN(11)
	var pieces []Piece
	for from := 0; from < len(obs); {
		to := min(from+1+rng.IntN(length), len(obs))
		lo, hi := max(from-order-1-rng.IntN(overlap), 0), min(to+order+1+rng.IntN(overlap), len(obs))
		pieces = append(pieces, Piece{Window: Window{obs[lo:hi], from - lo, to - lo}})
		from = to
	}
	return pieces
}

func assertNear(t *testing.T, name string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Fatalf("%s = %.12g, expected %.12g", name, actual, expected)
	}
}

func assertAllNear(t *testing.T, name string, actual, expected []float64, tolerance float64) {
	t.Helper()
	if len(actual) != len(expected) {
		t.Fatalf("%s has %d values, expected %d", name, len(actual), len(expected))
	}
	for i := range actual {
		if !(math.Abs(actual[i]-expected[i]) <= tolerance) {
			t.Fatalf("%s[%d] = %.12g, expected %.12g", name, i, actual[i], expected[i])
		}
	}
}

func assertSameError(t *testing.T, actual, expected error) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Fatalf("error %v, expected %v", actual, expected)
	}
}
