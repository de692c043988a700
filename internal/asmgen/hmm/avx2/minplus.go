package main

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitMinPlus emits the 64-bit Viterbi recurrence of the general engine for a dense matrix.
func emitMinPlus() {
	b.TEXT("minPlusAVX2", attr.NOSPLIT,
		"func(entering, leaving, backPointers, matrix, emissions, emissionIDs *byte, length, n int)")
	entering, leaving, backPointers := loadParam("entering"), loadParam("leaving"), loadParam("backPointers")
	emissionID, length, n := loadParam("emissionIDs"), loadParam("length"), loadParam("n")
	panelSize := b.GP64()
	b.LEAQ(offsetAddress(n, 7), panelSize)
	b.ANDQ(op.I8(-8), panelSize)
	b.SHLQ(op.U8(6), panelSize)
	impossible := newBroadcast(newCopy(op.U64(1<<61)), b.VPBROADCASTQ)
	one := newBroadcast(newCopy(op.U32(1)), b.VPBROADCASTQ)

	b.Label("position")
	emissions, j, v := b.GP64(), newZeroRegister(), b.YMM()
	b.MOVLQSX(offsetAddress(emissionID, 0), emissions)
	b.IMULQ(n, emissions)
	b.LEAQ(indexAddress(loadParam("emissions"), emissions, 8), emissions)
	b.Label("emissions")
	b.VMOVDQU(indexAddress(emissions, j, 8), v)
	b.VPADDQ(indexAddress(entering, j, 8), v, v)
	b.VMOVDQU(v, indexAddress(leaving, j, 8))
	b.ADDQ(op.U8(4), j)
	b.CMPQ(j, n)
	b.JLT(op.LabelRef("emissions"))

	matrix, column := loadParam("matrix"), newZeroRegister()
	b.Label("panel")
	best := [2]reg.VecVirtual{b.YMM(), b.YMM()}
	from := [2]reg.VecVirtual{newZeroVector(), newZeroVector()}
	for _, v := range best {
		b.VMOVDQA(impossible, v)
	}
	row, i, states := newCopy(matrix), newZeroRegister(), newZeroVector()

	b.Label("row")
	source := b.YMM()
	b.VPBROADCASTQ(indexAddress(leaving, i, 8), source)
	for h := range best {
		sum, better := b.YMM(), b.YMM()
		b.VPADDQ(offsetAddress(row, 32*h), source, sum)
		b.VPCMPGTQ(sum, best[h], better)
		b.VMINPD(sum, best[h], best[h]) // No cost is negative, so they are in order as floats too.
		b.VPAND(states, better, better) // States rise, so the last better one is the highest.
		b.VPMAXUD(better, from[h], from[h])
	}
	b.VPADDQ(one, states, states)
	b.ADDQ(op.U8(64), row)
	b.INCQ(i)
	b.CMPQ(i, n)
	b.JLT(op.LabelRef("row"))

	for h := range best {
		b.VMOVDQU(best[h], indexAddress(entering, column, 8).Offset(32*h))
	}
	b.Comment("Narrow the eight predecessors to 16 bits.")
	low, high := from[0], from[1]
	b.VPACKUSDW(high, low, low)
	b.VPERMQ(op.U8(0xd8), low, low)
	b.VEXTRACTI128(op.U8(1), low, high.AsX())
	b.VPACKUSDW(high.AsX(), low.AsX(), low.AsX())
	b.VMOVDQU(low.AsX(), indexAddress(backPointers, column, 2))
	b.ADDQ(panelSize, matrix)
	b.ADDQ(op.U8(8), column)
	b.CMPQ(column, n)
	b.JLT(op.LabelRef("panel"))

	b.LEAQ(indexAddress(backPointers, n, 2), backPointers)
	b.ADDQ(op.U8(4), emissionID)
	b.DECQ(length)
	b.JNZ(op.LabelRef("position"))
	emitReturn()
}
