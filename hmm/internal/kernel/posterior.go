package kernel

import "math"

// The SIMD kernels of forward-backward store no vector for each position. A block stores the
// two vectors at its first position and the peaks of both passes, which bound its posteriors.
// The caller replays a block only if those bounds do not determine its result.
//
// These loops fix the order of their additions, and convert each product so that no
// compiler fuses it with a sum.

// Sums holds for each state a sum over paths, times some power of two.
type Sums [MaxStates]float32

// A float32 spans 2^254, and these scales use nearly all of that.
const (
	normalizedExponent = 116 // Normalising brings the largest sum to just under 2^normalizedExponent.
	// MaxTransitionSum bounds the sum of a row or column of transitions, so that no block overflows.
	MaxTransitionSum = math.Sqrt2
	// MaxTransitionCost is the largest cost of a transition, in nats, that a float32 represents.
	MaxTransitionCost = 87
	// MaxBlockCost bounds, in nats, the largest transition cost plus BlockLength times the
	// largest emission cost, so that no significant sum underflows.
	MaxBlockCost = 130
	// Sums are scaled down by these before two are multiplied.
	replayScale = 0x1p-59
	boundScale  = 0x1p-68
)

// SIMDFactors holds a model for the SIMD kernels of forward-backward.
type SIMDFactors struct {
	*sumDiagonals        // A separate allocation aligns them to a cache line.
	emissions     []Sums // by k-mer
}

type sumDiagonals struct{ forward, backward [MaxStates]Sums }

// NewSIMDFactors takes the transitions by [from][to], with self-transitions of 1, and the
// emissions of each k-mer, of which the largest is 1.
func NewSIMDFactors(transitions *[MaxStates]Sums, emissions []Sums) *SIMDFactors {
	return &SIMDFactors{&sumDiagonals{
		forward:  toDiagonals[Sums](func(i, j int) float32 { return transitions[i][j] }),
		backward: toDiagonals[Sums](func(i, j int) float32 { return transitions[j][i] }),
	}, emissions}
}

// NewSums returns normalised sums in the proportions of v, which is not all zero.
func NewSums(v *[MaxStates]float64) (s Sums) {
	_, exponent := math.Frexp(max(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]))
	scale := math.Ldexp(1, normalizedExponent-exponent)
	for j, x := range v {
		s[j] = float32(x * scale)
	}
	return s
}

// BlockPosteriors holds the posteriors of a block, by position and then by state.
type BlockPosteriors [BlockLength * MaxStates]float32

// A Block is what the two passes store for BlockLength positions. At each position the
// posteriors are in proportion to the forward sums before its emission times the backward
// sums after its emission.
type Block struct {
	Forward, Backward Sums // at the first position, normalised
	// The largest of each state's sums in the block, in the same scale times boundScale.
	forwardPeak, backwardPeak Sums
}

// SumLanes holds two lanes for each pass: the next block, and the sums before it. An idle
// lane is a copy of the previous lane.
type SumLanes struct {
	Forward, Backward           [2]Sums
	ForwardBlock, BackwardBlock [2]int
}

// sumBlocks runs each lane over n blocks in its direction, and sets the fields of its pass in them.
func sumBlocks(f *SIMDFactors, l *SumLanes, n int, kmers []uint16, blocks []Block) {
	for k := range l.Forward {
		v := &l.Forward[k]
		for b := l.ForwardBlock[k]; b < l.ForwardBlock[k]+n; b++ {
			var peak Sums
			blocks[b].Forward = *v
			for _, kmer := range kmers[b*BlockLength:][:BlockLength] {
				peak.maximize(v)
				v.multiply(&f.emissions[kmer])
				v.applyTransition(&f.forward)
			}
			peak.scale(boundScale)
			blocks[b].forwardPeak = peak
			half := v.getHalfNormalizer()
			v.scale(half).scale(half)
		}

		v = &l.Backward[k]
		for b := l.BackwardBlock[k]; b > l.BackwardBlock[k]-n; b-- {
			var peak Sums
			for t := (b+1)*BlockLength - 1; t >= b*BlockLength; t-- {
				v.applyTransition(&f.backward)
				v.multiply(&f.emissions[kmers[t]])
				peak.maximize(v)
			}
			half := v.getHalfNormalizer()
			blocks[b].Backward = *v.scale(half).scale(half)
			blocks[b].backwardPeak = *peak.scale(boundScale).scale(half).scale(half)
		}
	}
}

