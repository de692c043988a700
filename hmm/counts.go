package hmm

import (
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/sumproduct"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Counts holds how often each start, end, transition and emission of a model is
// used. It is not safe for concurrent use: give each goroutine its own,
// and merge them with [Counts.Add].
type Counts struct {
	model *Model
	sums  sumproduct.Counts
}

// NewCounts returns empty counts for m.
func (m *Model) NewCounts() *Counts {
	w := m.unbiased()
	return &Counts{m, sumproduct.Counts{
		Start: make([]float64, w.StateCount),
		End:   make([]float64, w.StateCount),
		Edges: make([]float64, len(w.Predecessors.Neighbours)),
		Emit:  make([]float64, len(w.Emit)),
	}}
}

// Add adds counts for the same model to c.
func (c *Counts) Add(o *Counts) { c.AddScaled(o, 1) }

// AddScaled adds counts for the same model to c, each multiplied by weight.
func (c *Counts) AddScaled(o *Counts, weight float64) {
	src := o.getTables()
	for k, dst := range c.getTables() {
		for i, x := range src[k][:len(dst)] {
			dst[i] += float64(weight * x)
		}
	}
}

// Reset empties c.
func (c *Counts) Reset() {
	for _, table := range c.getTables() {
		clear(table)
	}
}

func (c *Counts) getTables() [4][]float64 {
	return [4][]float64{c.sums.Start, c.sums.End, c.sums.Edges, c.sums.Emit}
}

// Transitions returns the counts of the edges into a state, in the order of
// [State.From] in [Model.Params].
func (c *Counts) Transitions(state int) []float64 {
	first := c.model.unbiased().Predecessors.Offsets
	return slices.Clone(c.sums.Edges[first[state]:first[state+1]])
}

// Emissions returns the counts of a state's emissions of the model's full order,
// indexed like [State.Emit].
func (c *Counts) Emissions(state int) []float64 {
	return c.emissions(state, c.model.contexts.Order)
}

func (c *Counts) emissions(state, order int) []float64 {
	contexts := c.model.contexts
	counts := make([]float64, tables.Pow(contexts.SymbolCount, order+1))
	for i := range counts {
		counts[i] = c.sums.Emit[int(contexts.EmissionID(order, i))*len(c.sums.Start)+state]
	}
	return counts
}

// AddPath counts a sequence whose states are known. After an error c is unchanged.
func (c *Counts) AddPath(obs []byte, path []int) error {
	if len(path) != len(obs) {
		return fmt.Errorf("%d states for %d symbols", len(path), len(obs))
	}
	if err := c.model.validateSequence(obs); err != nil || len(obs) == 0 {
		return err
	}
	w := c.model.unbiased()
	edges := make([]float64, len(c.sums.Edges))
	for t, state := range path {
		if state < 0 || state >= w.StateCount {
			return fmt.Errorf("state %d at position %d is out of range", state, t)
		}
		if t > 0 {
			edge, ok := w.Predecessors.FindEdge(state, path[t-1])
			if !ok {
				states := c.model.params.States
				return fmt.Errorf("position %d: the model has no transition from %q to %q", t, states[path[t-1]].Name,
					states[state].Name)
			}
			edges[edge]++
		}
	}
	for e, count := range edges {
		c.sums.Edges[e] += count
	}
	c.sums.Start[path[0]]++
	c.sums.End[path[len(path)-1]]++
	for t, emissionID := range new(tables.EmissionIDBuffer).Fill(w.Contexts, obs, 0, len(obs)) {
		c.sums.Emit[int(emissionID)*w.StateCount+path[t]]++
	}
	return nil
}

// Symmetrize makes the counts of a [Params.Symmetric] model the mean of those of
// the sequences and those of their mirror images. For any other it does nothing.
func (c *Counts) Symmetrize() {
	if !c.model.params.Symmetric {
		return
	}
	mean := func(a, b *float64) {
		*a = (*a + *b) / 2
		*b = *a
	}
	n, graph, contexts := len(c.sums.Start), &c.model.unbiased().Predecessors, c.model.contexts
	kmerCounts := c.sums.Emit[int(contexts.EmissionID(contexts.Order, 0))*n : int(contexts.UnknownID())*n]
	for j := range n {
		mean(&c.sums.Start[j], &c.sums.End[j])
		for e := graph.Offsets[j]; e < graph.Offsets[j+1]; e++ {
			reverse, _ := graph.FindEdge(int(graph.Neighbours[e]), j)
			mean(&c.sums.Edges[e], &c.sums.Edges[reverse])
		}
		for w := range len(kmerCounts) / n {
			mean(&kmerCounts[w*n+j], &kmerCounts[contexts.MirrorKmer(w, contexts.SymbolCount)*n+j])
		}
	}
}
