package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkCounts compares c with the reference E-step on s, the scores of obs. The k-mer of
// each position ends lookahead symbols after it.
func checkCounts(t *testing.T, c *Counts, s scores, obs []byte, lookahead int) {
	t.Helper()
	p, posteriors, transitions := c.model.params, must(referencePosteriors(s)), must(referenceTransitions(s))
	assertAllNear(t, "starts", c.sums.Start, posteriors[0], 1e-7)
	assertAllNear(t, "ends", c.sums.End, posteriors[len(obs)-1], 1e-7)
	for j, state := range p.States {
		var edges []float64
		for _, e := range state.From {
			edges = append(edges, transitions[e.State][j])
		}
		assertAllNear(t, "transitions", c.Transitions(j), edges, 1e-6)

		emissions := newMatrix(p.Order+1, len(state.Emit[p.Order]), 0.0)
		for position := lookahead; position < len(obs); position++ {
			if order, index := p.findEmissionEntry(obs, position); order == p.Order || order >= 0 && lookahead == 0 {
				emissions[order][index] += posteriors[position-lookahead][j]
			}
		}
		for order, table := range state.Emit {
			assertAllNear(t, "emissions", c.emissions(j, order), emissions[order][:len(table)], 1e-6)
		}
	}
}

func TestExpectedCountsEqualReference(t *testing.T) {
	forEachSeed(t, 30, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 12)
		obs, c := generateSequence(rng, m, 1+rng.IntN(700)), m.NewCounts()
		s := getModelScores(m, obs, 0)
		actual, err := c.AddExpected(obs)
		_, expected, expectedErr := referenceForward(s)
		assertSameError(t, err, expectedErr)
		if err == nil {
			assertNear(t, "likelihood", actual, expected, 1e-7)
			checkCounts(t, c, s, obs, 0)
		}
	})
}

func TestBaumWelchNeverLowersTheLikelihood(t *testing.T) {
	forEachSeed(t, 50, func(t *testing.T, rng *rand.Rand) {
		s := generateConfig(rng, 5)
		s.order, s.symmetric = rng.IntN(5), false
		m := s.newModel(rng)
		// Short sequences and unknown symbols bring in the lower orders.
		data := [][]byte{nil}
		for length, remaining := []int{6, 30, 300}[rng.IntN(3)], 240; remaining > 0; remaining -= length {
			if obs := generateSequence(rng, m, length); s.zeroProbability == 0 {
				data = append(data, obs)
			} else if _, err := m.LogLikelihood(obs); err == nil {
				data = append(data, obs)
			}
		}
		before := math.Inf(-1)
		for round := range 10 {
			next, likelihood, err := m.BaumWelch(data...)
			if err != nil || likelihood < before-1e-8 {
				t.Fatalf("order %d, round %d: likelihood %g after %g, error %v", s.order, round, likelihood, before,
					err)
			}
			m, before = next, likelihood
		}
	})
}

// One long sequence shows a lower order once, which must not rule out other beginnings.
func TestBaumWelchKeepsLowerOrdersPossible(t *testing.T) {
	forEachSeed(t, 10, func(t *testing.T, rng *rand.Rand) {
		m := modelConfig{states: 1, symbols: 4, order: 2}.newModel(rng)
		obs, _ := m.Sample(rng, 2000)
		for range 20 {
			m, _, _ = m.BaumWelch(obs)
		}
		if emit := m.params.States[0].Emit; min(slices.Min(emit[0]), slices.Min(emit[1])) < 0.01 {
			t.Errorf("the lower orders are %v", emit[:2])
		}
	})
}

func TestCountingSamplesRecoversTheModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	m := modelConfig{states: 3, symbols: 3, order: 1, selfWeight: 20, hasEnd: true}.newModel(rng)
	c := m.NewCounts()
	for range 20000 {
		if err := c.AddPath(m.Sample(rng, math.MaxInt)); err != nil {
			t.Fatal(err)
		}
	}
	for j, actual := range c.Estimate(Prior{}).States {
		expected := m.params.States[j]
		assertAllNear(t, "start and end", []float64{actual.Start, actual.End}, []float64{expected.Start, expected.End},
			0.015)
		assertAllNear(t, "emissions", actual.Emit[1], expected.Emit[1], 0.015)
		for k, e := range actual.From {
			assertNear(t, "transition", e.P, expected.From[k].P, 0.005)
		}
	}
}
