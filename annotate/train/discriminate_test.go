package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/hmm"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const baseF1, step = 0.7, 1e-5
	tr := must(newTrainer(must(annotate.Model("mammal")), Options{}))
	source := newTwoStateModel(newEmissions(0.55, 0.4), newEmissions(0.62, 0.6), 0.003, 0.003)
	bases, _ := source.Sample(rand.New(rand.NewPCG(1, 1)), 1500)
	labels := []segment{newSegment(400, 900, island), newSegment(900, 1000, unlabelled)}
	examples := []chunk{{bases: bases, labels: labels}}

	for _, separable := range []bool{false, true} {
		params := tr.applyOffset(tr.start, offset{edgeCost: -8}) // Many paths then have significant weight.
		params.Separable = separable
		model := must(hmm.New(params))
		assertDerivative := func(name string, analytic float64, selectValue func([]hmm.State) *float64) {
			var losses [2]float64
			for i, change := range []float64{-step, step} {
				changed := model.Params()
				*selectValue(changed.States) += change
				losses[i] = must(tr.computeGradient(t.Context(), must(hmm.New(changed)), examples, baseF1)).total
			}
			assertNear(t, name, analytic, (losses[0]-losses[1])/(2*step), 1e-6+1e-3*math.Abs(analytic))
		}

		gradient := must(tr.computeGradient(t.Context(), model, examples, baseF1)).counts
		j := findIslandState(params)
		byKmer := gradient.Emissions(j)
		kmer := slices.Index(byKmer, slices.Max(byKmer))
		assertBetween(t, "the largest derivative", byKmer[kmer], 1e-4, math.Inf(1))
		assertDerivative("the derivative for a k-mer", byKmer[kmer],
			func(states []hmm.State) *float64 { return &states[j].KmerBias[kmer] })
		assertDerivative("the derivative for a switch",
			collectTransitionCounts(gradient, model.NumStates(), separable)[j][1],
			func(states []hmm.State) *float64 { return &states[j].From[1].Bias })
	}
}
