//go:build arm64 && !noasm

package kernel

// selectForCPU needs no check: every arm64 CPU has NEON.
func selectForCPU(s Set) Set {
	s.IsValid = func(obs []byte, symbolCount int) bool {
		if len(obs) < 16 {
			return isValid(obs, symbolCount)
		}
		return validNEON(&obs[0], len(obs), symbolCount)
	}
	s.ComputeKmers = func(dst []uint16, obs []byte, order, symbolCount int) {
		if len(dst) < 16 {
			ComputeKmers(dst, obs, order, symbolCount)
			return
		}
		kmersNEON(&dst[0], &obs[0], len(dst), order, symbolCount)
	}
	s.dense.advance = func(c *SIMDCosts, l *Lanes, n int, kmers []uint16, results BlockResults) {
		advanceDenseNEON(&c.transitions[0], &c.emissions[0], &l.Costs, &l.Block, n,
			&kmers[0], &results.Checkpoints[0], &results.Switches[0])
	}
	s.dense.replay = func(c *SIMDCosts, trace *BlockTrace, entering *Vector, kmers *BlockKmers) {
		replayDenseNEON(&c.transitions[0], &c.emissions[0], entering, kmers, &trace.Leaving, &trace.Switches)
	}
	s.separable.advance = func(c *SIMDCosts, l *Lanes, n int, kmers []uint16, results BlockResults) {
		advanceSeparableNEON(&c.transitions[0], &c.emissions[0], &l.Costs, &l.Block, n,
			&kmers[0], &results.Checkpoints[0], &results.Switches[0])
	}
	s.separable.replay = func(c *SIMDCosts, trace *BlockTrace, entering *Vector, kmers *BlockKmers) {
		replaySeparableNEON(&c.transitions[0], &c.emissions[0], entering, kmers, &trace.Leaving, &trace.Switches)
	}
	s.SumBlocks = func(f *SIMDFactors, l *SumLanes, n int, kmers []uint16, blocks []Block) {
		sumBlocksNEON(f.sumDiagonals, &f.emissions[0], l, n, &kmers[0], &blocks[0])
	}
	s.CountBounded = func(blocks []Block, weights *Sums) int {
		return countBoundedNEON(&blocks[0], len(blocks), weights)
	}
	s.ReplayPosteriors = func(f *SIMDFactors, dst *BlockPosteriors, forward, backward *Sums, kmers *BlockKmers) {
		posteriorsNEON(f.sumDiagonals, &f.emissions[0], dst, forward, backward, kmers)
	}
	step := positionStep(func(s *Sweep, matrix, emissions []float64, t, next int) {
		multiplyNEON(&s.GetEntering(t)[0], &s.GetLeaving(t)[0], &s.GetEntering(next)[0], &matrix[0], &emissions[0],
			s.Width)
	})
	s.Multiply, s.MultiplyBoth = step.multiply, step.multiplyBoth
	s.WeightedSum = func(dst *Panel, weights []float64, weightStride int, rows []float64, rowStride, n int) {
		weightedSumNEON(dst, &weights[0], weightStride, &rows[0], rowStride, n)
	}
	return s
}

//go:noescape
func validNEON(obs *byte, n, symbolCount int) bool

//go:noescape
func kmersNEON(dst *uint16, obs *byte, n, order, symbolCount int)

//go:noescape
func advanceDenseNEON(transitions, emissions *Vector, costs *[LaneCount]Vector, blocks *[LaneCount]int, n int,
	kmers *uint16, checkpoints *Vector, switches *SwitchMask)

//go:noescape
func replayDenseNEON(transitions, emissions, entering *Vector, kmers *BlockKmers,
	leaving *[BlockLength]Vector, switches *[BlockLength]SwitchMask)

//go:noescape
func advanceSeparableNEON(transitions, emissions *Vector, costs *[LaneCount]Vector, blocks *[LaneCount]int, n int,
	kmers *uint16, checkpoints *Vector, switches *SwitchMask)

//go:noescape
func replaySeparableNEON(transitions, emissions, entering *Vector, kmers *BlockKmers,
	leaving *[BlockLength]Vector, switches *[BlockLength]SwitchMask)

//go:noescape
func sumBlocksNEON(diagonals *sumDiagonals, emissions *Sums, lanes *SumLanes, n int, kmers *uint16, blocks *Block)

//go:noescape
func countBoundedNEON(blocks *Block, n int, weights *Sums) int

//go:noescape
func posteriorsNEON(diagonals *sumDiagonals, emissions *Sums, dst *BlockPosteriors, forward, backward *Sums,
	kmers *BlockKmers)

//go:noescape
func multiplyNEON(entering, leaving, next, matrix, emissions *float64, width int)

//go:noescape
func weightedSumNEON(dst *Panel, weights *float64, weightStride int, rows *float64, rowStride, n int)