// countBounded returns the number of leading blocks, of one or more, in which at every position
// the posteriors times the weights sum to less than 1.
func countBounded(blocks []Block, weights *Sums) int {
	for i := range blocks {
		b := blocks[i]
		total := b.Forward.scale(boundScale).multiply(b.Backward.scale(boundScale))
		bound := b.forwardPeak.multiply(&b.backwardPeak).multiply(weights)
		for j := range bound {
			bound[j] -= total[j]
		}
		if !(bound.sum() < 0) {
			return i
		}
	}
	return len(blocks)
}

// replayPosteriors replays a block from its forward sums and the next block's backward sums.
func replayPosteriors(f *SIMDFactors, dst *BlockPosteriors, forward, backward *Sums, kmers *BlockKmers) {
	v := *forward
	for t, kmer := range kmers {
		copy(dst[t*MaxStates:], v[:])
		v.multiply(&f.emissions[kmer])
		v.applyTransition(&f.forward)
	}
	v = *backward
	for t := BlockLength - 1; t >= 0; t-- {
		v.applyTransition(&f.backward)
		after := *v.multiply(&f.emissions[kmers[t]])
		p := (*Sums)(dst[t*MaxStates:]).scale(replayScale).multiply(after.scale(replayScale))
		p.scale(1 / p.sum())
	}
}

func (v *Sums) multiply(u *Sums) *Sums {
	v[0], v[1], v[2], v[3] = float32(v[0]*u[0]), float32(v[1]*u[1]), float32(v[2]*u[2]), float32(v[3]*u[3])
	v[4], v[5], v[6], v[7] = float32(v[4]*u[4]), float32(v[5]*u[5]), float32(v[6]*u[6]), float32(v[7]*u[7])
	return v
}

func (v *Sums) scale(x float32) *Sums { return v.multiply(&Sums{x, x, x, x, x, x, x, x}) }

func (v *Sums) sum() float32 {
	return ((v[0] + v[4]) + (v[1] + v[5])) + ((v[2] + v[6]) + (v[3] + v[7]))
}

// maximize makes each element at least that of u. Non-negative floats are ordered like their bits.
func (v *Sums) maximize(u *Sums) {
	for j := range v {
		v[j] = math.Float32frombits(max(math.Float32bits(v[j]), math.Float32bits(u[j])))
	}
}

// getHalfNormalizer returns the power of two that normalises v when it is applied twice.
// Its square may be out of range.
func (v *Sums) getHalfNormalizer() float32 {
	maxBits := uint32(0)
	for _, x := range v {
		maxBits = max(maxBits, math.Float32bits(x))
	}
	return math.Float32frombits((normalizerBits - maxBits) >> 1 & exponentBits)
}

const (
	normalizerBits = (normalizedExponent + 3*127) << 23
	exponentBits   = 0xff << 23
)

// applyTransition multiplies v by the matrix with the diagonals d.
func (v *Sums) applyTransition(d *[MaxStates]Sums) {
	u := *v
	for j := range v {
		k := j ^ 4
		sameHalf := (u[j] + float32(u[j^1]*d[1][j])) + (float32(u[j^2]*d[2][j]) + float32(u[j^3]*d[3][j]))
		crossHalf := (float32(u[k]*d[4][k]) + float32(u[k^1]*d[5][k])) +
			(float32(u[k^2]*d[6][k]) + float32(u[k^3]*d[7][k]))
		v[j] = sameHalf + crossHalf
	}
}
