package hmm

import (
	"fmt"
	"math"
	"slices"
)

// LogLikelihood returns the log probability of obs, summed over all paths and
// without biases. The error is a [*SymbolError] or a [*NoPathError].
func (m *Model) LogLikelihood(obs []byte) (float64, error) {
	if err := m.validateSequence(obs); err != nil || len(obs) == 0 {
		return 0, err
	}
	logLikelihood, err := m.unbiasedFactors().LogLikelihood(obs)
	return logLikelihood, convertError(err)
}

// MaxPosteriors is the number of probabilities, a gigabyte, that [Model.Posteriors]
// returns at most.
const MaxPosteriors = 1 << 27

// Posteriors returns, for each position of obs, the probability of each state
// given all of obs. Like the decoders, it applies the model's biases. The error
// is a [*SymbolError] or a [*NoPathError], or reports that obs is too long.
func (m *Model) Posteriors(obs []byte) ([][]float64, error) {
	if len(obs) > MaxPosteriors/m.NumStates() {
		return nil, fmt.Errorf("%d states at %d positions exceed the limit of %d posteriors; use a PosteriorStream",
			m.NumStates(), len(obs), MaxPosteriors)
	}
	if err := m.validateSequence(obs); err != nil || len(obs) == 0 {
		return nil, err
	}
	posteriors, err := m.biasedFactors().Posteriors(obs)
	return posteriors, convertError(err)
}

// referenceForward defines [Model.LogLikelihood]. f[t][j] is the log probability of the
// symbols up to t, with t emitted from state j.
func referenceForward(s scores) (f [][]float64, logLikelihood float64, err error) {
	length, n := len(s.emission), len(s.start)
	f = newMatrix(length, n, 0.0)
	for t := range length {
		for j := range n {
			entering := s.start[j]
			if t > 0 {
				entering = logSum(n, func(i int) float64 { return f[t-1][i] + s.transition[i][j] })
			}
			f[t][j] = entering + s.emission[t][j]
		}
		if slices.Max(f[t]) == logZero {
			return nil, 0, &NoPathError{int64(t)}
		}
	}
	logLikelihood = logSum(n, func(j int) float64 { return f[length-1][j] + s.end[j] })
	if logLikelihood == logZero {
		return nil, 0, &NoPathError{int64(length)}
	}
	return f, logLikelihood, nil
}

// referenceBackward returns b, where b[t][i] is the log probability of the symbols after
// t, given state i at t.
func referenceBackward(s scores) (b [][]float64) {
	length, n := len(s.emission), len(s.start)
	b = newMatrix(length, n, 0.0)
	copy(b[length-1], s.end)
	for t := length - 2; t >= 0; t-- {
		for i := range n {
			b[t][i] = logSum(n, func(j int) float64 { return s.transition[i][j] + s.emission[t+1][j] + b[t+1][j] })
		}
	}
	return b
}

// referencePosteriors defines [Model.Posteriors].
func referencePosteriors(s scores) ([][]float64, error) {
	f, logLikelihood, err := referenceForward(s)
	if err != nil {
		return nil, err
	}
	b, posteriors := referenceBackward(s), newMatrix(len(f), len(s.start), 0.0)
	for t, row := range posteriors {
		for j := range row {
			row[j] = math.Exp(f[t][j] + b[t][j] - logLikelihood)
		}
	}
	return posteriors, nil
}
