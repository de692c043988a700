package main

import "github.com/cpgscan/cpgscan/internal/asmgen/hmm/layout"

// A recurrence emits the Viterbi recurrence for one form of the switch costs.
type recurrence interface {
	// emitTransition applies one transition to costs and updates accumulator, which is zero
	// at the start of a block.
	emitTransition(costs, accumulator vectorRegister)
	// emitMask converts an accumulator to the switch mask of its transitions.
	emitMask(accumulator vectorRegister)
	// emitNormalize makes the minimum of costs zero at the end of a block.
	emitNormalize(costs vectorRegister)
}

// A viterbiEmitter holds the registers that both kernels of a recurrence use.
type viterbiEmitter struct {
	recurrence
	params    map[string]generalRegister
	stateBits vectorRegister // the bits of each state in a kernel.SwitchMask

	// Temporaries.
	scalar        generalRegister
	emissionCosts vectorRegister
}

// emitViterbi emits both kernels of a recurrence.
func emitViterbi(name string, newRecurrence func(r *registerAllocator, transitions generalRegister) recurrence) {
	begin := func(name string, paramNames ...string) (*registerAllocator, *viterbiEmitter) {
		r, params := beginFunction(name, 0, paramNames...)
		transitions := params["transitions"] // It is free for reuse once newRecurrence returns.
		e := &viterbiEmitter{newRecurrence(r, transitions), params, r.allocateVector(), transitions, r.allocateVector()}
		emit("VMOVQ $0x00c00030000c0003, $0xc00030000c000300, %v", e.stateBits)
		return r, e
	}
	emitAdvance(begin("advance"+name,
		"transitions", "emissions", "costs", "blocks", "n", "kmers", "checkpoints", "switches"))
	emitReplay(begin("replay"+name, "transitions", "emissions", "entering", "kmers", "leaving", "switches"))
}

// emitEmission adds the emission costs of the next k-mer to costs, and advances kmers.
func (e *viterbiEmitter) emitEmission(costs vectorRegister, kmers generalRegister) {
	emit("MOVHU.P 2(%v), %v", kmers, e.scalar)
	loadIndexed(e.emissionCosts, e.params["emissions"], e.scalar)
	saturatingAdd16(costs, costs, e.emissionCosts)
}

// packMask returns the kernel.SwitchMask of an accumulator, which it overwrites.
func (e *viterbiEmitter) packMask(accumulator vectorRegister) generalRegister {
	e.emitMask(accumulator)
	and(accumulator, accumulator, e.stateBits)
	emit("VADDV %v.H8, %[1]v", accumulator)
	emit("VMOV %v.H[0], %v", accumulator, e.scalar)
	return e.scalar
}

// subtractMinimum subtracts the minimum of costs from all its elements.
func subtractMinimum(costs, temporary vectorRegister) {
	emit("VUMINV %v.H8, %v", costs, temporary)
	emit("VDUP %v.H[0], %[1]v.H8", temporary)
	subtract16(costs, costs, temporary)
}

func emitAdvance(r *registerAllocator, e *viterbiEmitter) {
	params, remaining := e.params, r.allocateGeneral()
	var costs, accumulators [layout.LaneCount]vectorRegister
	var block, kmers [layout.LaneCount]generalRegister
	for lane := range layout.LaneCount {
		costs[lane], accumulators[lane] = r.allocateVector(), r.allocateVector()
		block[lane], kmers[lane] = r.allocateGeneral(), r.allocateGeneral()
		load(costs[lane], params["costs"], lane*layout.VectorSize)
		emit("MOVD %d(%v), %v", 8*lane, params["blocks"], block[lane])
		emit("ADD %v<<5, %v, %v", block[lane], params["kmers"], kmers[lane])
	}

	emitLabel("block")
	for lane := range layout.LaneCount {
		emit("ADD %v<<4, %v, %v", block[lane], params["checkpoints"], e.scalar)
		store(costs[lane], e.scalar, 0)
		clearVector(accumulators[lane])
	}
	emit("MOVD $%d, %v", layout.BlockLength, remaining)
	emitLabel("position")
	for lane := range layout.LaneCount {
		e.emitEmission(costs[lane], kmers[lane])
		e.emitTransition(costs[lane], accumulators[lane])
	}
	emitCountDown(remaining, "position")
	for lane := range layout.LaneCount {
		e.emitNormalize(costs[lane])
		emit("MOVH %v, (%v)(%v<<1)", e.packMask(accumulators[lane]), params["switches"], block[lane])
		emit("ADD $1, %v", block[lane])
	}
	emitCountDown(params["n"], "block")

	for lane := range layout.LaneCount {
		store(costs[lane], params["costs"], lane*layout.VectorSize)
	}
	emit("RET")
}

func emitReplay(r *registerAllocator, e *viterbiEmitter) {
	costs, accumulator, remaining := r.allocateVector(), r.allocateVector(), r.allocateGeneral()
	load(costs, e.params["entering"], 0)
	emit("MOVD $%d, %v", layout.BlockLength, remaining)
	emitLabel("position")
	e.emitEmission(costs, e.params["kmers"])
	emit("FMOVQ.P F%d, %d(%v)", costs, layout.VectorSize, e.params["leaving"])
	clearVector(accumulator)
	e.emitTransition(costs, accumulator)
	emit("MOVH.P %v, 2(%v)", e.packMask(accumulator), e.params["switches"])
	emitCountDown(remaining, "position")
	emit("RET")
}
