package minplus

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// maxSynchronizedStates bounds the cost of IsSynchronizing, which takes a pass for each state.
const maxSynchronizedStates = 64

// IsSynchronizing reports whether it can prove that the best path after obs does not depend
// on the symbols before obs, nor the best path before obs on those after it.
//
// The first holds from the position at which the costs no longer depend on the state in which obs
// is entered. The second holds if all survivor paths merge after that position.
func (g *Grouping) IsSynchronizing(obs []byte) bool {
	c := g.Costs
	w := tables.Window{Obs: obs, From: c.contexts.Order + 1, To: len(obs) - c.contexts.Order - 1}
	if c.stateCount > maxSynchronizedStates || w.Len() <= 0 || c.contexts.Validate(tables.NewFullWindow(obs)) != nil {
		return false
	}
	var entry []int64
	w.From, entry = c.findConvergence(w)
	if entry == nil || w.Len() == 0 {
		return false
	}
	d, result := NewDecoder(g), new(SpeculativeResult)
	d.engine.startJobs([]job{{w, entry}})
	if d.traceJob(result, &w, 0, maxSpeculativeBranches) != nil {
		return false
	}
	roots := 0
	for _, current := range result.nodes {
		if current.state != none && current.parent == none {
			roots++
		}
	}
	return roots == 1
}

// findConvergence returns a position of w at which the costs of entering each state are the same
// from any state at w.From, and those costs. They are nil if there is none.
func (c *Costs) findConvergence(w tables.Window) (position int, entry []int64) {
	const stride = 128
	s := newGeneralEngine(c)
	vectors := make([][]int64, c.stateCount)
	for i := range vectors {
		vectors[i] = slices.Repeat([]int64{impossible}, c.stateCount)
		vectors[i][i] = 0
	}
	for position = w.From; position+stride <= w.To; position += stride {
		distinct := vectors[:0]
		for _, v := range vectors {
			copy(s.entering, v)
			hasPath := s.advanceRange(w.Obs, position, position+stride) == nil
			copy(v, s.entering)
			if hasPath && !slices.ContainsFunc(distinct, func(u []int64) bool { return slices.Equal(u, v) }) {
				distinct = append(distinct, v)
			}
		}
		vectors = distinct
		if len(vectors) == 1 {
			return position + stride, vectors[0]
		}
	}
	return position, nil
}
