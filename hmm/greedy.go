package hmm

import (
	"github.com/cpgscan/cpgscan/hmm/internal/minplus"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Greedy returns the path that takes, at each position, the state with the
// largest product of its start probability, its emission and the transition
// into it, and the cost of that path: minus the sum of the products' logs. The
// start probability counts at every position, and end probabilities do not.
//
// It is a baseline that shows why [Model.Viterbi] is needed. It never looks
// ahead, so it can fail with a [*NoPathError] where a path exists.
func (m *Model) Greedy(obs []byte) (path []int, cost float64, err error) {
	g := m.NewGreedyStream()
	path, err = g.Append(nil, Window{Obs: obs, To: len(obs)})
	if err != nil {
		return nil, 0, err
	}
	return path, g.engine.Cost, nil
}

// referenceGreedy defines [Model.Greedy].
func referenceGreedy(s scores) (path []int, cost float64, err error) {
	n := len(s.start)
	transition := make([]float64, n) // out of the state before; the first symbol has none
	for t, emission := range s.emission {
		state, score := argmax(n, func(j int) float64 { return s.start[j] + emission[j] + transition[j] })
		if score == logZero {
			return nil, 0, &NoPathError{int64(t)}
		}
		path, cost, transition = append(path, state), cost-score, s.transition[state]
	}
	return path, cost, nil
}

// A GreedyStream is [Model.Greedy] for sequences that come window by window.
type GreedyStream struct{ engine *minplus.Greedy }

// NewGreedyStream returns a GreedyStream for m. It decodes one sequence after another.
func (m *Model) NewGreedyStream() *GreedyStream { return &GreedyStream{minplus.NewGreedy(m.biased())} }

// Append appends the states of the next window to path.
func (g *GreedyStream) Append(path []int, w Window) ([]int, error) {
	path, err := g.engine.Append(path, tables.Window(w))
	return path, convertError(err)
}
