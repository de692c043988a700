package main

import "github.com/cpgscan/cpgscan/internal/asmgen/hmm/layout"

// sums holds states 0 to 3, and 4 to 7.
type sums [2]vectorRegister

func (r *registerAllocator) allocateSums() sums { return sums{r.allocateVector(), r.allocateVector()} }

func (v sums) load(base generalRegister, offset int) {
	emit("FLDPQ %d(%v), (F%d, F%d)", offset, base, v[0], v[1])
}
func (v sums) store(base generalRegister, offset int) {
	emit("FSTPQ (F%d, F%d), %d(%v)", v[0], v[1], offset, base)
}

// set sets v from n and m.
func (v sums) set(f instruction, n, m sums) {
	f(v[0], n[0], m[0])
	f(v[1], n[1], m[1])
}

func (v sums) scale(x vectorRegister) { v.set(multiplyF32, v, sums{x, x}) }

// A sumEmitter emits the SIMD kernels of forward-backward.
type sumEmitter struct {
	params    map[string]generalRegister
	diagonals [8]sums

	kmer                          generalRegister // This and the following fields are temporaries.
	sameHalf, crossHalf, shuffled sums
	x, y                          vectorRegister
}

func newSumEmitter(r *registerAllocator, params map[string]generalRegister) *sumEmitter {
	s := &sumEmitter{params: params, kmer: r.allocateGeneral(), sameHalf: r.allocateSums(),
		crossHalf: r.allocateSums(), shuffled: r.allocateSums(), x: r.allocateVector(), y: r.allocateVector()}
	for d := 1; d < len(s.diagonals); d++ {
		s.diagonals[d] = r.allocateSums()
	}
	return s
}

// The two passes.
const forward, backward = 0, 1

func (s *sumEmitter) loadDiagonals(pass int) {
	for d := 1; d < len(s.diagonals); d++ {
		s.diagonals[d].load(s.params["diagonals"], (8*pass+d)*layout.SumsSize)
	}
}

// loadConstant returns v with the same bits in each lane.
func (s *sumEmitter) loadConstant(v vectorRegister, bits uint32) vectorRegister {
	emit("MOVW $%#x, %v", bits, s.kmer)
	emit("VDUP %v, %v.S4", s.kmer, v)
	return v
}

// reduceStates returns s.x with the sum or maximum of all states in each lane.
func (s *sumEmitter) reduceStates(f instruction, v sums) vectorRegister {
	f(s.x, v[0], v[1])
	reverse(64, "S4", s.y, s.x)
	f(s.x, s.x, s.y)
	swapHalves(s.y, s.x)
	f(s.x, s.x, s.y)
	return s.x
}

// emitEmission multiplies v by the emissions of the next k-mer in the direction of pass, and advances kmers.
func (s *sumEmitter) emitEmission(v sums, kmers generalRegister, pass int) {
	emit([]string{forward: "MOVHU.P 2(%v), %v", backward: "MOVHU.W -2(%v), %v"}[pass], kmers, s.kmer)
	emit("ADD %v<<5, %v, %[1]v", s.kmer, s.params["emissions"])
	s.shuffled.load(s.kmer, 0)
	v.set(multiplyF32, v, s.shuffled)
}

func (s *sumEmitter) emitTransition(v sums) {
	for h, u := range v {
		sameHalf, crossHalf, one, other := s.sameHalf[h], s.crossHalf[h], s.shuffled[0], s.shuffled[1]
		// addPair adds to sum the diagonals d and d+1 times one and other.
		addPair := func(sum vectorRegister, d int) {
			multiplyF32(s.x, one, s.diagonals[d][h])
			multiplyF32(s.y, other, s.diagonals[d+1][h])
			addF32(s.x, s.x, s.y)
			addF32(sum, sum, s.x)
		}
		reverse(64, "S4", other, u)
		multiplyF32(sameHalf, other, s.diagonals[1][h])
		addF32(sameHalf, sameHalf, u)
		multiplyF32(crossHalf, u, s.diagonals[4][h])
		multiplyF32(s.x, other, s.diagonals[5][h])
		addF32(crossHalf, crossHalf, s.x)
		swapHalves(one, u)
		swapHalves(other, other)
		addPair(sameHalf, 2)
		addPair(crossHalf, 6)
	}
	v.set(addF32, s.sameHalf, sums{s.crossHalf[1], s.crossHalf[0]})
}

// emitStep advances v by one position, and calls visit when v holds the factor of its posteriors.
func (s *sumEmitter) emitStep(v sums, kmers generalRegister, pass int, visit func()) {
	if pass == forward {
		visit()
		s.emitEmission(v, kmers, pass)
		s.emitTransition(v)
	} else {
		s.emitTransition(v)
		s.emitEmission(v, kmers, pass)
		visit()
	}
}

// normalize normalises v, and multiplies others by the same factor.
func (s *sumEmitter) normalize(v sums, others ...sums) {
	half := s.reduceStates(max32, v)
	newInstruction("VSUB", "S4")(half, s.loadConstant(s.y, layout.NormalizerBits), half)
	emit("VUSHR $1, %v.S4, %[1]v.S4", half)
	and(half, half, s.loadConstant(s.y, layout.ExponentBits))
	for _, x := range append(others, v) {
		x.scale(half)
		x.scale(half)
	}
}

