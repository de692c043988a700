// Command avx2 generates the AVX2 kernels of hmm/internal/kernel, whose portable
// implementations specify them.
package main

//go:generate go run . -out ../../../../hmm/internal/kernel/avx2_amd64.s -pkg kernel

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	b.ConstraintExpr("amd64,!noasm")
	swapAdjacent := b.GLOBL("swapAdjacent", attr.RODATA|attr.NOPTR)
	for half := range 2 {
		b.DATA(16*half, op.U64(0x0504070601000302))
		b.DATA(16*half+8, op.U64(0x0d0c0f0e09080b0a))
	}
	laneSelectors := declareLaneSelectors()
	sums := newSumConstants()
	emitViterbi("Dense", func() recurrence { return newDenseRecurrence(swapAdjacent) })
	emitViterbi("Separable", func() recurrence { return newSeparableRecurrence(laneSelectors) })
	emitKmers()
	emitValid()
	emitMinPlus()
	sums.emitSumBlocks()
	sums.emitCountBounded()
	sums.emitPosteriors()
	emitMultiply()
	emitMultiplyPanel()
	emitMultiplyBoth()
	emitAddRows()
	emitWeightedSum()
	emitNormalizeProducts()
	b.Generate()
}

// loadParam loads an integer or pointer argument.
func loadParam(name string) reg.Register { return b.Load(b.Param(name), b.GP64()) }

// getParamAddress returns the address of an argument.
func getParamAddress(name string) op.Mem {
	p, err := b.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return p.Addr
}

// newCopy returns a new register with the value of r.
func newCopy(r op.Op) reg.GPVirtual {
	c := b.GP64()
	b.MOVQ(r, c)
	return c
}

// newZeroRegister returns a new general register that holds 0.
func newZeroRegister() reg.GPVirtual {
	r := b.GP64()
	b.XORL(r.As32(), r.As32())
	return r
}

// newZeroVector returns a new vector register that holds 0.
func newZeroVector() reg.VecVirtual {
	v := b.YMM()
	b.VPXOR(v, v, v)
	return v
}

// newBroadcast returns a vector filled from r by a broadcast instruction.
func newBroadcast(r reg.Register, broadcast func(...op.Op)) reg.VecVirtual {
	v := b.YMM()
	b.VMOVQ(r, v.AsX())
	broadcast(v.AsX(), v)
	return v
}

func offsetAddress(base reg.Register, offset int) op.Mem { return op.Mem{Base: base, Disp: offset} }

func indexAddress(base, index reg.Register, scale uint8) op.Mem {
	return op.Mem{Base: base, Index: index, Scale: scale}
}

func emitReturn() {
	b.VZEROUPPER()
	b.RET()
}

// emitReturnFlag emits a return of the condition that the instruction set stores.
func emitReturnFlag(set func(op.Op)) {
	result := b.GP8()
	set(result)
	b.Store(result, b.ReturnIndex(0))
	emitReturn()
}
