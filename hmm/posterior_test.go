package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPosteriorsAndLikelihoodEqualReference(t *testing.T) {
	forEachSeed(t, 40, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 20)
		if rng.IntN(4) == 0 { // up to and past the range of the scaled arithmetic
			s := generateConfig(rng, 10)
			s.zeroProbability, s.selfWeight = 0, math.Pow(10, 70*rng.Float64())
			m = s.newModel(rng)
		}
		obs := generateSequence(rng, m, 1+rng.IntN(700))
		actual, err := m.Posteriors(obs)
		expected, expectedErr := referencePosteriors(getDecoderScores(m, obs))
		assertSameError(t, err, expectedErr)
		assertAllNear(t, "posteriors", slices.Concat(actual...), slices.Concat(expected...), 1e-8)

		likelihood, err := m.LogLikelihood(obs)
		_, expectedLikelihood, expectedErr := referenceForward(getModelScores(m, obs, 0))
		assertSameError(t, err, expectedErr)
		assertNear(t, "likelihood", likelihood, expectedLikelihood, 1e-7)
	})
}

// smoothPieces returns the likeliest label and the tracked percentage at each position.
func smoothPieces(m *Model, tracked []bool, pieces []Piece) (labels, percents []int, err error) {
	s := m.NewPosteriorStream(PosteriorOutput{
		Label:   func(label int, obs []byte) { labels = append(labels, slices.Repeat([]int{label}, len(obs))...) },
		Percent: func(percent, n int) { percents = append(percents, slices.Repeat([]int{percent}, n)...) },
		Tracked: tracked,
	})
	s.NewSmoother().Smooth(pieces)
	for i := 0; i < len(pieces) && err == nil; i++ {
		err = s.Append(&pieces[i])
	}
	return labels, percents, err
}

// checkPosteriorStream compares a PosteriorStream with the reference posteriors.
func checkPosteriorStream(t *testing.T, rng *rand.Rand, m *Model, obs []byte, pieces []Piece) {
	t.Helper()
	const tolerance = 2e-5
	tracked := make([]bool, len(m.labels))
	for label := range tracked {
		tracked[label] = rng.IntN(2) == 0
	}
	labels, percents, err := smoothPieces(m, tracked, pieces)
	expected, expectedErr := referencePosteriors(getDecoderScores(m, obs))
	assertSameError(t, err, expectedErr)
	if err == nil && (len(labels) != len(obs) || len(percents) != len(obs)) {
		t.Fatalf("%d labels and %d percentages for %d symbols", len(labels), len(percents), len(obs))
	}
	for position, row := range expected {
		byLabel, sum := make([]float64, len(m.labels)), 0.0
		for state, p := range row {
			byLabel[m.Label(state)] += p
			if tracked[m.Label(state)] {
				sum += p
			}
		}
		if math.Abs(float64(percents[position])/100-sum) > 0.005+tolerance ||
			byLabel[labels[position]] < slices.Max(byLabel)-tolerance {
			t.Fatalf("at %d: %d%% and label %d, for %g and %g", position, percents[position], labels[position], sum,
				byLabel)
		}
	}
}

func TestPosteriorStreamEqualsReference(t *testing.T) {
	forEachSeed(t, 50, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 10)
		obs := generateSequence(rng, m, 1+rng.IntN(min(2000, 4000/m.NumStates())))
		checkPosteriorStream(t, rng, m, obs, splitRandomly(rng, obs, m.params.Order))
	})
}

// Long windows take the SIMD kernels, in lanes, and skip the blocks whose bounds determine the result.
func TestSIMDPosteriorsEqualReference(t *testing.T) {
	forEachSeed(t, 20, func(t *testing.T, rng *rand.Rand) {
		m := generateSIMDConfig(rng).newModel(rng)
		obs := generateSequence(rng, m, 1+rng.IntN(5000))
		checkPosteriorStream(t, rng, m, obs, []Piece{{Window: Window{obs, 0, len(obs)}}})
	})
}

