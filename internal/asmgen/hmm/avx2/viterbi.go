package main

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cpgscan/cpgscan/internal/asmgen/hmm/layout"
)

// laneVectors holds one vector for each lane, two to a register.
type laneVectors [layout.LaneCount / 2]reg.VecVirtual

// A recurrence emits the Viterbi recurrence for one form of the switch costs.
type recurrence interface {
	// emitBlock advances the normalised costs of all lanes over one block, and returns its switch masks.
	// kmers holds the address of each lane's block of k-mers.
	emitBlock(costs laneVectors, emissions reg.Register, kmers [layout.LaneCount]op.Mem) (switchMasks laneVectors)
	// emitTransition applies one transition to the lane in the low half of costs, and returns
	// the switch mask.
	emitTransition(costs reg.VecVirtual) reg.VecVirtual
}

// emitViterbi emits both kernels of a recurrence. newRecurrence loads the parameter "transitions".
func emitViterbi(name string, newRecurrence func() recurrence) {
	b.TEXT("advance"+name+"AVX2", attr.NOSPLIT,
		"func(transitions, emissions, costs, blocks *byte, n int, kmers, checkpoints, switches *byte)")
	emitAdvance(newRecurrence())
	b.TEXT("replay"+name+"AVX2", attr.NOSPLIT, "func(transitions, emissions, entering, kmers, leaving, switches *byte)")
	emitReplay(newRecurrence())
}

// loadEmissionAddress returns the address of the emission costs of a k-mer.
func loadEmissionAddress(emissions reg.Register, kmer op.Mem) op.Mem {
	index := b.GP64()
	b.MOVWLZX(kmer, index.As32())
	b.ADDL(index.As32(), index.As32())
	return indexAddress(emissions, index, layout.VectorSize/2)
}

// addEmissions adds the emission costs of two lanes to their costs.
func addEmissions(costs reg.VecVirtual, lowEmissions, highEmissions op.Mem) {
	pair := b.YMM()
	b.VBROADCASTI128(lowEmissions, pair)
	b.VINSERTI128(op.U8(1), highEmissions, pair, pair)
	b.VPADDUSW(pair, costs, costs)
}

func emitAdvance(r recurrence) {
	emissions, blocks, n, kmers := loadParam("emissions"), loadParam("blocks"), loadParam("n"), loadParam("kmers")
	// offsets holds the byte offset of each lane's block in checkpoints, which is half that in kmers.
	var offsets [layout.LaneCount]reg.GPVirtual
	for lane := range offsets {
		offsets[lane] = newCopy(offsetAddress(blocks, 8*lane))
		b.SHLQ(op.U8(4), offsets[lane])
	}
	var costs laneVectors
	for i := range costs {
		costs[i] = b.YMM()
		b.VMOVDQU(offsetAddress(loadParam("costs"), 2*layout.VectorSize*i), costs[i])
	}

	b.Label("block")
	checkpoints := loadParam("checkpoints")
	for i := range costs {
		b.VMOVDQU(costs[i].AsX(), indexAddress(checkpoints, offsets[2*i], 1))
		b.VEXTRACTI128(op.U8(1), costs[i], indexAddress(checkpoints, offsets[2*i+1], 1))
	}
	var kmerAddresses [layout.LaneCount]op.Mem
	for lane, offset := range offsets {
		kmerAddresses[lane] = indexAddress(kmers, offset, 2)
	}
	switchMasks := r.emitBlock(costs, emissions, kmerAddresses)
	switches := loadParam("switches")
	for i := range costs {
		bits := b.GP32()
		b.VPMOVMSKB(switchMasks[i], bits)
		for _, offset := range offsets[2*i:][:2] {
			index := newCopy(offset)
			b.SHRQ(op.U8(3), index)
			b.MOVW(bits.As16(), indexAddress(switches, index, 1))
			b.SHRL(op.U8(16), bits)
			b.ADDQ(op.U8(layout.VectorSize), offset)
		}
	}
	b.DECQ(n)
	b.JNZ(op.LabelRef("block"))

	for i := range costs {
		b.VMOVDQU(costs[i], offsetAddress(loadParam("costs"), 2*layout.VectorSize*i))
	}
	emitReturn()
}

func emitReplay(r recurrence) {
	emissions, kmers := loadParam("emissions"), loadParam("kmers")
	leaving, switches := loadParam("leaving"), loadParam("switches")
	costs := b.YMM()
	b.VMOVDQU(offsetAddress(loadParam("entering"), 0), costs.AsX())
	for t := range layout.BlockLength {
		b.VPADDUSW(loadEmissionAddress(emissions, offsetAddress(kmers, 2*t)), costs.AsX(), costs.AsX())
		b.VMOVDQU(costs.AsX(), offsetAddress(leaving, layout.VectorSize*t))
		bits := b.GP32()
		b.VPMOVMSKB(r.emitTransition(costs), bits)
		b.MOVW(bits.As16(), offsetAddress(switches, 2*t))
	}
	emitReturn()
}
