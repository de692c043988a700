//go:build amd64 && !noasm

package kernel

import (
	"math"

	"golang.org/x/sys/cpu"
)

func selectForCPU(s Set) Set {
	if !cpu.X86.HasAVX2 {
		return s
	}
	s.IsValid = func(obs []byte, symbolCount int) bool {
		if len(obs) < 32 {
			return isValid(obs, symbolCount)
		}
		return validAVX2(&obs[0], len(obs), symbolCount)
	}
	s.ComputeKmers = func(dst []uint16, obs []byte, order, symbolCount int) {
		if len(dst) < 32 || symbolCount+1 > math.MaxInt8 {
			ComputeKmers(dst, obs, order, symbolCount)
			return
		}
		kmersAVX2(&dst[0], &obs[0], len(dst), order, symbolCount)
	}
	s.dense.advance = func(c *SIMDCosts, l *Lanes, n int, kmers []uint16, results BlockResults) {
		advanceDenseAVX2(&c.transitions[0], &c.emissions[0], &l.Costs, &l.Block, n,
			&kmers[0], &results.Checkpoints[0], &results.Switches[0])
	}
	s.dense.replay = func(c *SIMDCosts, trace *BlockTrace, entering *Vector, kmers *BlockKmers) {
		replayDenseAVX2(&c.transitions[0], &c.emissions[0], entering, kmers, &trace.Leaving, &trace.Switches)
	}
	s.separable.advance = func(c *SIMDCosts, l *Lanes, n int, kmers []uint16, results BlockResults) {
		advanceSeparableAVX2(&c.transitions[0], &c.emissions[0], &l.Costs, &l.Block, n,
			&kmers[0], &results.Checkpoints[0], &results.Switches[0])
	}
	s.separable.replay = func(c *SIMDCosts, trace *BlockTrace, entering *Vector, kmers *BlockKmers) {
		replaySeparableAVX2(&c.transitions[0], &c.emissions[0], entering, kmers, &trace.Leaving, &trace.Switches)
	}
	s.MinPlus = func(entering, leaving []int64, backPointers []uint16, matrix, emissions []int64, emissionIDs []int32) {
		minPlusAVX2(&entering[0], &leaving[0], &backPointers[0], &matrix[0], &emissions[0], &emissionIDs[0],
			len(emissionIDs), len(entering))
	}
	s.SumBlocks = func(f *SIMDFactors, l *SumLanes, n int, kmers []uint16, blocks []Block) {
		sumBlocksAVX2(f.sumDiagonals, &f.emissions[0], l, n, &kmers[0], &blocks[0])
	}
	s.CountBounded = func(blocks []Block, weights *Sums) int {
		return countBoundedAVX2(&blocks[0], len(blocks), weights)
	}
	s.ReplayPosteriors = func(f *SIMDFactors, dst *BlockPosteriors, forward, backward *Sums, kmers *BlockKmers) {
		posteriorsAVX2(f.sumDiagonals, &f.emissions[0], dst, forward, backward, kmers)
	}
	s.Multiply = func(s *Sweep, matrix, emissions []float64, emissionIDs []int32, t, step, n int) int {
		multiply := multiplyAVX2
		if s.Width == PanelWidth {
			multiply = multiplyPanelAVX2
		}
		return multiply(&s.GetEntering(t)[0], &s.GetLeaving(t)[0], &matrix[0], &emissions[0], &emissionIDs[t], s.Width,
			step, n, minMagnitude, maxMagnitude)
	}
	s.MultiplyBoth = func(
		forward, backward *Sweep, matrices *[2][]float64, emissions []float64, emissionIDs []int32, done int,
	) int {
		t := len(emissionIDs) - 1 - done
		sweeps := [2]sweepAVX2{
			{&forward.GetEntering(done)[0], &forward.GetLeaving(done)[0], &matrices[0][0], &emissionIDs[done]},
			{&backward.GetEntering(t)[0], &backward.GetLeaving(t)[0], &matrices[1][0], &emissionIDs[t]},
		}
		return done + multiplyBothAVX2(&sweeps, &emissions[0], len(emissionIDs)-done, minMagnitude, maxMagnitude)
	}
	s.AddRows = func(table []float64, emissionIDs []int32, rows []float64, n, width int) {
		if n%4 != 0 {
			addRows(table, emissionIDs, rows, n, width)
			return
		}
		addRowsAVX2(&table[0], &emissionIDs[0], &rows[0], n, width, len(emissionIDs))
	}
	s.WeightedSum = func(dst *Panel, weights []float64, weightStride int, rows []float64, rowStride, n int) {
		weightedSumAVX2(dst, &weights[0], weightStride, &rows[0], rowStride, n)
	}
	s.NormalizeProducts = func(dst, a, b []float64, width int) bool {
		return normalizeProductsAVX2(&dst[0], &a[0], &b[0], width, len(dst)/width)
	}
	return s
}

//go:noescape
func validAVX2(obs *byte, n, symbolCount int) bool

//go:noescape
func kmersAVX2(dst *uint16, obs *byte, n, order, symbolCount int)

//go:noescape
func advanceDenseAVX2(transitions, emissions *Vector, costs *[LaneCount]Vector, blocks *[LaneCount]int, n int,
	kmers *uint16, checkpoints *Vector, switches *SwitchMask)

//go:noescape
func replayDenseAVX2(transitions, emissions, entering *Vector, kmers *BlockKmers,
	leaving *[BlockLength]Vector, switches *[BlockLength]SwitchMask)

//go:noescape
func advanceSeparableAVX2(transitions, emissions *Vector, costs *[LaneCount]Vector, blocks *[LaneCount]int, n int,
	kmers *uint16, checkpoints *Vector, switches *SwitchMask)

//go:noescape
func replaySeparableAVX2(transitions, emissions, entering *Vector, kmers *BlockKmers,
	leaving *[BlockLength]Vector, switches *[BlockLength]SwitchMask)

//go:noescape
func minPlusAVX2(entering, leaving *int64, backPointers *uint16, matrix, emissions *int64, emissionIDs *int32,
	length, n int)

//go:noescape
func sumBlocksAVX2(diagonals *sumDiagonals, emissions *Sums, lanes *SumLanes, n int, kmers *uint16, blocks *Block)

//go:noescape
func countBoundedAVX2(blocks *Block, n int, weights *Sums) int

//go:noescape
func posteriorsAVX2(diagonals *sumDiagonals, emissions *Sums, dst *BlockPosteriors, forward, backward *Sums,
	kmers *BlockKmers)

//go:noescape
func multiplyAVX2(entering, leaving, matrix, emissions *float64, emissionID *int32, width, step, n int,
	minMagnitude, maxMagnitude float64) int

// multiplyPanelAVX2 is multiplyAVX2 for a width of one panel, kept in registers.
//
//go:noescape
func multiplyPanelAVX2(entering, leaving, matrix, emissions *float64, emissionID *int32, width, step, n int,
	minMagnitude, maxMagnitude float64) int

// A sweepAVX2 holds the addresses of a sweep's current position, and its matrix.
type sweepAVX2 struct {
	entering, leaving, matrix *float64
	emissionID                *int32
}

//go:noescape
func multiplyBothAVX2(sweeps *[2]sweepAVX2, emissions *float64, n int, minMagnitude, maxMagnitude float64) int

//go:noescape
func addRowsAVX2(table *float64, emissionIDs *int32, rows *float64, n, width, length int)

//go:noescape
func weightedSumAVX2(dst *Panel, weights *float64, weightStride int, rows *float64, rowStride, n int)

//go:noescape
func normalizeProductsAVX2(dst, a, b *float64, width, n int) bool
