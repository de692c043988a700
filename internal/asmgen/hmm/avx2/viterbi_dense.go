package main

import (
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cpgscan/cpgscan/internal/asmgen/hmm/layout"
)

// Operands of VPSHUFD that move the cost of state j to state j^2 and to state j^4.
const (
	xor2 = op.U8(0xb1)
	xor4 = op.U8(0x4e)
)

// A denseRecurrence supports any matrix of switch costs.
type denseRecurrence struct {
	diagonals [8]op.Op
	xor1      op.Mem // the operand of VPSHUFB that moves state j to state j^1
}

func newDenseRecurrence(swapAdjacent op.Mem) *denseRecurrence {
	const diagonalsInRegisters = 3 // The lanes and temporaries occupy the other registers.
	r, diagonals := &denseRecurrence{xor1: swapAdjacent}, loadParam("transitions")
	stack := b.AllocLocal(2 * layout.VectorSize * len(r.diagonals))
	for i := len(r.diagonals) - 1; i > 0; i-- {
		diagonal := b.YMM()
		b.VBROADCASTI128(offsetAddress(diagonals, i*layout.VectorSize), diagonal)
		r.diagonals[i] = diagonal
		if i > diagonalsInRegisters {
			r.diagonals[i] = stack.Offset(2 * layout.VectorSize * i)
			b.VMOVDQU(diagonal, r.diagonals[i])
		}
	}
	return r
}

func (r *denseRecurrence) emitBlock(
	costs laneVectors, emissions reg.Register, kmers [layout.LaneCount]op.Mem,
) (switchMasks laneVectors) {
	for i := range switchMasks {
		switchMasks[i] = newZeroVector()
	}
	for t := range layout.BlockLength {
		for i := range costs {
			addEmissions(costs[i], loadEmissionAddress(emissions, kmers[2*i].Offset(2*t)),
				loadEmissionAddress(emissions, kmers[2*i+1].Offset(2*t)))
			b.VPOR(r.emitTransition(costs[i]), switchMasks[i], switchMasks[i])
		}
	}
	for i := range costs {
		r.emitNormalize(costs[i])
	}
	return switchMasks
}

// emitTransition handles both halves of costs. The seven predecessors of each state take four
// shuffles: three align the predecessors within each group of four states, and one exchanges
// the groups.
func (r *denseRecurrence) emitTransition(costs reg.VecVirtual) reg.VecVirtual {
	sameHalf, crossHalf, source, sum := b.YMM(), b.YMM(), b.YMM(), b.YMM()
	relax := func(diagonal int, best reg.VecVirtual) {
		b.VPADDUSW(r.diagonals[diagonal], source, sum)
		b.VPMINUW(sum, best, best)
	}
	b.VPADDUSW(r.diagonals[4], costs, crossHalf)
	b.VPSHUFD(xor2, costs, source)
	relax(6, crossHalf)
	b.VPADDUSW(r.diagonals[2], source, sameHalf)
	b.VPSHUFB(r.xor1, costs, source)
	relax(5, crossHalf)
	relax(1, sameHalf)
	b.VPSHUFD(xor2, source, source)
	relax(7, crossHalf)
	relax(3, sameHalf)
	b.VPSHUFD(xor4, crossHalf, crossHalf)
	b.VPMINUW(crossHalf, sameHalf, sameHalf)
	b.VPMINUW(sameHalf, costs, costs)
	b.VPCMPEQW(sameHalf, costs, sameHalf)
	return sameHalf
}

func (r *denseRecurrence) emitNormalize(costs reg.VecVirtual) {
	minimum, shuffled := b.YMM(), b.YMM()
	b.VPSHUFD(xor4, costs, shuffled)
	b.VPMINUW(shuffled, costs, minimum)
	b.VPSHUFD(xor2, minimum, shuffled)
	b.VPMINUW(shuffled, minimum, minimum)
	b.VPSHUFB(r.xor1, minimum, shuffled)
	b.VPMINUW(shuffled, minimum, minimum)
	b.VPSUBW(minimum, costs, costs)
}
