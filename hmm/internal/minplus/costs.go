// Package minplus is the optimised implementation of Viterbi and of the greedy decoder.
//
// An engine, general or SIMD, runs the recurrence over windows. A Decoder traces each window's
// best paths into a SpeculativeResult, and a Stream verifies and joins those results in order.
package minplus

import (
	"math"
	"slices"
	"sync"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Units of cost in one nat.
const (
	CoarseUnitsPerNat = 1 << 9
	fineUnitsPerNat   = 1 << 32
)

// impossible is the cost of probability zero. In fine units it is 2^29 nats, so a state
// that falls that far behind the best is treated as impossible.
const impossible = kernel.Impossible

// Costs holds a model for Viterbi: its negated weights, rounded once to integers. Sums
// of them are exact, so the path depends neither on the order of the additions nor on
// where a sequence is split.
//
// The weight of each state's best outgoing transition, usually the self-transition, is moved
// into its emissions, so that one rounding covers both and that transition costs zero.
// Constants that all paths share are omitted.
type Costs struct {
	contexts     *tables.Contexts
	stateCount   int
	start, end   []int64
	predecessors *tables.Graph
	edge         []int64 // indexed like predecessors.Neighbours
	emit         []int64 // by emission ID, then state

	general      func() *generalCosts
	simd         *kernel.SIMDCosts // nil if the SIMD kernels do not support the model
	isSeparable  bool              // whether simd uses the separable kernels
	leaderBounds []leaderBound     // by state, if isSeparable
}

// NewCosts rounds w to coarse or fine units.
func NewCosts(w *tables.Weights, coarse bool) *Costs {
	unitsPerNat := float64(fineUnitsPerNat)
	if coarse {
		unitsPerNat = CoarseUnitsPerNat
	}
	round := func(weight float64) int64 {
		if math.IsInf(weight, -1) {
			return impossible
		}
		return int64(math.Round(-weight * unitsPerNat))
	}
	// moved is added to each state's emissions, and subtracted on leaving the state. A symmetric
	// model subtracts half of it on entering, so that both directions are rounded identically.
	moved, onEntering := getBestOutgoingWeights(w), 0.0
	if w.Symmetric {
		onEntering = 0.5
	}
	adjustTransition := func(weight float64, from, to int) float64 {
		return weight - ((1-onEntering)*moved[from] + onEntering*moved[to])
	}
	// In a separable model, a switch from state i to state j costs leave[i] + enter[j].
	var leave, enter []int64
	if w.Separable {
		leaveWeights, enterWeights := tables.FitSeparable(w.StateCount, func(from, to int) float64 {
			return adjustTransition(w.Transition(from, to), from, to)
		})
		for state := range w.StateCount {
			leave, enter = append(leave, round(leaveWeights[state])), append(enter, round(enterWeights[state]))
		}
	}

	graph := &w.Predecessors
	c := &Costs{contexts: w.Contexts, stateCount: w.StateCount, predecessors: graph}
	c.edge = make([]int64, len(graph.Neighbours))
	for to := range w.StateCount {
		c.start = append(c.start, round(w.Start[to]-onEntering*moved[to]))
		c.end = append(c.end, round(w.End[to]-(1-onEntering)*moved[to]))
		for e := graph.Offsets[to]; e < graph.Offsets[to+1]; e++ {
			if from := int(graph.Neighbours[e]); w.Separable && from != to {
				c.edge[e] = leave[from] + enter[to]
			} else {
				c.edge[e] = round(adjustTransition(graph.Weights[e], from, to))
			}
		}
	}
	normalize(c.start)
	normalize(c.end)
	c.emit = make([]int64, len(w.Emit), len(w.Emit)+kernel.PanelWidth) // MinPlus reads full panels.
	for id := range int32(w.EmissionCount) {
		row := c.emissions(id)
		for state, weight := range w.Emissions(id) {
			row[state] = round(weight + moved[state])
		}
		normalize(row)
	}
	if coarse && c.fitsSIMD() {
		c.prepareSIMD(leave, enter)
	}
	c.general = sync.OnceValue(func() *generalCosts { return newGeneralCosts(c) })
	return c
}

// getBestOutgoingWeights returns the largest weight of a transition out of each state, or zero
// for a state that has none.
func getBestOutgoingWeights(w *tables.Weights) []float64 {
	best, successors := make([]float64, w.StateCount), w.Predecessors.Reversed()
	for state := range best {
		if _, weights := successors.GetNeighbours(state); len(weights) > 0 {
			best[state] = slices.Max(weights)
		}
	}
	return best
}

// emissions returns the cost of an emission ID in each state.
func (c *Costs) emissions(id int32) []int64 { return c.emit[int(id)*c.stateCount:][:c.stateCount] }

// isFinite reports whether every start, transition and emission is possible.
func (c *Costs) isFinite() bool {
	return c.predecessors.IsComplete() && !slices.Contains(c.start, impossible) && !slices.Contains(c.emit, impossible)
}

// findFinalState returns the best state to end in, given the costs of the paths that
// have emitted the last symbol, or none if no path can end.
func (c *Costs) findFinalState(leaving []int64) int {
	bestState, bestCost := none, int64(impossible)
	for state, end := range c.end {
		if cost := leaving[state] + end; cost < bestCost {
			bestState, bestCost = state, cost
		}
	}
	return bestState
}

// normalize makes the minimum of costs zero, unless all are impossible.
func normalize(costs []int64) {
	minimum := slices.Min(costs)
	for state, cost := range costs {
		costs[state] = cost - minimum
		if cost >= impossible {
			costs[state] = impossible
		}
	}
}
