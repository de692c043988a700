package hmm

import (
	"math"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/minplus"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Limits of the SIMD kernel for Viterbi decoding; see [Model.UsesSIMD].
const (
	// SIMDMaxStates is the largest number of states.
	SIMDMaxStates = kernel.MaxStates
	// SIMDBlockLength is the number of symbols whose costs accumulate between normalisations.
	SIMDBlockLength = kernel.BlockLength
	// SIMDMaxCost is the largest cost that the kernel represents, in nats: just under 128.
	SIMDMaxCost = float64(math.MaxUint16) / minplus.CoarseUnitsPerNat
)

// SIMDMaxOrder returns the highest order that the SIMD kernel supports for an alphabet of
// symbolCount letters. It is 5 for DNA.
func SIMDMaxOrder(symbolCount int) int {
	order := 0
	for order < MaxOrder && tables.Pow(symbolCount+1, order+2) <= tables.MaxNarrowKmers {
		order++
	}
	return order
}

// UsesSIMD reports whether Viterbi decoding uses the SIMD kernel, which is many times
// faster than the general engine and gives the same path. It does so if:
//
//   - the model is [Params.Coarse], and within [SIMDMaxStates] and [SIMDMaxOrder];
//   - no start, transition or emission probability is zero;
//   - the self-transition has the highest score of each state's transitions;
//   - the largest cost of a start or a switch, plus [SIMDBlockLength] times the largest
//     difference between two states' costs for one symbol, is at most [SIMDMaxCost].
func (m *Model) UsesSIMD() bool { return m.byState().Costs.UsesSIMD() }

// UsesSeparableKernel reports whether Viterbi decoding uses the SIMD kernel for
// [Params.Separable] models, which is faster than the dense one and gives the same path. It does
// so if [Model.UsesSIMD] is true and, with a(i) + b(j) the cost of a switch relative to staying,
// every a(j) + b(j) is at least zero. Those sums and the start costs plus a(j), each with the largest
// difference between two states' costs for one symbol, must also be within half of [SIMDMaxCost].
// The last limit is on k-mers, and never applies to DNA: (letters + 1)^(order + 1) is at most 32,768.
func (m *Model) UsesSeparableKernel() bool { return m.byState().Costs.UsesSeparableKernel() }
