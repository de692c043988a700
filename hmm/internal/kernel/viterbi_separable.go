package kernel

// If the cost of a switch depends only on its destination, the state with the minimum cost is
// the source of every switch. A transition then subtracts that minimum from each cost, and
// clamps the result to the state's switch cost.

func advanceSeparable(c *SIMDCosts, l *Lanes, n int, kmers []uint16, results BlockResults) {
	l.runActive(func(costs *Vector, firstBlock int) {
		for block := firstBlock; block < firstBlock+n; block++ {
			results.Checkpoints[block] = *costs
			results.Switches[block] = c.runSeparable(costs, kmers[block*BlockLength:][:BlockLength])
		}
	})
}

func replaySeparable(c *SIMDCosts, trace *BlockTrace, entering *Vector, kmers *BlockKmers) {
	costs := *entering
	for t, kmer := range kmers {
		for state, emission := range &c.emissions[kmer] {
			trace.Leaving[t][state] = uint16(min(uint32(costs[state])+uint32(emission), unreachable))
		}
		trace.Switches[t] = c.runSeparable(&costs, kmers[t:t+1])
	}
}

// runSeparable advances costs over kmers and returns the union of the switch masks. It is
// unrolled to keep the costs in registers.
func (c *SIMDCosts) runSeparable(costs *Vector, kmers []uint16) (switches SwitchMask) {
	limits := &c.transitions[0]
	clamp := func(cost uint32, state int) uint32 {
		if cost >= uint32(limits[state]) {
			cost, switches = uint32(limits[state]), switches|3<<(2*state)
		}
		return cost
	}
	c0, c1, c2, c3 := uint32(costs[0]), uint32(costs[1]), uint32(costs[2]), uint32(costs[3])
	c4, c5, c6, c7 := uint32(costs[4]), uint32(costs[5]), uint32(costs[6]), uint32(costs[7])
	for _, kmer := range kmers {
		e := &c.emissions[kmer]
		c0, c1, c2, c3 = c0+uint32(e[0]), c1+uint32(e[1]), c2+uint32(e[2]), c3+uint32(e[3])
		c4, c5, c6, c7 = c4+uint32(e[4]), c5+uint32(e[5]), c6+uint32(e[6]), c7+uint32(e[7])
		minimum := min(min(min(c0, c1), min(c2, c3)), min(min(c4, c5), min(c6, c7)))
		c0, c1, c2, c3 = clamp(c0-minimum, 0), clamp(c1-minimum, 1), clamp(c2-minimum, 2), clamp(c3-minimum, 3)
		c4, c5, c6, c7 = clamp(c4-minimum, 4), clamp(c5-minimum, 5), clamp(c6-minimum, 6), clamp(c7-minimum, 7)
	}
	*costs = Vector{uint16(c0), uint16(c1), uint16(c2), uint16(c3), uint16(c4), uint16(c5), uint16(c6), uint16(c7)}
	return switches
}