// Short sequences share the lanes of the SIMD kernel, which must not change their results.
func TestPosteriorsDoNotDependOnOtherPieces(t *testing.T) {
	forEachSeed(t, 20, func(t *testing.T, rng *rand.Rand) {
		m, tracked := generateSIMDConfig(rng).newModel(rng), []bool{true}
		var pieces []Piece
		var expectedLabels, expectedPercents []int
		for range 9 {
			obs := generateSequence(rng, m, 1+rng.IntN(1+rng.IntN(4000)))
			piece := Piece{Window: Window{obs, 0, len(obs)}}
			labels, percents, err := smoothPieces(m, tracked, []Piece{piece})
			assertSameError(t, err, nil)
			pieces = append(pieces, piece)
			expectedLabels, expectedPercents = append(expectedLabels, labels...), append(expectedPercents, percents...)
		}
		labels, percents, err := smoothPieces(m, tracked, pieces)
		if err != nil || !slices.Equal(labels, expectedLabels) || !slices.Equal(percents, expectedPercents) {
			t.Errorf("the results differ from those of separate calls; error %v", err)
		}
	})
}

func TestSIMDPosteriorsAtCostLimit(t *testing.T) {
	forEachSeed(t, 25, func(t *testing.T, rng *rand.Rand) {
		emissionGap := 8 * rng.Float64()
		m := newTwoStateModel(min(86.9+float64(rng.IntN(2))*40, 129.9-16*emissionGap), emissionGap)
		var obs []byte
		for range 100 {
			obs = append(obs, slices.Repeat([]byte{byte(rng.IntN(3))}, 1+rng.IntN(10+int(200/emissionGap)%200))...)
		}
		checkPosteriorStream(t, rng, m, obs, []Piece{{Window: Window{obs, 0, len(obs)}}})
	})
}

func TestOverlapsConvergeUnlessStatesTie(t *testing.T) {
	s := newTwoStateModel(10, 1).NewPosteriorStream(PosteriorOutput{})
	if !s.IsSynchronizing(make([]byte, 1000)) ||
		s.IsSynchronizing(slices.Concat(make([]byte, 500), slices.Repeat([]byte{2}, 500))) {
		t.Error("an overlap that favours one state must converge, and one with a tie must not")
	}
}

func TestPosteriorsOfALongChain(t *testing.T) {
	m := newChainModel(600, 0)
	obs := slices.Concat(make([]byte, 200), slices.Repeat([]byte{1}, 700), make([]byte, 200))
	labels, percents, err := smoothPieces(m, []bool{false, true}, splitRandomly(rand.New(rand.NewPCG(1, 1)), obs, 0))
	if err != nil || labels[100] != 0 || percents[100] != 0 || labels[500] != 1 || percents[500] != 100 {
		t.Errorf("the island is not found; error %v", err)
	}

	m, obs = newChainModel(20000, 0), make([]byte, 30000)
	_, err = m.Posteriors(obs)
	if err == nil || !strings.Contains(err.Error(), "exceed the limit of 134217728 posteriors") {
		t.Errorf("Posteriors: error %v", err)
	}
	_, _, err = smoothPieces(m, nil, []Piece{{Window: Window{obs, 0, len(obs)}}})
	if err == nil || !strings.Contains(err.Error(), "limit of 21988 symbols") {
		t.Errorf("PosteriorStream: error %v", err)
	}
}

// A state that falls thousands of nats behind must still be able to win.
func TestOneWayModelDoesNotUnderflow(t *testing.T) {
	m := must(Dense([]float64{1, 0}, [][]float64{{0.999, 0.001}, {0, 1}}, [][]float64{{0.9, 0.1}, {0.1, 0.9}}))
	obs := slices.Concat(slices.Repeat([]byte{1}, 2000), slices.Repeat([]byte{0}, 5000))
	assertNear(t, "posterior of the first state", must(m.Posteriors(obs))[1000][0], 1, 1e-9)
}

func TestLikelihoodIsNotBelowViterbi(t *testing.T) {
	forEachSeed(t, 50, func(t *testing.T, rng *rand.Rand) {
		s := generateConfig(rng, 10)
		s.biases, s.symmetric = false, false
		m := s.newModel(rng)
		obs, _ := m.Sample(rng, 1000)
		_, best, err := m.Viterbi(obs)
		if err != nil {
			return // The sample was truncated where it cannot end.
		}
		if sum := must(m.LogLikelihood(obs)); sum < best-1e-9 {
			t.Errorf("likelihood %g is below the best path's %g", sum, best)
		}
	})
}
