package sumproduct

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// newSIMDFactors returns nil for a model that the SIMD kernels do not support.
func newSIMDFactors(w *tables.Weights) *kernel.SIMDFactors {
	if w.StateCount > kernel.MaxStates || !w.HasNarrowKmers() || !isScalable(w) {
		return nil
	}
	// The weight of each self-transition is moved into the emissions.
	getSelfWeight := func(j int) float64 { return w.Predecessors.Weights[j*w.StateCount+j] }
	var transitions [kernel.MaxStates]kernel.Sums
	var rowSums, columnSums [kernel.MaxStates]float32
	maxTransitionCost, maxEmissionCost := 0.0, 0.0
	for e, i := range w.Predecessors.Neighbours {
		j, weight := e/w.StateCount, w.Predecessors.Weights[e]-getSelfWeight(int(i))
		maxTransitionCost = max(maxTransitionCost, -weight)
		transitions[i][j] = float32(portable.Exp(weight))
		rowSums[i] += transitions[i][j]
		columnSums[j] += transitions[i][j]
	}
	byEmissionID, weights := make([]kernel.Sums, w.EmissionCount), make([]float64, w.StateCount)
	for emissionID := range byEmissionID {
		for j, weight := range w.Emissions(int32(emissionID)) {
			weights[j] = weight + getSelfWeight(j)
		}
		best := slices.Max(weights)
		for j, weight := range weights {
			maxEmissionCost = max(maxEmissionCost, best-weight)
			byEmissionID[emissionID][j] = float32(portable.Exp(weight - best))
		}
	}
	if max(slices.Max(rowSums[:]), slices.Max(columnSums[:])) > kernel.MaxTransitionSum ||
		maxTransitionCost > kernel.MaxTransitionCost ||
		!(maxTransitionCost+blockLength*maxEmissionCost <= kernel.MaxBlockCost) {
		return nil
	}
	byKmer := make([]kernel.Sums, len(w.EmissionIDByKmer))
	for kmer, emissionID := range w.EmissionIDByKmer {
		byKmer[kmer] = byEmissionID[emissionID]
	}
	return kernel.NewSIMDFactors(&transitions, byKmer)
}
