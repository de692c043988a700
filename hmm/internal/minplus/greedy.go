package minplus

import (
	"math"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// A Greedy runs the greedy decoder window by window, and memoises its moves.
type Greedy struct {
	weights     *tables.Weights
	successors  tables.Graph
	allStates   []int32
	moves       []move // by emission ID, then previous state; computed on first use
	emissionIDs tables.EmissionIDBuffer

	state int
	pos   int64
	Cost  float64 // of the sequence so far
}

// NewGreedy returns a Greedy for w.
func NewGreedy(w *tables.Weights) *Greedy {
	g := &Greedy{weights: w, successors: w.Predecessors.Reversed(), moves: make([]move, len(w.Emit))}
	for j := range int32(w.StateCount) {
		g.allStates = append(g.allStates, j)
	}
	return g
}

// Append appends the states of the next window to path.
func (g *Greedy) Append(path []int, w tables.Window) ([]int, error) {
	if w.IsFirst() {
		g.pos, g.Cost = 0, 0
	}
	if err := g.weights.Validate(w); err != nil {
		return path, tables.ShiftPosition(err, g.pos-int64(w.From))
	}
	state, n := g.state, g.weights.StateCount
	for from := w.From; from < w.To; from += tables.TileLength {
		to := min(from+tables.TileLength, w.To)
		for _, emissionID := range g.emissionIDs.Fill(g.weights.Contexts, w.Obs, from, to) {
			c := &g.moves[int(emissionID)*n+state]
			if g.pos == 0 {
				c = new(g.chooseMove(emissionID, g.allStates, make([]float64, n)))
			} else if !c.isComputed {
				next, weights := g.successors.GetNeighbours(state)
				*c = g.chooseMove(emissionID, next, weights)
			}
			if c.state == none {
				return path, tables.PositionError{Pos: g.pos}
			}
			state = int(c.state)
			path = append(path, state)
			g.Cost += c.cost
			g.pos++
		}
	}
	g.state = state
	return path, nil
}

// A move is the next state, or none, and the cost of the transition and the emission.
type move struct {
	cost       float64
	state      int32
	isComputed bool
}

// chooseMove returns the best of the states in next, given the weights of the transitions to them.
func (g *Greedy) chooseMove(emissionID int32, next []int32, weights []float64) move {
	c, emit := move{math.Inf(1), none, true}, g.weights.Emissions(emissionID)
	for k, j := range next {
		if cost := -(g.weights.Start[j] + emit[j] + weights[k]); cost < c.cost {
			c.cost, c.state = cost, j
		}
	}
	return c
}
