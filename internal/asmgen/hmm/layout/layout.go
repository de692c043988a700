// Package layout holds what the generators need from hmm/internal/kernel, which they
// cannot import.
package layout

import "math"

// Dimensions of the SIMD kernels.
const (
	BlockLength = 16 // positions
	LaneCount   = 8  // of Viterbi
)

// Sizes and offsets in bytes.
const (
	VectorSize = 16
	SumsSize   = 32

	BlockForward      = 0
	BlockBackward     = SumsSize
	BlockForwardPeak  = 2 * SumsSize
	BlockBackwardPeak = 3 * SumsSize
	BlockSize         = 4 * SumsSize
)

// The bits of the constants of forward-backward.
var (
	ReplayScaleBits = math.Float32bits(0x1p-59)
	BoundScaleBits  = math.Float32bits(0x1p-68)
	NormalizerBits  = uint32((116 + 3*127) << 23)
	ExponentBits    = uint32(0xff << 23)
	OneBits         = math.Float32bits(1)
)
