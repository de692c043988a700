package kernel

import (
	"math"
	"slices"
	"sync"
)

// Dimensions of the SIMD kernels.
const (
	// MaxStates is the number of states in a vector.
	MaxStates = 8
	// BlockLength is the number of positions between two checkpoints.
	BlockLength = 16
	// LaneCount is the number of series of blocks that are interleaved to hide instruction latency.
	LaneCount = 8
	// MaxSeparableKmers lets the separable kernels double a k-mer index in 16 bits.
	MaxSeparableKmers = 1 << 15
)

// Impossible is the 64-bit cost of probability zero. The sum of three fits an int64.
const Impossible = 1 << 61

// BlockKmers holds the k-mer index of each position of a block.
type BlockKmers [BlockLength]uint16

// A Vector holds a 16-bit cost for each state. It is normalised if its minimum is zero.
type Vector [MaxStates]uint16

// unreachable is the cost of the states that a model lacks.
const unreachable = math.MaxUint16

// NewVector returns the vector of costs, each of which must fit 16 bits.
func NewVector(costs []int64) Vector {
	v := Vector{unreachable, unreachable, unreachable, unreachable, unreachable, unreachable, unreachable, unreachable}
	for state, cost := range costs {
		v[state] = uint16(cost)
	}
	return v
}

// SIMDCosts holds a model for the SIMD kernels of Viterbi. Self-transitions cost zero.
type SIMDCosts struct {
	kernels    *viterbiKernels
	stateCount int
	into       [MaxStates]Vector // into[j][i] is the cost from state i to state j.
	// transitions holds the diagonals of into for the dense kernels. For the separable
	// kernels, transitions[0][j] is the cost of any switch into state j.
	transitions [MaxStates]Vector
	emissions   []Vector // by k-mer
	packed      func() *packedCosts
}

// viterbiKernels implement [SIMDCosts.Advance] and [SIMDCosts.Replay] for one form of costs.
type viterbiKernels struct {
	advance func(c *SIMDCosts, l *Lanes, n int, kmers []uint16, results BlockResults)
	replay  func(c *SIMDCosts, trace *BlockTrace, entering *Vector, kmers *BlockKmers)
}

// NewDenseCosts takes the transition costs into each state and the emission costs of each k-mer.
//
// The dense kernels normalise once in a block. No state is then further behind the best than the
// largest start or switch cost, and a block adds at most BlockLength emission costs. The caller
// ensures that this sum fits 16 bits, so that only losing candidates can saturate.
func NewDenseCosts(into, emissions []Vector) *SIMDCosts {
	c := &SIMDCosts{kernels: &Best.dense, stateCount: len(into), emissions: emissions}
	for j := copy(c.into[:], into); j < MaxStates; j++ {
		c.into[j] = NewVector(nil)
	}
	c.transitions = toDiagonals[Vector](func(i, j int) uint16 { return c.into[j][i] })
	c.packed = sync.OnceValue(func() *packedCosts { return newPackedCosts(c) })
	return c
}

// NewSeparableCosts takes the cost of a switch into each state, which is the same from every
// other state, and the emission costs of each k-mer.
//
// The separable kernels normalise at every position. The caller ensures that all costs are even,
// that the largest start or switch cost plus the largest emission cost fits 16 bits, and that
// there are at most MaxSeparableKmers k-mers.
func NewSeparableCosts(switchCosts []int64, emissions []Vector) *SIMDCosts {
	c := &SIMDCosts{kernels: &Best.separable, stateCount: len(switchCosts), emissions: emissions}
	c.transitions[0] = NewVector(switchCosts)
	for j, cost := range switchCosts {
		c.into[j] = NewVector(slices.Repeat([]int64{cost}, c.stateCount))
		c.into[j][j] = 0
	}
	return c
}

// toDiagonals permutes a matrix so that few shuffles align all transitions: element
// j of diagonal r is the transition from state j^(r&3) to state j^(r&4).
func toDiagonals[V ~[MaxStates]T, T any](transition func(from, to int) T) (diagonals [MaxStates]V) {
	for r := range MaxStates {
		for j := range MaxStates {
			diagonals[r][j] = transition(j^(r&3), j^(r&4))
		}
	}
	return diagonals
}

// Lanes holds the index of each lane's next block, and the normalised costs on entry to it.
// An idle lane is a copy of the previous lane.
type Lanes struct {
	Costs [LaneCount]Vector
	Block [LaneCount]int
}

// runActive calls run for each lane that is not idle, and updates the idle copies.
func (l *Lanes) runActive(run func(costs *Vector, firstBlock int)) {
	for lane, block := range l.Block {
		if lane > 0 && block == l.Block[lane-1] {
			l.Costs[lane] = l.Costs[lane-1]
		} else {
			run(&l.Costs[lane], block)
		}
	}
}

// BlockResults holds what [SIMDCosts.Advance] stores for each block instead of back-pointers.
type BlockResults struct {
	Checkpoints []Vector     // the normalised costs on entry
	Switches    []SwitchMask // the union of the masks of its transitions
}

// Advance runs each lane over n >= 1 blocks of kmers, stores their results and updates l.Costs.
func (c *SIMDCosts) Advance(l *Lanes, n int, kmers []uint16, results BlockResults) {
	c.kernels.advance(c, l, n, kmers, results)
}

// A BlockTrace holds the results at every position of one block.
type BlockTrace struct {
	Leaving  [BlockLength]Vector     // the costs after each emission, up to a constant
	Switches [BlockLength]SwitchMask // of the transition after each emission
}

// Replay recomputes one block from its checkpoint, entering.
func (c *SIMDCosts) Replay(trace *BlockTrace, entering *Vector, kmers *BlockKmers) {
	c.kernels.replay(c, trace, entering, kmers)
}

// FindPredecessor returns the best state from which to enter state, the lowest in a tie,
// and the cost after that transition.
func (c *SIMDCosts) FindPredecessor(leaving *Vector, state int) (from int, cost int64) {
	best := uint(math.MaxUint)
	for i, transition := range &c.into[state] {
		best = min(best, (uint(leaving[i])+uint(transition))*MaxStates+uint(i))
	}
	return int(best % MaxStates), int64(best / MaxStates)
}

// A SwitchMask has two bits for each state. Both are set if the state may have been entered
// from another state, which means that a switch cost no more than the self-transition.
type SwitchMask uint16

// Has reports whether state may have been entered from another state.
func (m SwitchMask) Has(state int) bool { return m>>(2*state)&1 != 0 }

// FindLastSwitch returns the index of the last of masks that has state, or -1.
func FindLastSwitch(masks []SwitchMask, state int) int {
	n := len(masks)
	for ; n >= 8; n -= 8 {
		if m := masks[n-8 : n]; (m[0] | m[1] | m[2] | m[3] | m[4] | m[5] | m[6] | m[7]).Has(state) {
			break
		}
	}
	for n > 0 && !masks[n-1].Has(state) {
		n--
	}
	return n - 1
}
