// Package tables converts a model and its sequences to the memory layout of the optimised engines.
package tables

// Weights holds the logs of a model's probabilities, with or without its biases.
type Weights struct {
	*Contexts
	StateCount   int
	Start, End   []float64
	Predecessors Graph
	Emit         []float64 // by emission ID, then state
	Symmetric    bool
	Separable    bool
}

// NewWeights returns the weights of n states, all zero and with no edges.
func NewWeights(c *Contexts, n int) *Weights {
	return &Weights{
		Contexts: c, StateCount: n, Start: make([]float64, n), End: make([]float64, n),
		Predecessors: Graph{Offsets: make([]int32, n+1)},
		Emit:         make([]float64, c.EmissionCount*n),
	}
}

// Emissions returns the weight of an emission ID in each state.
func (w *Weights) Emissions(emissionID int32) []float64 {
	return w.Emit[int(emissionID)*w.StateCount:][:w.StateCount]
}

// Symmetrized returns the mean of w and its mirror image, indexed by the emission IDs of centred.
// Every edge must have a reverse.
func (w *Weights) Symmetrized(centred *Contexts) *Weights {
	s := NewWeights(centred, w.StateCount)
	s.Predecessors, s.End, s.Symmetric = w.Predecessors.Reversed(), s.Start, true
	for j := range w.StateCount {
		s.Start[j] = (w.Start[j] + w.End[j]) / 2
	}
	for e, weight := range w.Predecessors.Weights { // Both graphs have the same edges.
		s.Predecessors.Weights[e] = (s.Predecessors.Weights[e] + weight) / 2
	}
	for kmer, emissionID := range centred.EmissionIDByKmer {
		own := w.Emissions(w.EmissionIDByKmer[kmer])
		image := w.Emissions(w.EmissionIDByKmer[w.MirrorKmer(kmer, w.SymbolCount+1)])
		for j := range w.StateCount {
			s.Emissions(emissionID)[j] = (own[j] + image[j]) / 2
		}
	}
	return s
}

// Score returns the weight of a possible path that is not empty.
func (w *Weights) Score(obs []byte, path []int) float64 {
	score := w.Start[path[0]] + w.End[path[len(path)-1]]
	complete := w.Predecessors.IsComplete()
	var buffer EmissionIDBuffer
	for from := 0; from < len(obs); from += TileLength {
		for i, emissionID := range buffer.Fill(w.Contexts, obs, from, min(from+TileLength, len(obs))) {
			t := from + i
			score += w.Emit[int(emissionID)*w.StateCount+path[t]]
			if t == 0 {
				continue
			}
			edge := path[t]*w.StateCount + path[t-1]
			if !complete {
				edge, _ = w.Predecessors.FindEdge(path[t], path[t-1])
			}
			score += w.Predecessors.Weights[edge]
		}
	}
	return score
}
