package train

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm"
)

// A k-mer is encoded as an integer with two bits for each base, the first base in the highest bits. That integer is
// its index in the tables of [hmm.State.Emit] and in [hmm.State.KmerBias].

// computeKmerFrequencies returns the stationary k-mer distribution of the Markov chain with an emission table.
func computeKmerFrequencies(emissions []float64) []float64 {
	const iterationCount = 64 // Power iteration converges well within this for chains fitted to DNA.
	frequencies := slices.Repeat([]float64{1 / float64(len(emissions))}, len(emissions))
	for range iterationCount {
		contextFrequencies := sumOverFirstBase(frequencies)
		for kmer, probability := range emissions {
			frequencies[kmer] = float64(contextFrequencies[kmer/4] * probability)
		}
	}
	return frequencies
}

// sumOverFirstBase converts values indexed by k-mer into their sums indexed by the suffix of k-1 bases.
func sumOverFirstBase(values []float64) []float64 {
	sums := make([]float64, len(values)/4)
	for sameFirstBase := range slices.Chunk(values, len(sums)) {
		for suffix, value := range sameFirstBase {
			sums[suffix] += value
		}
	}
	return sums
}

// deriveLowerOrders sets the emission tables of the lower orders from the stationary distribution of the highest
// order. A context with frequency zero keeps its probabilities.
func deriveLowerOrders(tables [][]float64) {
	frequencies := computeKmerFrequencies(tables[len(tables)-1])
	for _, table := range slices.Backward(tables[:len(tables)-1]) {
		frequencies = sumOverFirstBase(frequencies)
		for kmer := range table {
			row := frequencies[kmer&^3:]
			contextFrequency := row[0] + row[1] + row[2] + row[3]
			if contextFrequency > 0 {
				table[kmer] = frequencies[kmer] / contextFrequency
			}
		}
	}
}

// raiseOrder converts params to an equivalent model of a higher order, whose emissions ignore the added context.
func raiseOrder(params *hmm.Params, order int) {
	for ; params.Order < order; params.Order++ {
		for j := range params.States {
			state := &params.States[j]
			state.Emit = append(state.Emit, slices.Repeat(state.Emit[params.Order], 4))
			if state.KmerBias != nil {
				state.KmerBias = slices.Repeat(state.KmerBias, 4)
			}
		}
	}
}

// ensureKmerBiases returns state.KmerBias, which it allocates if it is nil.
func ensureKmerBiases(state *hmm.State) []float64 {
	if state.KmerBias == nil {
		state.KmerBias = make([]float64, len(state.Emit[len(state.Emit)-1]))
	}
	return state.KmerBias
}
