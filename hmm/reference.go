package hmm

import (
	"math"
	"slices"
)

// scores holds the logs of every factor in the probability of a path through one sequence. It is
// the input of the reference implementations.
type scores struct {
	start, end []float64   // by state
	transition [][]float64 // [from][to]
	emission   [][]float64 // [position][state]
}

// logZero is the log of probability zero.
var logZero = math.Inf(-1)

// getModelScores returns the log probabilities of m for obs, plus its biases multiplied by bias.
func getModelScores(m *Model, obs []byte, bias float64) scores {
	p, n := m.params, m.NumStates()
	s := scores{make([]float64, n), make([]float64, n), newMatrix(n, n, logZero), newMatrix(len(obs), n, 0.0)}
	for j, state := range p.States {
		s.start[j], s.end[j] = math.Log(state.Start)+bias*state.Bias.Start, bias*state.Bias.End
		if p.hasEnd() {
			s.end[j] += math.Log(state.End)
		}
		for _, e := range state.From {
			s.transition[e.State][j] = math.Log(e.P) + bias*e.Bias
		}
		for t := range obs {
			if order, index := p.findEmissionEntry(obs, t); order >= 0 {
				s.emission[t][j] = math.Log(state.Emit[order][index]) + bias*state.Bias.Symbol
				if order == p.Order && state.KmerBias != nil {
					s.emission[t][j] += bias * state.KmerBias[index]
				}
			}
		}
	}
	return s
}

// findEmissionEntry returns which entry of [State.Emit] emits obs[t]. For an unknown symbol the order is -1.
func (p Params) findEmissionEntry(obs []byte, t int) (order, index int) {
	first := t + 1
	for first > max(t-p.Order, 0) && obs[first-1] != Unknown {
		first--
	}
	for _, x := range obs[first : t+1] {
		index = index*p.countSymbols() + int(x)
	}
	return t - first, index
}

// getDecoderScores returns the scores that the decoders use: with the biases, and made
// symmetric and separable if the model declares that.
func getDecoderScores(m *Model, obs []byte) scores {
	s := getModelScores(m, obs, 1)
	if m.params.Symmetric {
		s = getSymmetricScores(m, obs)
	}
	if m.params.Separable {
		ProjectSeparable(s.transition)
	}
	return s
}

// getSymmetricScores returns the mean of the biased scores of obs and of its mirror image.
func getSymmetricScores(m *Model, obs []byte) scores {
	p := m.params
	image := make([]byte, len(obs))
	for t, x := range obs {
		if x != Unknown {
			x = byte(p.countSymbols()-1) - x
		}
		image[len(obs)-1-t] = x
	}
	// The k-mer that is centred on a symbol ends Order/2 symbols later.
	centred := func(obs []byte) scores {
		s := getModelScores(m, slices.Concat(obs, slices.Repeat([]byte{Unknown}, p.Order/2)), 1)
		s.emission = s.emission[p.Order/2:]
		return s
	}
	s, mirror := centred(obs), centred(image)
	for j := range p.States {
		s.start[j], s.end[j] = (s.start[j]+mirror.end[j])/2, (s.end[j]+mirror.start[j])/2
		for i := range p.States {
			s.transition[i][j] = (s.transition[i][j] + mirror.transition[j][i]) / 2
		}
		for t := range obs {
			s.emission[t][j] = (s.emission[t][j] + mirror.emission[len(obs)-1-t][j]) / 2
		}
	}
	return s
}

// newMatrix returns a matrix that is filled with value.
func newMatrix[T any](rows, columns int, value T) [][]T {
	m := make([][]T, rows)
	for i := range m {
		m[i] = slices.Repeat([]T{value}, columns)
	}
	return m
}

// argmax returns the first of n indices with the largest value, and that value.
func argmax(n int, value func(i int) float64) (index int, largest float64) {
	largest = logZero
	for i := range n {
		if x := value(i); x > largest {
			index, largest = i, x
		}
	}
	return index, largest
}

// logSum returns the log of the sum of n numbers that are given by their logs.
func logSum(n int, log func(i int) float64) float64 {
	_, largest := argmax(n, log)
	if largest == logZero {
		return logZero
	}
	sum := 0.0
	for i := range n {
		sum += math.Exp(log(i) - largest)
	}
	return largest + math.Log(sum)
}
