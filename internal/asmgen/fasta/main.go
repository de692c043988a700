// Command fasta generates the AVX2 encoder of package fasta/internal/bases.
package main

//go:generate go run . -out ../../../fasta/internal/bases/vector_amd64.s -pkg bases

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// blockSize is the number of bytes that one iteration reads and writes.
const blockSize = 32

// Each iteration encodes and stores a block, and keeps the indices before the first byte that is not
// a letter. If that byte is a line end, the next iteration starts after it.
func main() {
	b.ConstraintExpr("amd64,!noasm")
	b.TEXT("linesAVX2", attr.NOSPLIT,
		"func(tables *[4][16]byte, dst, src []byte, afterCR bool) (written, read, lines int)")
	e := newEncoder()
	in, lastIn := loadCursor("src")
	out, lastOut := loadCursor("dst")
	lines, afterCR := b.GP64(), b.GP64()
	b.XORL(lines.As32(), lines.As32())
	b.Load(b.Param("afterCR"), afterCR)

	b.Label("loop")
	b.CMPQ(in, lastIn)
	b.JGT(op.LabelRef("done"))
	b.CMPQ(out, lastOut)
	b.JGT(op.LabelRef("done"))
	nonLetters := e.emitBlock(op.Mem{Base: in}, op.Mem{Base: out})
	b.TESTL(nonLetters, nonLetters)
	b.JNZ(op.LabelRef("partial"))
	b.ADDQ(op.U8(blockSize), in)
	b.ADDQ(op.U8(blockSize), out)
	b.XORL(afterCR.As32(), afterCR.As32())
	b.JMP(op.LabelRef("loop"))

	b.Label("partial")
	length := b.GP64()
	b.TZCNTL(nonLetters, length.As32())
	b.ADDQ(length, in)
	b.ADDQ(length, out)
	b.Comment("afterCR remains set only if the block starts with a non-letter.")
	b.ANDL(nonLetters, afterCR.As32())
	b.CMPB(op.Mem{Base: in}, op.U8('\n'))
	b.JNE(op.LabelRef("notLF"))
	b.Label("LF")
	b.INCQ(in)
	b.INCQ(lines)
	b.SUBQ(afterCR, lines)
	b.XORL(afterCR.As32(), afterCR.As32())
	b.JMP(op.LabelRef("loop"))

	b.Label("notLF")
	b.CMPB(op.Mem{Base: in}, op.U8('\r'))
	b.JNE(op.LabelRef("done"))
	b.INCQ(in)
	b.INCQ(lines)
	b.MOVL(op.U32(1), afterCR.As32())
	b.CMPQ(in, lastIn)
	b.JGT(op.LabelRef("done"))
	b.CMPB(op.Mem{Base: in}, op.U8('\n'))
	b.JEQ(op.LabelRef("LF"))
	b.JMP(op.LabelRef("loop"))

	b.Label("done")
	b.SUBQ(b.Load(b.Param("dst").Base(), b.GP64()), out)
	b.Store(out, b.Return("written"))
	b.SUBQ(b.Load(b.Param("src").Base(), b.GP64()), in)
	b.Store(in, b.Return("read"))
	b.Store(lines, b.Return("lines"))
	b.VZEROUPPER()
	b.RET()
	b.Generate()
}

// loadCursor returns the address of a slice parameter, and the last address at which a block fits in it.
func loadCursor(name string) (first, last reg.Register) {
	first, last = b.Load(b.Param(name).Base(), b.GP64()), b.Load(b.Param(name).Len(), b.GP64())
	b.LEAQ(op.Mem{Base: first, Index: last, Scale: 1, Disp: -blockSize}, last)
	return first, last
}

// An encoder holds the constant vectors.
type encoder struct {
	accepted, letter, index, letterCase reg.VecVirtual // see vectorTable
	rowBit, nibble, zero, fold          reg.VecVirtual
}

func newEncoder() *encoder {
	const everyByte = 0x0101010101010101
	e := &encoder{
		rowBit: broadcast(0x8040201008040201), nibble: broadcast(0x0F * everyByte),
		zero: broadcast(0), fold: broadcast((0xFF &^ ('a' - 'A')) * everyByte),
	}
	tables := b.Load(b.Param("tables"), b.GP64())
	for i, v := range []*reg.VecVirtual{&e.accepted, &e.letter, &e.index, &e.letterCase} {
		*v = b.YMM()
		b.VBROADCASTI128(op.Mem{Base: tables, Disp: 16 * i}, *v)
	}
	return e
}

func broadcast(word uint64) reg.VecVirtual {
	scalar, v := b.GP64(), b.YMM()
	b.MOVQ(op.U64(word), scalar)
	b.VMOVQ(scalar, v.AsX())
	b.VPBROADCASTQ(v.AsX(), v)
	return v
}

// emitBlock stores in dst the index of each letter of the block in src, and returns a bit mask of the other bytes.
func (e *encoder) emitBlock(src, dst op.Mem) (nonLetters reg.GPVirtual) {
	text, indices, x, y := b.YMM(), b.YMM(), b.YMM(), b.YMM()
	b.VMOVDQU(src, text)

	b.Comment("Look up the low nibble's set of high nibbles; bytes over 0x7F find none.")
	b.VPSRLW(op.U8(4), text, x)
	b.VPAND(e.nibble, x, x)
	b.VPSHUFB(x, e.letterCase, indices)
	b.VPSHUFB(x, e.rowBit, x)
	b.VPSHUFB(text, e.accepted, y)
	b.VPAND(x, y, y)
	b.VPCMPEQB(e.zero, y, y)
	nonLetters = b.GP32()
	b.VPMOVMSKB(y, nonLetters)

	b.Comment("A byte that is not the base with its low nibble becomes 0xFF.")
	b.VPAND(e.fold, text, x)
	b.VPSHUFB(text, e.letter, y)
	b.VPCMPEQB(x, y, x)
	b.VPCMPEQB(e.zero, x, x)
	b.VPSHUFB(text, e.index, y)
	b.VPOR(x, indices, indices)
	b.VPOR(y, indices, indices)
	b.VMOVDQU(indices, dst)
	return nonLetters
}
