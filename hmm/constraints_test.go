package hmm

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestConstrainedCountsEqualReference(t *testing.T) {
	forEachSeed(t, 25, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 10)
		obs, biased := generateSequence(rng, m, 1+rng.IntN(700)), rng.IntN(2) == 0
		s, lookahead := getModelScores(m, obs, 0), 0
		if biased {
			s, lookahead = getDecoderScores(m, obs), m.centred.Lookahead
		}
		nats := newMatrix(3, m.NumStates(), 0.0)
		for _, row := range nats {
			for j := range row {
				row[j] = rng.NormFloat64()
			}
		}
		var spans []ClassSpan
		for position := 0; position < len(obs); {
			h := ClassSpan{min(position+rng.IntN(300), len(obs)), rng.IntN(len(nats))}
			spans = append(spans, h)
			for ; position < h.End; position++ {
				for j, x := range nats[h.Class] {
					s.emission[position][j] += x
				}
			}
		}

		c := m.NewCounts()
		actual, err := c.AddConstrained(must(m.NewLabelConstraints(nats, biased)), obs, spans)
		_, expected, expectedErr := referenceForward(s)
		assertSameError(t, err, expectedErr)
		if err == nil {
			assertNear(t, "log of the total", actual, expected, 1e-7)
			checkCounts(t, c, s, obs, lookahead)
		}
	})
}

// Constraints that forbid all but one path give that path's counts, across tiles.
func TestConstraintsForcePath(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	m := must(New(modelConfig{states: 2, symbols: 4, order: 2, selfWeight: 30}.generateParams(rng)))
	obs, path := m.Sample(rng, 2000)
	var spans []ClassSpan
	for position, state := range path {
		spans = append(spans, ClassSpan{position + 1, state})
	}
	actual, expected := m.NewCounts(), m.NewCounts()
	must(actual.AddConstrained(must(m.NewLabelConstraints([][]float64{{0, logZero}, {logZero, 0}}, false)), obs, spans))
	if err := expected.AddPath(obs, path); err != nil {
		t.Fatal(err)
	}
	for j := range 2 {
		assertAllNear(t, "emissions", actual.Emissions(j), expected.Emissions(j), 1e-9)
		assertAllNear(t, "transitions", actual.Transitions(j), expected.Transitions(j), 1e-9)
	}
}

func TestInvalidConstraintsAreRejected(t *testing.T) {
	m := must(Dense([]float64{1}, [][]float64{{1}}, [][]float64{{0.5, 0.5}}))
	for _, nats := range [][]float64{{}, {0, 0}, {math.NaN()}, {math.Inf(1)}} {
		if _, err := m.NewLabelConstraints([][]float64{nats}, false); err == nil {
			t.Errorf("NewLabelConstraints accepts %v", nats)
		}
	}
	g := must(m.NewLabelConstraints([][]float64{{0}}, false))
	for _, spans := range [][]ClassSpan{nil, {{1, 0}}, {{3, 0}}, {{2, 1}}, {{2, -1}}, {{3, 0}, {2, 0}}} {
		if _, err := m.NewCounts().AddConstrained(g, []byte{0, 1}, spans); err == nil {
			t.Errorf("AddConstrained accepts %v for two symbols", spans)
		}
	}
}
