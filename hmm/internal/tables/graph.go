package tables

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
)

// A Graph lists the neighbours of state j, in ascending order, as
// Neighbours[Offsets[j]:Offsets[j+1]], with their log weights at the same indices of Weights.
type Graph struct {
	Offsets, Neighbours []int32
	Weights             []float64
}

// GetNeighbours returns the neighbours of state j and their weights.
func (g *Graph) GetNeighbours(j int) ([]int32, []float64) {
	lo, hi := g.Offsets[j], g.Offsets[j+1]
	return g.Neighbours[lo:hi], g.Weights[lo:hi]
}

// IsComplete reports whether every state is a neighbour of every state.
func (g *Graph) IsComplete() bool { return len(g.Neighbours) == (len(g.Offsets)-1)*(len(g.Offsets)-1) }

// FindEdge returns the index of the edge between state j and its neighbour i.
func (g *Graph) FindEdge(j, i int) (edge int, ok bool) {
	neighbours, _ := g.GetNeighbours(j)
	k, ok := slices.BinarySearch(neighbours, int32(i))
	return int(g.Offsets[j]) + k, ok
}

// Reversed returns the graph with every edge reversed.
func (g *Graph) Reversed() Graph {
	n := len(g.Offsets) - 1
	r := Graph{make([]int32, n+1), make([]int32, len(g.Neighbours)), make([]float64, len(g.Neighbours))}
	for _, i := range g.Neighbours {
		r.Offsets[i+1]++
	}
	for i := range n {
		r.Offsets[i+1] += r.Offsets[i]
	}
	next := slices.Clone(r.Offsets)
	for j := range n {
		neighbours, weights := g.GetNeighbours(j)
		for k, i := range neighbours {
			r.Neighbours[next[i]], r.Weights[next[i]] = int32(j), weights[k]
			next[i]++
		}
	}
	return r
}

// PadToPanels rounds a number of states up to a multiple of the panel width.
func PadToPanels(n int) int {
	return (n + kernel.PanelWidth - 1) / kernel.PanelWidth * kernel.PanelWidth
}

// ToPanels returns the edges of g as a square matrix of padded size, with a row for
// each neighbour and a column for each state, stored panel by panel.
func ToPanels[T any](g *Graph, absent T, value func(edge int32) T) []T {
	n := len(g.Offsets) - 1
	width := PadToPanels(n)
	matrix := slices.Repeat([]T{absent}, width*width)
	for j := range n {
		for e := g.Offsets[j]; e < g.Offsets[j+1]; e++ {
			matrix[(j/kernel.PanelWidth*width+int(g.Neighbours[e]))*kernel.PanelWidth+j%kernel.PanelWidth] = value(e)
		}
	}
	return matrix
}
