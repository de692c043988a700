// Command count generates the AVX2 base counter of package annotate/internal/count.
package main

//go:generate go run . -out ../../../annotate/internal/count/count_amd64.s -pkg count

import (
	"math"

	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const blockSize = 32

func main() {
	b.ConstraintExpr("amd64,!noasm")
	// The block at offset n of suffixMasks keeps the last n bytes of another.
	suffixMasks := b.GLOBL("suffixMasks", attr.RODATA|attr.NOPTR)
	for offset := 0; offset < blockSize; offset += 8 {
		b.DATA(offset, op.U64(0))
	}
	for offset := blockSize; offset < 2*blockSize; offset += 8 {
		b.DATA(offset, op.U64(math.MaxUint64))
	}

	b.TEXT("countAVX2", attr.NOSPLIT, "func(bases *byte, n int) uint64")
	bases, n := b.Load(b.Param("bases"), b.GP64()), b.Load(b.Param("n"), b.GP64())
	c, g, unknown := broadcastIndex(1), broadcastIndex(2), broadcastIndex(0xff)
	var counts [4]reg.VecVirtual // Each byte counts for its own column.
	for i := range counts {
		counts[i] = b.YMM()
		b.VPXOR(c, c, counts[i])
	}
	block := b.YMM()
	countBlock := func() {
		isC, isG, isCpG, isUnknown := b.YMM(), b.YMM(), b.YMM(), b.YMM()
		b.VPCMPEQB(block, c, isC)
		b.VPCMPEQB(block, g, isG)
		b.VPCMPEQB(op.Mem{Base: bases, Disp: -1}, c, isCpG)
		b.VPAND(isG, isCpG, isCpG)
		b.VPCMPEQB(block, unknown, isUnknown)
		for i, mask := range []reg.VecVirtual{isC, isG, isCpG, isUnknown} {
			b.VPSUBB(mask, counts[i], counts[i])
		}
	}

	b.SUBQ(op.U8(blockSize), n)
	b.Label("loop")
	b.VMOVDQU(op.Mem{Base: bases}, block)
	countBlock()
	b.ADDQ(op.U8(blockSize), bases)
	b.SUBQ(op.U8(blockSize), n)
	b.JGE(op.LabelRef("loop"))

	b.Comment("The last block overlaps the one before it, whose bases are read as A.")
	masks := b.GP64()
	b.LEAQ(suffixMasks.Offset(blockSize), masks)
	b.ADDQ(n, bases)
	b.VMOVDQU(op.Mem{Base: bases}, block)
	b.VPAND(op.Mem{Base: masks, Index: n, Scale: 1}, block, block)
	countBlock()

	b.Store(emitSums(counts), b.ReturnIndex(0))
	b.VZEROUPPER()
	b.RET()
	b.Generate()
}

// emitSums returns a register whose 16-bit field i is the sum of the bytes of counts[i].
func emitSums(counts [4]reg.VecVirtual) reg.Register {
	zero, sums, high, result := b.YMM(), counts[0], b.XMM(), b.GP64()
	b.VPXOR(sums, sums, zero)
	b.VPSADBW(zero, sums, sums)
	for i, count := range counts[1:] {
		b.VPSADBW(zero, count, count)
		b.VPSLLQ(op.U8(16*(i+1)), count, count)
		b.VPOR(count, sums, sums)
	}
	b.VEXTRACTI128(op.U8(1), sums, high)
	b.VPADDW(high, sums.AsX(), high)
	b.VPUNPCKHQDQ(high, high, sums.AsX())
	b.VPADDW(high, sums.AsX(), high)
	b.VMOVQ(high, result)
	return result
}

// broadcastIndex returns a vector with the index of a base in every byte.
func broadcastIndex(index uint32) reg.VecVirtual {
	r, v := b.GP32(), b.YMM()
	b.MOVL(op.U32(index), r)
	b.VMOVD(r, v.AsX())
	b.VPBROADCASTB(v.AsX(), v)
	return v
}
