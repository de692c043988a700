package main

import (
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// A seedState is the initial estimate of one state, from which training starts.
type seedState struct {
	name       string
	gc, obsExp float64
	abundance  float64 // relative to the other states; it sets the probabilities of starting and of entering
	meanLength float64
}

// modelOrder is the highest order that is even, as a symmetric model requires, and that the SIMD kernel supports.
const modelOrder = 4

// buildSeedParams returns the starting model with the given states. The state named "island" has that label, and the
// others are background.
func buildSeedParams(seed []seedState) hmm.Params {
	params := hmm.Params{
		Alphabet: "ACGT", Order: modelOrder, Coarse: true, Symmetric: true, Separable: true,
		Report: []string{bed.Island}, States: make([]hmm.State, len(seed)),
	}
	totalAbundance := 0.0
	for _, initial := range seed {
		totalAbundance += initial.abundance
	}
	for from, initial := range seed {
		state := &params.States[from]
		state.Name, state.Label, state.Start = initial.name, annotate.Background, initial.abundance/totalAbundance
		if state.Name == bed.Island {
			state.Label = bed.Island
		}
		state.Emit = make([][]float64, modelOrder+1)
		state.Emit[modelOrder] = slices.Repeat(initial.computeEmissions(), 1<<(2*(modelOrder-1)))

		transitions := make([]float64, len(seed))
		transitions[from] = 1
		for to, target := range seed {
			if to != from {
				transitions[to] = target.abundance / totalAbundance / initial.meanLength
				transitions[from] -= transitions[to]
			}
		}
		for to, probability := range transitions {
			params.States[to].From = append(params.States[to].From, hmm.Edge{State: from, P: probability})
		}
	}
	return params
}

// computeEmissions returns an emission table of order 1 with the state's G+C fraction and CpG obs/exp.
func (s seedState) computeEmissions() []float64 {
	at, cg := (1-s.gc)/2, s.gc/2
	// G is less probable after C by deficit, and more probable after A and T by excess, which restores its frequency.
	deficit := float64(cg * (1 - s.obsExp))
	excess := deficit * cg / (2 * at)
	afterAOrT := []float64{at - excess/2, cg, cg + excess, at - excess/2}
	afterC := []float64{at + deficit/2, cg, cg - deficit, at + deficit/2}
	afterG := []float64{at, cg, cg, at}
	return slices.Concat(afterAOrT, afterC, afterG, afterAOrT)
}