// emitSumBlocks runs one pass after the other, since the registers hold only one matrix.
func emitSumBlocks() {
	const count = 2 // lanes of each pass
	r, params := beginFunction("sumBlocks", 0, "diagonals", "emissions", "lanes", "n", "kmers", "blocks")
	s, blocksLeft, remaining := newSumEmitter(r, params), r.allocateGeneral(), r.allocateGeneral()
	var v, peak [count]sums
	var kmers, block [count]generalRegister
	for k := range count {
		v[k], peak[k], kmers[k], block[k] = r.allocateSums(), r.allocateSums(), r.allocateGeneral(), r.allocateGeneral()
	}
	for pass, name := range []string{forward: "forward", backward: "backward"} {
		s.loadDiagonals(pass)
		for k := range count {
			v[k].load(params["lanes"], (count*pass+k)*layout.SumsSize)
			emit("MOVD %d(%v), %v", 2*count*layout.SumsSize+8*(count*pass+k), params["lanes"], s.kmer)
			emit("ADD %v<<7, %v, %v", s.kmer, params["blocks"], block[k])
			emit("ADD %v<<5, %v, %v", s.kmer, params["kmers"], kmers[k])
			if pass == backward {
				emit("ADD $%d, %v", 2*layout.BlockLength, kmers[k])
			}
		}
		emit("MOVD %v, %v", params["n"], blocksLeft)
		emitLabel(name + "Block")
		for k := range count {
			clearVector(peak[k][0])
			clearVector(peak[k][1])
			if pass == forward {
				v[k].store(block[k], layout.BlockForward)
			}
		}
		emit("MOVD $%d, %v", layout.BlockLength, remaining)
		emitLabel(name + "Position")
		for k := range count {
			s.emitStep(v[k], kmers[k], pass, func() { peak[k].set(max32, peak[k], v[k]) })
		}
		emitCountDown(remaining, name+"Position")
		for k := range count {
			peak[k].scale(s.loadConstant(s.x, layout.BoundScaleBits))
			if pass == forward {
				s.normalize(v[k])
				peak[k].store(block[k], layout.BlockForwardPeak)
				emit("ADD $%d, %v", layout.BlockSize, block[k])
			} else {
				s.normalize(v[k], peak[k])
				v[k].store(block[k], layout.BlockBackward)
				peak[k].store(block[k], layout.BlockBackwardPeak)
				emit("SUB $%d, %v", layout.BlockSize, block[k])
			}
		}
		emitCountDown(blocksLeft, name+"Block")
		for k := range count {
			v[k].store(params["lanes"], (count*pass+k)*layout.SumsSize)
		}
	}
	emit("RET")
}

func emitCountBounded() {
	r, params := beginFunction("countBounded", 8, "blocks", "n", "weights")
	s, block, done := newSumEmitter(r, params), params["blocks"], r.allocateGeneral()
	total, bound, other := s.sameHalf, s.crossHalf, s.shuffled
	weights, scale := r.allocateSums(), s.loadConstant(r.allocateVector(), layout.BoundScaleBits)
	weights.load(params["weights"], 0)
	emit("MOVD $0, %v", done)
	emitLabel("block")
	total.load(block, layout.BlockForward)
	total.scale(scale)
	other.load(block, layout.BlockBackward)
	other.scale(scale)
	total.set(multiplyF32, total, other)
	bound.load(block, layout.BlockForwardPeak)
	other.load(block, layout.BlockBackwardPeak)
	bound.set(multiplyF32, bound, other)
	bound.set(multiplyF32, bound, weights)
	bound.set(subtractF32, bound, total)
	emit("FCMPS $(0.0), F%d", s.reduceStates(addF32, bound))
	emit("BPL return")
	emit("ADD $%d, %v", layout.BlockSize, block)
	emit("ADD $1, %v", done)
	emitCountDown(params["n"], "block")
	emitLabel("return")
	emit("MOVD %v, ret+24(FP)", done)
	emit("RET")
}

func emitPosteriors() {
	r, params := beginFunction("posteriors", 0, "diagonals", "emissions", "dst", "forward", "backward", "kmers")
	s, row, remaining := newSumEmitter(r, params), params["dst"], r.allocateGeneral()
	v, scale := r.allocateSums(), s.loadConstant(r.allocateVector(), layout.ReplayScaleBits)
	one := s.loadConstant(r.allocateVector(), layout.OneBits)
	p, before := s.sameHalf, s.crossHalf
	for pass, name := range []string{forward: "forward", backward: "backward"} {
		s.loadDiagonals(pass)
		v.load(params[name], 0)
		emit("MOVD $%d, %v", layout.BlockLength, remaining)
		emitLabel(name)
		s.emitStep(v, params["kmers"], pass, func() {
			p.set(multiplyF32, v, sums{scale, scale})
			if pass == forward {
				p.store(row, 0)
				emit("ADD $%d, %v", layout.SumsSize, row)
				return
			}
			emit("SUB $%d, %v", layout.SumsSize, row)
			before.load(row, 0)
			p.set(multiplyF32, p, before)
			divideF32(s.x, one, s.reduceStates(addF32, p))
			p.scale(s.x)
			p.store(row, 0)
		})
		emitCountDown(remaining, name)
	}
	emit("RET")
}
