package train

import (
	"errors"
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// The SIMD kernel's range of costs must hold one start or switch and one block of emissions; see
// [hmm.Model.UsesSIMD]. Each gets half of the range. All values are in nats.
const (
	maxSwitchCost     = hmm.SIMDMaxCost/2 - 2*limitTolerance
	maxEmissionSpread = hmm.SIMDMaxCost/2/hmm.SIMDBlockLength - 1.01*limitTolerance
	limitTolerance    = 0.1 // by which a limit may remain exceeded
)

// maxLimitIterations bounds the iterations of buildModel. Two or three suffice unless the limits cannot be met.
const maxLimitIterations = 32

const generalEngineAdvice = `to use the general engine, which scans many times more slowly, ` +
	`start from a copy of the model with "rounding": "fine"`

// buildModel returns the model of params, which it modifies. If the starting model uses the SIMD kernel, the few
// scores outside the kernel's range are clamped, so that the result uses it too.
func (t *trainer) buildModel(params hmm.Params) (*hmm.Model, error) {
	if !t.start.UsesSIMD() {
		return hmm.New(params)
	}
	limitStartCosts(params)
	for range maxLimitIterations {
		changedSwitches := limitSwitchCosts(params)
		changedProbabilities := limitEmissionSpread(params)
		if !changedSwitches && !changedProbabilities {
			return hmm.New(params)
		}
	}
	return nil, errors.New("the states' biases are too far apart for the SIMD kernel; " + generalEngineAdvice)
}

// scoreSelfTransition returns the biased log probability of staying in a state.
func scoreSelfTransition(params hmm.Params, state int) float64 {
	for _, edge := range params.States[state].From {
		if edge.State == state {
			return portable.Log(edge.P) + edge.Bias
		}
	}
	return math.Inf(-1)
}

// limitStartCosts raises the start scores that are more than maxSwitchCost below the highest.
func limitStartCosts(params hmm.Params) {
	scores := make([]float64, len(params.States))
	for j, state := range params.States {
		scores[j] = portable.Log(state.Start) + state.Bias.Start
	}
	lowerBound := slices.Max(scores) - maxSwitchCost
	for j, score := range scores {
		params.States[j].Bias.Start += max(lowerBound-score, 0)
	}
}

// limitSwitchCosts clamps each switch score between that of the self-transition and maxSwitchCost below it, and
// reports whether it changed any. A separable model's projection spreads a change over other switches, so the
// caller must then repeat the call.
func limitSwitchCosts(params hmm.Params) (changed bool) {
	for from, scores := range computeSwitchScores(params) {
		selfScore := scoreSelfTransition(params, from)
		for to, score := range scores {
			upperBound := selfScore - 2*limitTolerance
			if params.Symmetric { // The decoders take the mean of both directions.
				upperBound = min(upperBound, scoreSelfTransition(params, to)-2*limitTolerance)
			}
			change := min(max(score, selfScore-maxSwitchCost), upperBound) - score
			if from != to && math.Abs(change) > limitTolerance {
				params.States[to].From[from].Bias += change
				changed = true
			}
		}
	}
	return changed
}

// limitEmissionSpread raises each emission score that is more than maxEmissionSpread below the highest score of the
// same k-mer. At the full order it raises the k-mer's bias. Lower orders have no biases, so there it raises the
// probability, which lowers the others of that context; it reports whether it did, and the caller must then repeat
// the call.
func limitEmissionSpread(params hmm.Params) (changedProbabilities bool) {
	offsets := make([]float64, len(params.States))
	for j, state := range params.States {
		offsets[j] = scoreSelfTransition(params, j) + state.Bias.Symbol
	}
	scores := make([]float64, len(params.States))
	for order := range params.Order + 1 {
		for kmer := range params.States[0].Emit[order] {
			for j := range params.States {
				state := &params.States[j]
				scores[j] = offsets[j] + portable.Log(state.Emit[order][kmer])
				if order == params.Order && state.KmerBias != nil {
					scores[j] += state.KmerBias[kmer]
				}
			}
			lowerBound := slices.Max(scores) - maxEmissionSpread
			for j, score := range scores {
				state := &params.States[j]
				switch {
				case score >= lowerBound-limitTolerance:
				case order == params.Order:
					ensureKmerBiases(state)[kmer] += lowerBound - score
				default:
					scaleProbability(state.Emit[order][kmer&^3:][:4], kmer&3, portable.Exp(lowerBound-score))
					changedProbabilities = true
				}
			}
		}
	}
	return changedProbabilities
}

// scaleProbability multiplies distribution[index] by factor and renormalises the distribution.
func scaleProbability(distribution []float64, index int, factor float64) {
	sum := 1 + float64(distribution[index]*(factor-1))
	distribution[index] *= factor
	for i := range distribution {
		distribution[i] /= sum
	}
}
