package main

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cpgscan/cpgscan/internal/asmgen/hmm/layout"
)

// A separableRecurrence supports switch costs that depend only on the destination state.
// Each step subtracts the minimum cost and clamps every state to its switch cost.
//
// All costs are even, so within a block the low bit can serve as a flag: it starts set, and only
// clamping clears it. That takes no instruction for each lane.
type separableRecurrence struct {
	switchCosts   reg.VecVirtual
	laneSelectors op.Mem
}

// declareLaneSelectors declares an operand of VPSHUFB for each register i of laneVectors,
// which broadcasts 16-bit element i within each half of a register.
func declareLaneSelectors() op.Mem {
	selectors := b.GLOBL("laneSelectors", attr.RODATA|attr.NOPTR)
	for i := range len(laneVectors{}) {
		for quarter := range 4 {
			b.DATA(32*i+8*quarter, op.U64(0x0100010001000100+0x0202020202020202*uint64(i)))
		}
	}
	return selectors
}

func newSeparableRecurrence(laneSelectors op.Mem) *separableRecurrence {
	r := &separableRecurrence{b.YMM(), laneSelectors}
	b.VBROADCASTI128(offsetAddress(loadParam("transitions"), 0), r.switchCosts)
	return r
}

func (r *separableRecurrence) emitBlock(
	costs laneVectors, emissions reg.Register, kmers [layout.LaneCount]op.Mem,
) (switchMasks laneVectors) {
	const (
		laneSize          = 2 * layout.BlockLength // of k-mers, in bytes
		stepsPerIteration = 4                      // keeps the loop within the CPU's cache of decoded instructions
	)
	b.Comment("An address scales its index by at most half the size of a vector, so double the k-mers.")
	doubledKmers := b.AllocLocal(layout.LaneCount * laneSize)
	for lane := range kmers {
		v := b.YMM()
		b.VMOVDQU(kmers[lane], v)
		b.VMOVDQU(applyInstruction(b.VPADDW, v, v), doubledKmers.Offset(lane*laneSize))
	}
	flags, selectors := b.YMM(), laneVectors{}
	b.VPCMPEQW(r.switchCosts, r.switchCosts, flags)
	b.VPSRLW(op.U8(15), flags, flags)
	for i := range costs {
		b.VPOR(flags, costs[i], costs[i])
		selectors[i] = b.YMM()
		b.VMOVDQU(r.laneSelectors.Offset(32*i), selectors[i])
	}

	offset := newZeroRegister()
	doubledKmers.Index, doubledKmers.Scale = offset, 1
	b.Label("steps")
	for t := range stepsPerIteration {
		loadAddress := func(lane int) op.Mem {
			index := b.GP64()
			b.MOVWLZX(doubledKmers.Offset(lane*laneSize+2*t), index.As32())
			return indexAddress(emissions, index, layout.VectorSize/2)
		}
		for i := range costs {
			addEmissions(costs[i], loadAddress(2*i), loadAddress(2*i+1))
		}
		minima := emitMinima(costs)
		b.VPANDN(minima, flags, minima)
		for i := range costs {
			b.VPSUBW(applyInstruction(b.VPSHUFB, selectors[i], minima), costs[i], costs[i])
			b.VPMINUW(r.switchCosts, costs[i], costs[i])
		}
	}
	b.ADDQ(op.U8(2*stepsPerIteration), offset)
	b.CMPQ(offset, op.U8(laneSize))
	b.JNE(op.LabelRef("steps"))

	for i := range costs {
		unflagged := b.YMM()
		b.VPANDN(costs[i], flags, unflagged)
		switchMasks[i] = applyInstruction(b.VPCMPEQW, unflagged, costs[i])
		b.VMOVDQA(unflagged, costs[i])
	}
	return switchMasks
}

// emitMinima returns a vector in which element i of each half is the minimum of that half of costs[i].
// One transposing reduction takes fewer instructions than four separate ones.
func emitMinima(costs laneVectors) reg.VecVirtual {
	reduce := func(interleaveLow, interleaveHigh func(...op.Op), x, y reg.VecVirtual) reg.VecVirtual {
		return applyInstruction(b.VPMINUW, applyInstruction(interleaveLow, y, x),
			applyInstruction(interleaveHigh, y, x))
	}
	minima := reduce(b.VPUNPCKLDQ, b.VPUNPCKHDQ,
		reduce(b.VPUNPCKLWD, b.VPUNPCKHWD, costs[0], costs[1]), reduce(b.VPUNPCKLWD, b.VPUNPCKHWD, costs[2], costs[3]))
	shuffled := b.YMM()
	b.VPSHUFD(xor4, minima, shuffled)
	return applyInstruction(b.VPMINUW, shuffled, minima)
}

func (r *separableRecurrence) emitTransition(costs reg.VecVirtual) reg.VecVirtual {
	minimum := b.XMM()
	b.VPHMINPOSUW(costs.AsX(), minimum)
	b.VPBROADCASTW(minimum, minimum)
	b.VPSUBW(minimum, costs.AsX(), costs.AsX())
	b.VPMINUW(r.switchCosts, costs, costs)
	return applyInstruction(b.VPCMPEQW, r.switchCosts, costs)
}
