package hmm

import "math/rand/v2"

// A Sampler draws sequences from a model.
type Sampler struct {
	model         *Model
	rng           *rand.Rand
	start         []float64
	next          [][]int     // the successors of each state; -1 is the end
	probabilities [][]float64 // indexed like next

	state          int // -1 before a sequence
	order, context int
}

// NewSampler returns a Sampler that draws its numbers from rng.
func (m *Model) NewSampler(rng *rand.Rand) *Sampler {
	n := m.NumStates()
	s := &Sampler{model: m, rng: rng, next: make([][]int, n), probabilities: make([][]float64, n), state: -1}
	for j, state := range m.params.States {
		s.start = append(s.start, state.Start)
		s.next[j], s.probabilities[j] = append(s.next[j], -1), append(s.probabilities[j], state.End)
		for _, e := range state.From {
			s.next[e.State] = append(s.next[e.State], j)
			s.probabilities[e.State] = append(s.probabilities[e.State], e.P)
		}
	}
	return s
}

// Next returns the next symbol and the state that emitted it. If the model has
// end probabilities, last reports that the sequence ends with this symbol, and
// the next call starts a new one.
func (s *Sampler) Next() (symbol byte, state int, last bool) {
	if s.state < 0 {
		s.state, s.order, s.context = s.drawIndex(s.start), 0, 0
	}
	state = s.state
	c := s.model.contexts
	table := s.model.params.States[state].Emit[s.order]
	x := s.drawIndex(table[s.context*c.SymbolCount:][:c.SymbolCount])
	s.context = s.context*c.SymbolCount + x
	if s.order < c.Order {
		s.order++
	} else {
		s.context %= len(table) / c.SymbolCount
	}
	s.state = s.next[state][s.drawIndex(s.probabilities[state])]
	return byte(x), state, s.state < 0
}

// drawIndex returns an index with the given probabilities, and never one with zero.
func (s *Sampler) drawIndex(probabilities []float64) int {
	for {
		u := s.rng.Float64()
		for i, p := range probabilities {
			u -= p
			if u < 0 {
				return i
			}
		}
	}
}

// Sample draws a sequence and its path. They have length n, or less if the model
// ends the sequence before.
func (m *Model) Sample(rng *rand.Rand, n int) (obs []byte, path []int) {
	s := m.NewSampler(rng)
	for range n {
		symbol, state, last := s.Next()
		obs, path = append(obs, symbol), append(path, state)
		if last {
			break
		}
	}
	return obs, path
}
