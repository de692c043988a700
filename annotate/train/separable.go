package train

import (
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// computeSwitchScores returns the biased log transition probabilities, indexed by [from][to] and projected if the
// model is separable. Every transition must be possible.
func computeSwitchScores(params hmm.Params) [][]float64 {
	scores := make([][]float64, len(params.States))
	for _, state := range params.States {
		for _, edge := range state.From {
			scores[edge.State] = append(scores[edge.State], portable.Log(edge.P)+edge.Bias)
		}
	}
	if params.Separable {
		hmm.ProjectSeparable(scores)
	}
	return scores
}

// collectTransitionCounts returns the counts of the transitions into each state, in the order of [hmm.State.From].
// With separable set, counts must be a gradient with respect to the decoders' transition scores, and the result is
// the gradient with respect to [hmm.Edge.Bias].
func collectTransitionCounts(counts *hmm.Counts, stateCount int, separable bool) [][]float64 {
	byTarget := make([][]float64, stateCount)
	for to := range byTarget {
		byTarget[to] = counts.Transitions(to)
	}
	if separable { // The projection commutes with transposition.
		hmm.ProjectSeparable(byTarget)
	}
	return byTarget
}

// factorizeSwitches replaces each switch probability P(from, to) of params by leave(from) * enter(to). The factors
// come from iterative proportional fitting, which preserves the expected number of switches out of and into each
// state and so maximises the likelihood. The decoders' least-squares projection would instead give a rare switch
// as much weight as a frequent one.
func factorizeSwitches(params hmm.Params, counts *hmm.Counts) {
	const iterationCount = 50
	stateCount := len(params.States)
	occupancy := make([]float64, stateCount)
	for to, row := range collectTransitionCounts(counts, stateCount, false) {
		occupancy[to] = 1 // a pseudocount for a state that is never visited
		for _, count := range row {
			occupancy[to] += count
		}
	}
	outflow, inflow := make([]float64, stateCount), make([]float64, stateCount)
	forEachSwitch(params, func(to int, edge *hmm.Edge) {
		flow := float64(occupancy[edge.State] * edge.P)
		outflow[edge.State] += flow
		inflow[to] += flow
	})

	leave, enter := make([]float64, stateCount), make([]float64, stateCount)
	copy(leave, outflow)
	for range iterationCount {
		fitFactors(enter, inflow, leave)
		fitFactors(leave, outflow, enter)
	}
	forEachSwitch(params, func(to int, edge *hmm.Edge) {
		edge.P = leave[edge.State] * enter[to] / occupancy[edge.State]
	})
}

// fitFactors sets each factors[i] so that its products with all others[j], j != i, sum to totals[i].
func fitFactors(factors, totals, others []float64) {
	for i := range factors {
		sum := 0.0
		for j, other := range others {
			if j != i {
				sum += other
			}
		}
		factors[i] = totals[i] / sum
	}
}

// forEachSwitch calls visit for each transition between two different states.
func forEachSwitch(params hmm.Params, visit func(to int, edge *hmm.Edge)) {
	for to, state := range params.States {
		for k := range state.From {
			if state.From[k].State != to {
				visit(to, &state.From[k])
			}
		}
	}
}
