// Package kernel holds the innermost loops of package hmm, and selects their implementations
// for the CPU. The portable Go implementation of each kernel is its specification, and every
// other implementation gives the same bits.
//
// To support another CPU, add a file like avx2_amd64.go or neon_arm64.go, whose selectForCPU
// replaces the portable kernels for which it has assembly.
package kernel

// A Set has one implementation of each kernel.
type Set struct {
	// Validation and k-mer indices; see kmers.go.
	IsValid      func(obs []byte, symbolCount int) bool
	ComputeKmers func(dst []uint16, obs []byte, order, symbolCount int)

	// Viterbi with 16-bit costs; see viterbi.go.
	dense, separable viterbiKernels
	// MinPlus runs Viterbi with 64-bit costs over emissionIDs, for a dense matrix of panels.
	// It uses the capacity of its slices up to a multiple of PanelWidth. It is nil on a CPU
	// where the caller's loop over the edges is as fast.
	MinPlus func(entering, leaving []int64, backPointers []uint16, matrix, emissions []int64, emissionIDs []int32)

	// Forward-backward in float32; see posterior.go.
	SumBlocks        func(f *SIMDFactors, l *SumLanes, n int, kmers []uint16, blocks []Block)
	CountBounded     func(blocks []Block, weights *Sums) int
	ReplayPosteriors func(f *SIMDFactors, dst *BlockPosteriors, forward, backward *Sums, kmers *BlockKmers)

	// Forward-backward in float64; see matrix.go.
	Multiply     func(s *Sweep, matrix, emissions []float64, emissionIDs []int32, t, step, n int) int
	MultiplyBoth func(
		forward, backward *Sweep, matrices *[2][]float64, emissions []float64, emissionIDs []int32, done int,
	) int
	AddRows           func(table []float64, emissionIDs []int32, rows []float64, n, width int)
	WeightedSum       func(dst *Panel, weights []float64, weightStride int, rows []float64, rowStride, n int)
	NormalizeProducts func(dst, a, b []float64, width int) bool
}

var portable = Set{
	IsValid:           isValid,
	ComputeKmers:      ComputeKmers[uint16],
	dense:             viterbiKernels{advanceDense, replayDense},
	separable:         viterbiKernels{advanceSeparable, replaySeparable},
	SumBlocks:         sumBlocks,
	CountBounded:      countBounded,
	ReplayPosteriors:  replayPosteriors,
	Multiply:          positionStep(stepPosition).multiply,
	MultiplyBoth:      positionStep(stepPosition).multiplyBoth,
	AddRows:           addRows,
	WeightedSum:       weightedSum,
	NormalizeProducts: normalizeProducts,
}

// Best is the fastest set that this CPU supports.
var Best = selectForCPU(portable)
