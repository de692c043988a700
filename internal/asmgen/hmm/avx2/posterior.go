package main

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cpgscan/cpgscan/internal/asmgen/hmm/layout"
)

// Offsets in sumDiagonals.
const forwardDiagonals, backwardDiagonals = 0, 8 * layout.SumsSize

// sumConstants holds each constant for all eight states.
type sumConstants struct{ replayScale, boundScale, normalizer, exponent, one op.Mem }

func newSumConstants() sumConstants {
	declareConstant := func(name string, bits uint32) op.Mem {
		m := b.GLOBL(name, attr.RODATA|attr.NOPTR)
		for i := range 4 {
			b.DATA(8*i, op.U64(uint64(bits)<<32|uint64(bits)))
		}
		return m
	}
	return sumConstants{
		declareConstant("replayScale", layout.ReplayScaleBits),
		declareConstant("boundScale", layout.BoundScaleBits),
		declareConstant("normalizer", layout.NormalizerBits),
		declareConstant("exponent", layout.ExponentBits),
		declareConstant("one", layout.OneBits),
	}
}

// shuffleStates returns v with the sum of state j moved to state j^xor.
func shuffleStates(v reg.VecVirtual, xor int) reg.VecVirtual {
	shuffled := b.YMM()
	if xor == 4 {
		b.VPERM2F128(op.U8(1), v, v, shuffled)
	} else {
		b.VSHUFPS(op.U8(0xe4^0x55*xor), v, v, shuffled)
	}
	return shuffled
}

// applyInstruction returns a new register with the result of an instruction.
func applyInstruction(instruction func(...op.Op), x op.Op, y reg.VecVirtual) reg.VecVirtual {
	result := b.YMM()
	instruction(x, y, result)
	return result
}

// reduceStates returns the sum or maximum of all states, broadcast to every element.
func reduceStates(instruction func(...op.Op), v reg.VecVirtual) reg.VecVirtual {
	for _, xor := range []int{4, 1, 2} {
		v = applyInstruction(instruction, shuffleStates(v, xor), v)
	}
	return v
}

func loadVector(m op.Mem) reg.VecVirtual {
	v := b.YMM()
	b.VMOVUPS(m, v)
	return v
}

// emitSumTransition multiplies v by the matrix with the given diagonals.
func emitSumTransition(v reg.VecVirtual, diagonals op.Mem) {
	multiplyDiagonal := func(r int, x reg.VecVirtual) reg.VecVirtual {
		return applyInstruction(b.VMULPS, diagonals.Offset(r*layout.SumsSize), x)
	}
	add := func(x, y reg.VecVirtual) reg.VecVirtual { return applyInstruction(b.VADDPS, x, y) }
	x1 := shuffleStates(v, 1)
	crossHalf := add(multiplyDiagonal(4, v), multiplyDiagonal(5, x1))
	sameHalf := add(v, multiplyDiagonal(1, x1))
	x2, x3 := shuffleStates(v, 2), shuffleStates(v, 3)
	crossHalf = shuffleStates(add(crossHalf, add(multiplyDiagonal(6, x2), multiplyDiagonal(7, x3))), 4)
	sameHalf = add(sameHalf, add(multiplyDiagonal(2, x2), multiplyDiagonal(3, x3)))
	b.VADDPS(sameHalf, crossHalf, v)
}

// emitSumEmission multiplies v by the emissions of a k-mer.
func emitSumEmission(v reg.VecVirtual, emissions reg.Register, kmer op.Mem) {
	index := b.GP64()
	b.MOVWLZX(kmer, index.As32())
	b.SHLL(op.U8(5), index.As32())
	b.VMULPS(indexAddress(emissions, index, 1), v, v)
}

// normalize normalises v, and multiplies others by the same factor.
func (c sumConstants) normalize(v reg.VecVirtual, others ...reg.VecVirtual) {
	half := applyInstruction(b.VPSUBD, reduceStates(b.VMAXPS, v), loadVector(c.normalizer))
	b.VPSRLD(op.U8(1), half, half)
	b.VPAND(c.exponent, half, half)
	for _, x := range append(others, v) {
		b.VMULPS(half, x, x)
		b.VMULPS(half, x, x)
	}
}

