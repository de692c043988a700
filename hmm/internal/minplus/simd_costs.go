package minplus

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
)

// UsesSIMD reports whether the SIMD engine decodes the model.
func (c *Costs) UsesSIMD() bool { return c.simd != nil }

// UsesSeparableKernel reports whether the SIMD engine uses the separable kernels.
func (c *Costs) UsesSeparableKernel() bool { return c.isSeparable }

// fitsSIMD reports whether the model meets the requirements of [kernel.NewDenseCosts].
func (c *Costs) fitsSIMD() bool {
	if c.stateCount > kernel.MaxStates || !c.contexts.HasNarrowKmers() || !c.isFinite() {
		return false
	}
	for state := range c.stateCount {
		if c.edge[state*c.stateCount+state] != 0 {
			return false
		}
	}
	return max(slices.Max(c.start), slices.Max(c.edge))+blockLength*slices.Max(c.emit) <= math.MaxUint16
}

// prepareSIMD sets c.simd. leave and enter are the terms of separable switch costs, or nil.
func (c *Costs) prepareSIMD(leave, enter []int64) {
	switchCosts := c.chargeLeavingOnEntry(leave, enter)
	emissions := make([]kernel.Vector, len(c.contexts.EmissionIDByKmer))
	for kmer, id := range c.contexts.EmissionIDByKmer {
		emissions[kmer] = kernel.NewVector(c.emissions(id))
	}
	if switchCosts != nil {
		c.simd, c.isSeparable = kernel.NewSeparableCosts(switchCosts, emissions), true
		c.leaderBounds = c.computeLeaderBounds()
		return
	}
	var into []kernel.Vector
	for costs := range slices.Chunk(c.edge, c.stateCount) {
		into = append(into, kernel.NewVector(costs))
	}
	c.simd = kernel.NewDenseCosts(into, emissions)
}

// chargeLeavingOnEntry reparametrises c so that a path pays leave[j] when it enters state j, and
// is refunded if it ends there. All paths change in cost by one constant, ties break as before,
// and the cost of a switch depends only on its destination. It then doubles all costs, since the
// separable kernels need even ones, and returns the switch costs.
//
// If the result would not meet the requirements of [kernel.NewSeparableCosts], it leaves c
// unchanged and returns nil.
func (c *Costs) chargeLeavingOnEntry(leave, enter []int64) (switchCosts []int64) {
	if leave == nil || len(c.contexts.EmissionIDByKmer) > kernel.MaxSeparableKmers {
		return nil
	}
	start := slices.Clone(c.start)
	for state, cost := range leave {
		start[state] += cost
		switchCosts = append(switchCosts, cost+enter[state])
	}
	normalize(start)
	maxCost := max(slices.Max(start), slices.Max(switchCosts)) + slices.Max(c.emit)
	if slices.Min(switchCosts) < 0 || 2*maxCost > math.MaxUint16 {
		return nil
	}

	c.start = start
	for to, cost := range switchCosts {
		if c.end[to] != impossible {
			c.end[to] -= leave[to]
		}
		for from := range c.stateCount {
			if from != to {
				c.edge[to*c.stateCount+from] = cost
			}
		}
	}
	normalize(c.end)
	for _, costs := range [][]int64{c.start, c.end, c.edge, c.emit, switchCosts} {
		for i, cost := range costs {
			costs[i] = min(2*cost, impossible)
		}
	}
	return switchCosts
}
