package train

import (
	"math"
	"slices"
	"strconv"

	"github.com/cpgscan/cpgscan/hmm"
)

// RoundModel returns the model of params, a model of DNA without end probabilities, after rounding params in place for
// a model file: probabilities to four significant digits, and biases to five decimal places.
func RoundModel(params hmm.Params) (*hmm.Model, error) {
	var starts []*float64
	transitions := make([][]*float64, len(params.States)) // indexed by the state that they leave
	for j := range params.States {
		state := &params.States[j]
		starts = append(starts, &state.Start)
		roundBias(&state.Bias.Start)
		roundBias(&state.Bias.Symbol)
		for kmer := range state.KmerBias {
			roundBias(&state.KmerBias[kmer])
		}
		for k := range state.From {
			edge := &state.From[k]
			roundBias(&edge.Bias)
			transitions[edge.State] = append(transitions[edge.State], &edge.P)
		}
		for _, table := range state.Emit {
			for row := range slices.Chunk(table, 4) {
				roundDistribution([]*float64{&row[0], &row[1], &row[2], &row[3]})
			}
		}
	}
	for _, distribution := range append(transitions, starts) {
		roundDistribution(distribution)
	}
	return hmm.New(params)
}

func roundBias(bias *float64) {
	*bias = math.Round(*bias*1e5)/1e5 + 0 // Adding 0 turns -0 into 0.
}

// roundDistribution rounds the probabilities, and adjusts the largest so that they sum to one.
func roundDistribution(probabilities []*float64) {
	largest, sum := probabilities[0], 0.0
	for _, p := range probabilities {
		*p = roundToDigits(*p, 4)
		sum += *p
		if *p > *largest {
			largest = p
		}
	}
	*largest = roundToDigits(*largest+1-sum, 8)
}

func roundToDigits(value float64, significantDigits int) float64 {
	text := strconv.FormatFloat(value, 'g', significantDigits, 64)
	value, _ = strconv.ParseFloat(text, 64) // The output of FormatFloat always parses.
	return value
}