func (c sumConstants) emitSumBlocks() {
	b.TEXT("sumBlocksAVX2", attr.NOSPLIT, "func(diagonals, emissions, lanes *byte, n int, kmers, blocks *byte)")
	diagonals, emissions, lanes, n := loadParam("diagonals"), loadParam("emissions"), loadParam("lanes"), loadParam("n")
	const count = 4 // two forward lanes, then two backward
	var v, peak [count]reg.VecVirtual
	var kmers, block [count]reg.GPVirtual
	for k := range v {
		v[k] = loadVector(offsetAddress(lanes, k*layout.SumsSize))
		kmers[k] = newCopy(offsetAddress(lanes, count*layout.SumsSize+8*k))
		block[k] = newCopy(kmers[k])
		b.IMULQ(newCopy(op.U32(2*layout.BlockLength)), kmers[k])
		b.IMULQ(newCopy(op.U32(layout.BlockSize)), block[k])
		b.ADDQ(getParamAddress("kmers"), kmers[k])
		b.ADDQ(getParamAddress("blocks"), block[k])
	}
	for k := count / 2; k < count; k++ {
		b.ADDQ(op.U8(2*(layout.BlockLength-1)), kmers[k])
	}

	b.Label("block")
	for k := range v {
		peak[k] = newZeroVector()
		if k < count/2 {
			b.VMOVUPS(v[k], offsetAddress(block[k], layout.BlockForward))
		}
	}
	remaining := newCopy(op.U32(layout.BlockLength))
	b.Label("position")
	for k := range v {
		if k < count/2 {
			b.VMAXPS(v[k], peak[k], peak[k])
			emitSumEmission(v[k], emissions, offsetAddress(kmers[k], 0))
			emitSumTransition(v[k], offsetAddress(diagonals, forwardDiagonals))
			b.ADDQ(op.U8(2), kmers[k])
		} else {
			emitSumTransition(v[k], offsetAddress(diagonals, backwardDiagonals))
			emitSumEmission(v[k], emissions, offsetAddress(kmers[k], 0))
			b.VMAXPS(v[k], peak[k], peak[k])
			b.SUBQ(op.U8(2), kmers[k])
		}
	}
	b.DECQ(remaining)
	b.JNZ(op.LabelRef("position"))
	for k := range v {
		b.VMULPS(c.boundScale, peak[k], peak[k])
		if k < count/2 {
			c.normalize(v[k])
			b.VMOVUPS(peak[k], offsetAddress(block[k], layout.BlockForwardPeak))
			b.ADDQ(op.U32(layout.BlockSize), block[k])
		} else {
			c.normalize(v[k], peak[k])
			b.VMOVUPS(v[k], offsetAddress(block[k], layout.BlockBackward))
			b.VMOVUPS(peak[k], offsetAddress(block[k], layout.BlockBackwardPeak))
			b.SUBQ(op.U32(layout.BlockSize), block[k])
		}
	}
	b.DECQ(n)
	b.JNZ(op.LabelRef("block"))

	lanes = loadParam("lanes")
	for k := range v {
		b.VMOVUPS(v[k], offsetAddress(lanes, k*layout.SumsSize))
	}
	emitReturn()
}

func (c sumConstants) emitCountBounded() {
	b.TEXT("countBoundedAVX2", attr.NOSPLIT, "func(blocks *byte, n int, weights *byte) int")
	block, n, done := loadParam("blocks"), loadParam("n"), newZeroRegister()
	weights := loadVector(offsetAddress(loadParam("weights"), 0))
	scale, zero := loadVector(c.boundScale), newZeroVector()
	multiplyField := func(offset int, v reg.VecVirtual) reg.VecVirtual {
		return applyInstruction(b.VMULPS, offsetAddress(block, offset), v)
	}
	b.Label("block")
	total := applyInstruction(b.VMULPS,
		multiplyField(layout.BlockForward, scale), multiplyField(layout.BlockBackward, scale))
	backwardPeak := loadVector(offsetAddress(block, layout.BlockBackwardPeak))
	bound := applyInstruction(b.VMULPS, weights, multiplyField(layout.BlockForwardPeak, backwardPeak))
	b.VUCOMISS(reduceStates(b.VADDPS, applyInstruction(b.VSUBPS, total, bound)).AsX(), zero.AsX())
	b.JLS(op.LabelRef("return"))
	b.ADDQ(op.U32(layout.BlockSize), block)
	b.INCQ(done)
	b.CMPQ(done, n)
	b.JLT(op.LabelRef("block"))
	b.Label("return")
	b.Store(done, b.ReturnIndex(0))
	emitReturn()
}

func (c sumConstants) emitPosteriors() {
	b.TEXT("posteriorsAVX2", attr.NOSPLIT, "func(diagonals, emissions, dst, forward, backward, kmers *byte)")
	diagonals, emissions := loadParam("diagonals"), loadParam("emissions")
	dst, kmers := loadParam("dst"), loadParam("kmers")
	forward := loadVector(offsetAddress(loadParam("forward"), 0))
	backward := loadVector(offsetAddress(loadParam("backward"), 0))
	scale, one := loadVector(c.replayScale), loadVector(c.one)
	b.Comment("The passes cross in the middle. The first pass to reach a position stores its sums in dst.")
	visit := func(t int, v reg.VecVirtual, second bool) {
		p, row := applyInstruction(b.VMULPS, scale, v), offsetAddress(dst, t*layout.SumsSize)
		if second {
			p = applyInstruction(b.VMULPS, row, p)
			p = applyInstruction(b.VMULPS, applyInstruction(b.VDIVPS, reduceStates(b.VADDPS, p), one), p)
		}
		b.VMOVUPS(p, row)
	}
	for t := range layout.BlockLength {
		visit(t, forward, t >= layout.BlockLength/2)
		emitSumEmission(forward, emissions, offsetAddress(kmers, 2*t))
		emitSumTransition(forward, offsetAddress(diagonals, forwardDiagonals))
		emitSumTransition(backward, offsetAddress(diagonals, backwardDiagonals))
		emitSumEmission(backward, emissions, offsetAddress(kmers, 2*(layout.BlockLength-1-t)))
		visit(layout.BlockLength-1-t, backward, t >= layout.BlockLength/2)
	}
	emitReturn()
}
