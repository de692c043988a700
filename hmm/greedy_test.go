package hmm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGreedyAndItsStreamEqualReference(t *testing.T) {
	forEachSeed(t, 100, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 10)
		obs := generateSequence(rng, m, 1+rng.IntN(1000))
		expected, expectedCost, expectedErr := referenceGreedy(getDecoderScores(m, obs))
		actual, cost, err := m.Greedy(obs)
		assertSameError(t, err, expectedErr)
		assertNear(t, "cost", cost, expectedCost, 1e-9)
		if !slices.Equal(actual, expected) {
			t.Fatal("the paths differ")
		}

		actual, err = nil, nil
		g := m.NewGreedyStream()
		for _, p := range splitRandomly(rng, obs, m.params.Order) {
			if actual, err = g.Append(actual, p.Window); err != nil {
				break
			}
		}
		assertSameError(t, err, expectedErr)
		if err == nil && !slices.Equal(actual, expected) {
			t.Fatal("the stream's path differs")
		}
	})
}
