package hmm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// checkViterbi compares Viterbi with the reference implementation, and returns its results.
func checkViterbi(t *testing.T, m *Model, obs []byte) ([]int, error) {
	t.Helper()
	s := getDecoderScores(m, obs)
	roundScores(s, m.params)
	expected, expectedErr := referenceViterbi(s)
	actual, _, err := m.Viterbi(obs)
	assertSameError(t, err, expectedErr)
	if !slices.Equal(actual, expected) {
		t.Fatalf("the path of %d states differs from the reference", len(actual))
	}
	return actual, err
}

func TestViterbiEqualsReferenceWithCheckpoints(t *testing.T) {
	forEachSeed(t, 80, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 30)
		obs := generateSequence(rng, m, 1+rng.IntN(400))
		expected, expectedErr := checkViterbi(t, m, obs)
		actual, err := m.byState().Costs.FindPath(obs, rng.IntN(200))
		if assertSameError(t, convertError(err), expectedErr); !slices.Equal(actual, expected) {
			t.Fatalf("actual %v, expected %v", actual, expected)
		}
	})
}

func TestKmersWiderThan16Bits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	m := modelConfig{states: 2, symbols: 4, order: 6, selfWeight: 30, symmetric: true}.newModel(rng)
	checkStream(t, rng, m, generateSequence(rng, m, 10000))
}
