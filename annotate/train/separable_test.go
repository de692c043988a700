package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cpgscan/cpgscan/hmm"
)

func TestFactorizedSwitchesAreSeparableAndKeepTheFlows(t *testing.T) {
	emissions := [][]float64{{0.25, 0.25, 0.25, 0.25}, {0.1, 0.4, 0.4, 0.1}, {0.4, 0.1, 0.1, 0.4}, {0.7, 0.1, 0.1, 0.1}}
	model := must(hmm.Dense([]float64{0.25, 0.25, 0.25, 0.25}, [][]float64{
		{0.9, 0.07, 0.02, 0.01}, {0.01, 0.8, 0.15, 0.04}, {0.05, 0.01, 0.93, 0.01}, {0.1, 0.2, 0.1, 0.6},
	}, emissions))
	bases, path := model.Sample(rand.New(rand.NewPCG(1, 1)), 100_000)
	counts := model.NewCounts()
	must(0, counts.AddPath(bases, path))
	occupancy := make([]float64, model.NumStates())
	for _, state := range path {
		occupancy[state]++
	}
	sumInflow := func(params hmm.Params, to int) (flow float64) {
		for _, edge := range params.States[to].From {
			flow += occupancy[edge.State] * edge.P
		}
		return flow
	}

	params := model.Params()
	factorizeSwitches(params, counts)
	must(hmm.New(params)) // Each row still sums to one.
	params.Separable = true
	projected := computeSwitchScores(params)
	forEachSwitch(params, func(to int, edge *hmm.Edge) {
		assertNear(t, "a projected score", projected[edge.State][to], math.Log(edge.P), 1e-9)
	})
	for to := range params.States {
		assertNear(t, "the flow into a state", sumInflow(params, to), sumInflow(model.Params(), to), 0.5)
	}
}
