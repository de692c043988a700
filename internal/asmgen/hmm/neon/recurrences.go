package main

import "github.com/cpgscan/cpgscan/internal/asmgen/hmm/layout"

// A denseRecurrence supports any matrix of switch costs. Its accumulator is the union of
// the switch masks.
type denseRecurrence struct {
	diagonals                        [8]vectorRegister
	sameHalf, crossHalf, source, sum vectorRegister // temporaries
}

func newDenseRecurrence(r *registerAllocator, diagonals generalRegister) recurrence {
	d := &denseRecurrence{
		sameHalf: r.allocateVector(), crossHalf: r.allocateVector(),
		source: r.allocateVector(), sum: r.allocateVector(),
	}
	for i := 1; i < len(d.diagonals); i++ {
		d.diagonals[i] = r.allocateVector()
		load(d.diagonals[i], diagonals, i*layout.VectorSize)
	}
	return d
}

func (d *denseRecurrence) emitTransition(costs, accumulator vectorRegister) {
	relax := func(diagonal int, best vectorRegister) {
		saturatingAdd16(d.sum, d.source, d.diagonals[diagonal])
		min16(best, best, d.sum)
	}
	saturatingAdd16(d.crossHalf, costs, d.diagonals[4])
	reverse(32, "H8", d.source, costs)
	relax(5, d.crossHalf)
	saturatingAdd16(d.sameHalf, d.source, d.diagonals[1])
	reverse(64, "S4", d.source, costs)
	relax(6, d.crossHalf)
	relax(2, d.sameHalf)
	reverse(64, "H8", d.source, costs)
	relax(7, d.crossHalf)
	relax(3, d.sameHalf)
	swapHalves(d.crossHalf, d.crossHalf)
	min16(d.sameHalf, d.sameHalf, d.crossHalf)
	min16(costs, costs, d.sameHalf)
	equal16(d.sameHalf, d.sameHalf, costs)
	or(accumulator, accumulator, d.sameHalf)
}

func (*denseRecurrence) emitMask(vectorRegister) {}

func (d *denseRecurrence) emitNormalize(costs vectorRegister) { subtractMinimum(costs, d.sum) }

// A separableRecurrence supports switch costs that depend only on the destination state.
// Each transition subtracts the minimum cost and clamps every state to its switch cost. Its
// accumulator is the maximum of each state's cost after clamping.
type separableRecurrence struct{ switchCosts, temporary vectorRegister }

func newSeparableRecurrence(r *registerAllocator, switchCosts generalRegister) recurrence {
	s := &separableRecurrence{r.allocateVector(), r.allocateVector()}
	load(s.switchCosts, switchCosts, 0)
	return s
}

func (s *separableRecurrence) emitTransition(costs, accumulator vectorRegister) {
	subtractMinimum(costs, s.temporary)
	min16(costs, costs, s.switchCosts)
	max16(accumulator, accumulator, costs)
}

func (s *separableRecurrence) emitMask(accumulator vectorRegister) {
	equal16(accumulator, accumulator, s.switchCosts)
}

func (*separableRecurrence) emitNormalize(vectorRegister) {}
