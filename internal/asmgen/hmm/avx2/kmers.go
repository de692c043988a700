package main

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitByteLoop emits a loop over n >= 32 bytes, 32 at a time. The last iteration overlaps
// the one before it.
func emitByteLoop(n reg.Register, body func(i reg.Register)) {
	i := newZeroRegister()
	b.SUBQ(op.U8(32), n)
	b.Label("next")
	body(i)
	b.CMPQ(i, n)
	b.JEQ(op.LabelRef("done"))
	b.ADDQ(op.U8(32), i)
	b.CMPQ(i, n)
	b.JLE(op.LabelRef("next"))
	b.MOVQ(n, i)
	b.JMP(op.LabelRef("next"))
	b.Label("done")
}

// emitKmers evaluates the k-mers of the even and of the odd positions in separate registers, by
// Horner's rule. VPMADDUBSW combines two adjacent digits in each iteration, so the base must fit
// a signed byte.
func emitKmers() {
	b.TEXT("kmersAVX2", attr.NOSPLIT, "func(dst, obs *byte, n, order, symbolCount int)")
	dst, obs, order, base := loadParam("dst"), loadParam("obs"), loadParam("order"), loadParam("symbolCount")
	unknown := newBroadcast(base, b.VPBROADCASTB)
	b.INCQ(base)
	scalar := newCopy(base)
	b.ORQ(op.U32(0x100), scalar)
	pairWeights := newBroadcast(scalar, b.VPBROADCASTW)
	b.IMULQ(base, base)
	squaredBase := newBroadcast(base, b.VPBROADCASTW)
	b.Comment("A k-mer of odd length starts with a single digit; otherwise its weights are zero.")
	singleCount := newCopy(order)
	b.NOTQ(singleCount)
	b.ANDQ(op.U8(1), singleCount)
	evenWeights, oddWeights := newBroadcast(singleCount, b.VPBROADCASTW), b.YMM()
	b.VPSLLW(op.U8(8), evenWeights, oddWeights)

	emitByteLoop(loadParam("n"), func(i reg.Register) {
		next, last := b.GP64(), b.GP64()
		b.LEAQ(indexAddress(obs, i, 1), next)
		b.LEAQ(indexAddress(next, order, 1), last)
		digits := applyInstruction(b.VPMINUB, offsetAddress(next, 0), unknown)
		even := applyInstruction(b.VPMADDUBSW, evenWeights, digits)
		odd := applyInstruction(b.VPMADDUBSW, oddWeights, digits)
		b.ADDQ(singleCount, next)
		b.CMPQ(next, last)
		b.JHI(op.LabelRef("store"))
		b.Label("pair")
		for offset, kmers := range []reg.VecVirtual{even, odd} {
			digits := applyInstruction(b.VPMINUB, offsetAddress(next, offset), unknown)
			b.VPMULLW(squaredBase, kmers, kmers)
			b.VPADDW(applyInstruction(b.VPMADDUBSW, pairWeights, digits), kmers, kmers)
		}
		b.ADDQ(op.U8(2), next)
		b.CMPQ(next, last)
		b.JCS(op.LabelRef("pair"))

		b.Label("store")
		low, high := applyInstruction(b.VPUNPCKLWD, odd, even), applyInstruction(b.VPUNPCKHWD, odd, even)
		out, ordered := indexAddress(dst, i, 2), b.YMM()
		b.VPERM2I128(op.U8(0x20), high, low, ordered)
		b.VMOVDQU(ordered, out)
		b.VPERM2I128(op.U8(0x31), high, low, ordered)
		b.VMOVDQU(ordered, out.Offset(32))
	})
	emitReturn()
}

func emitValid() {
	b.TEXT("validAVX2", attr.NOSPLIT, "func(obs *byte, n, symbolCount int) bool")
	obs, maximum, one := loadParam("obs"), newZeroVector(), newBroadcast(newCopy(op.U32(1)), b.VPBROADCASTB)
	b.Comment("Adding one turns Unknown into zero.")
	emitByteLoop(loadParam("n"), func(i reg.Register) {
		v := b.YMM()
		b.VPADDB(indexAddress(obs, i, 1), one, v)
		b.VPMAXUB(v, maximum, maximum)
	})
	b.VPSUBUSB(newBroadcast(loadParam("symbolCount"), b.VPBROADCASTB), maximum, maximum)
	b.VPTEST(maximum, maximum)
	emitReturnFlag(b.SETEQ)
}
