package hmm

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// maxPointers is the number of back-pointers, 64 MB, that Viterbi keeps at a time.
const maxPointers = 32 << 20

// Viterbi returns the best path for obs, a state for each symbol, and its score:
// the log probability of the path and the symbols together, plus any biases.
//
// Paths are compared on rounded scores (see [Params.Coarse]), and ties go to the
// lowest state. The error is a [*SymbolError] or a [*NoPathError]. An empty
// sequence has an empty path with score 0.
func (m *Model) Viterbi(obs []byte) (path []int, score float64, err error) {
	if err := m.validateSequence(obs); err != nil || len(obs) == 0 {
		return nil, 0, err
	}
	if path, err = m.byState().Costs.FindPath(obs, maxPointers); err != nil {
		return nil, 0, convertError(err)
	}
	return path, m.biased().Score(obs, path), nil
}

// referenceViterbi defines the path of [Model.Viterbi], given rounded scores.
func referenceViterbi(s scores) ([]int, error) {
	length, n := len(s.emission), len(s.start)
	// best[t][j] is the score of the best path that emits symbol t from state j, and
	// from[t][j] is that path's state at t-1.
	best, from := newMatrix(length, n, 0.0), newMatrix(length, n, 0)
	for t := range length {
		for j := range n {
			entering := s.start[j]
			if t > 0 {
				from[t][j], entering = argmax(n, func(i int) float64 { return best[t-1][i] + s.transition[i][j] })
			}
			best[t][j] = entering + s.emission[t][j]
		}
		if slices.Max(best[t]) == logZero {
			return nil, &NoPathError{int64(t)}
		}
	}

	state, score := argmax(n, func(j int) float64 { return best[length-1][j] + s.end[j] })
	if score == logZero {
		return nil, &NoPathError{int64(length)}
	}
	path := make([]int, length)
	for t := length - 1; t >= 0; t-- {
		path[t], state = state, from[t][state]
	}
	return path, nil
}

// roundScores converts s to integers in the units of p, whose sums are exact.
//
// First each state's likeliest transition, usually the self-transition, is moved into its
// emissions, so that a symbol is rounded once and not twice. That score is
// subtracted on leaving the state; a symmetric model subtracts half of it on entering.
// In a separable model the two terms of each switch score are rounded separately.
func roundScores(s scores, p Params) {
	units, onEntering := 0x1p32, 0.0
	if p.Coarse {
		units = 512
	}
	if p.Symmetric {
		onEntering = 0.5
	}
	round := func(score *float64, moved float64) { *score = math.Round((*score + moved) * units) }
	bestOutgoing := make([]float64, len(s.start))
	for i, row := range s.transition {
		if slices.Max(row) != logZero {
			bestOutgoing[i] = slices.Max(row)
		}
	}
	for j := range bestOutgoing {
		round(&s.start[j], -onEntering*bestOutgoing[j])
		round(&s.end[j], -(1-onEntering)*bestOutgoing[j])
		for i := range bestOutgoing {
			s.transition[i][j] -= (1-onEntering)*bestOutgoing[i] + onEntering*bestOutgoing[j]
		}
		for t := range s.emission {
			round(&s.emission[t][j], bestOutgoing[j])
		}
	}
	leave, enter := tables.FitSeparable(len(s.start), func(i, j int) float64 { return s.transition[i][j] })
	for i, row := range s.transition {
		for j := range row {
			round(&row[j], 0)
			if p.Separable && i != j {
				row[j] = math.Round(leave[i]*units) + math.Round(enter[j]*units)
			}
		}
	}
}
