package train

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm"
)

// A biasOptimizer learns additions to the biases of a model by Adam (Kingma and Ba 2015), under a Gaussian prior.
//
// The addition for a k-mer is a sum of one weight for each of its suffixes, so that a rare k-mer shares the weights
// of its frequent suffixes. It is centred to a mean of zero over the state's own k-mer distribution, and only island
// states have a separate weight for every base. The many k-mer weights therefore cannot add up to an offset that
// removes a state from all paths, and the background keeps its scores on DNA that no hard example resembles.
type biasOptimizer struct {
	initial              *hmm.Model
	separable            bool
	states               []stateWeights
	stepIndex, stepCount int
	// These are Adam's bias corrections for the two moments. Both approach 1.
	meanCorrection, squareCorrection float64
}

type stateWeights struct {
	kmerFrequencies []float64
	perBase         weight
	suffixes        [][]weight // indexed by length-1, then by k-mer
	edges           []weight   // parallel to hmm.State.From
}

// A weight is one learnt parameter. With a priorStdDev of zero it adds nothing to the model.
type weight struct {
	value        float64 // in units of priorStdDev
	priorStdDev  float64 // in nats
	mean, square float64 // moving averages of the gradient and of its square
}

func (w weight) toNats() float64 { return float64(w.value * w.priorStdDev) }

// newBiasOptimizer returns an optimizer whose learning rate falls linearly to zero over stepCount steps. Only island
// and background states, and the switches among them, are changed.
func newBiasOptimizer(model *hmm.Model, classes classMap, stepCount int) *biasOptimizer {
	params := model.Params()
	o := &biasOptimizer{initial: model, separable: params.Separable, stepCount: stepCount}
	for j, state := range params.States {
		weights := stateWeights{
			kmerFrequencies: computeKmerFrequencies(state.Emit[params.Order]),
			edges:           make([]weight, len(state.From)),
		}
		if classes.ofState[j] == island {
			weights.perBase.priorStdDev = perBaseStdDev
		}
		if classes.ofState[j] <= island {
			for k, stdDev := range kmerStdDevs[:min(params.Order+1, len(kmerStdDevs))] {
				weights.suffixes = append(weights.suffixes, slices.Repeat([]weight{{priorStdDev: stdDev}}, 4<<(2*k)))
			}
		}
		for k, edge := range state.From {
			if edge.State != j && max(classes.ofState[j], classes.ofState[edge.State]) <= island {
				weights.edges[k].priorStdDev = switchStdDev
			}
		}
		o.states = append(o.states, weights)
	}
	return o
}

// applyGradient takes one step. The gradient is that of a mini-batch, and scale converts it to the whole data set.
func (o *biasOptimizer) applyGradient(gradient *hmm.Counts, scale float64) {
	rate := learningRate * (1 - float64(o.stepIndex)/float64(o.stepCount))
	o.stepIndex++
	updateMovingAverage(&o.meanCorrection, 1, meanDecay)
	updateMovingAverage(&o.squareCorrection, 1, squareDecay)
	updateWeight := func(w *weight, derivative float64) {
		withPrior := float64(scale*derivative*w.priorStdDev) - w.value
		updateMovingAverage(&w.mean, withPrior, meanDecay)
		updateMovingAverage(&w.square, float64(withPrior*withPrior), squareDecay)
		// Adam's epsilon is 1, the curvature of the prior, so that a small gradient gives a small step.
		w.value += rate * w.mean / o.meanCorrection / (math.Sqrt(w.square/o.squareCorrection) + 1)
	}
	transitions := collectTransitionCounts(gradient, len(o.states), o.separable)
	for j := range o.states {
		weights := &o.states[j]
		byKmer, total := gradient.Emissions(j), 0.0
		for _, derivative := range byKmer {
			total += derivative
		}
		updateWeight(&weights.perBase, total)
		for kmer := range byKmer { // This accounts for the centring in computeParams.
			byKmer[kmer] -= float64(total * weights.kmerFrequencies[kmer])
		}
		for _, suffixWeights := range slices.Backward(weights.suffixes) {
			for len(byKmer) > len(suffixWeights) {
				byKmer = sumOverFirstBase(byKmer)
			}
			for kmer := range suffixWeights {
				updateWeight(&suffixWeights[kmer], byKmer[kmer])
			}
		}
		for k, derivative := range transitions[j] {
			updateWeight(&weights.edges[k], derivative)
		}
	}
}

// updateMovingAverage adds a value to an exponential moving average.
func updateMovingAverage(average *float64, value, decay float64) {
	*average += float64((1 - decay) * (value - *average))
}

// computeParams returns the parameters of the initial model with the current weights added to its biases.
func (o *biasOptimizer) computeParams() hmm.Params {
	params := o.initial.Params()
	for j, weights := range o.states {
		state := &params.States[j]
		state.Bias.Symbol += weights.perBase.toNats()
		for k, w := range weights.edges {
			state.From[k].Bias += w.toNats()
		}
		if weights.suffixes == nil {
			continue
		}
		additions, mean := make([]float64, len(weights.kmerFrequencies)), 0.0
		for kmer := range additions {
			for _, suffixWeights := range weights.suffixes {
				additions[kmer] += suffixWeights[kmer&(len(suffixWeights)-1)].toNats()
			}
			mean += float64(additions[kmer] * weights.kmerFrequencies[kmer])
		}
		biases := ensureKmerBiases(state)
		for kmer, addition := range additions {
			biases[kmer] += addition - mean
		}
	}
	return params
}
