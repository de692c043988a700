package rule

import (
	"math/bits"

	"github.com/cpgscan/cpgscan/bed"
)

// A direction holds the distances by which each step moves the two ends of a window.
type direction struct{ from, to int64 }

var forward, backward, inward = direction{1, 1}, direction{-1, -1}, direction{1, -1}

// seek moves window one step at a time until it passes. It returns false, with window at the last
// step, if that takes more than maxSteps. Steps that cannot pass are not tested.
func (s *windowSearch) seek(window *Island, d direction, maxSteps int64) bool {
	bases, steps := window.From.CountUntil(window.To), int64(0)
	passes := s.passes(bases)
	for !passes && steps < maxSteps {
		var batch stepBatch
		from, to := window.From.Pos+d.from*steps, window.To.Pos+d.to*steps
		batch.read(s.buffer, from, to, d, min(maxSteps-steps, maxBatchSteps))
		var taken int64
		taken, passes = batch.findFirstPassing(&s.criteria, &bases)
		steps += taken
	}
	if steps > 0 {
		s.buffer.move(&window.From, window.From.Pos+d.from*steps)
		s.buffer.move(&window.To, window.To.Pos+d.to*steps)
	}
	return passes
}

// maxBatchSteps leaves one bit of a block for the G after the last C.
const maxBatchSteps = blockLength - 1

// A stepBatch describes up to maxBatchSteps consecutive steps of a window.
type stepBatch struct {
	steps     int64
	shrinkage int64 // the number of bases that the window loses in each step
	c, g, cpg countChanges
}

// countChanges have a bit for each step at which a count rises by one, falls by one, or falls by a second one.
type countChanges struct{ up, down, secondDown uint64 }

// sum returns the net change in the steps of mask.
func (c *countChanges) sum(mask uint64) int64 {
	return countBits(c.up&mask) - countBits(c.down&mask) - countBits(c.secondDown&mask)
}

func (c *countChanges) maxGain() int64 { return countBits(c.up &^ c.down) }
func (c *countChanges) maxLoss() int64 { return countBits(c.down&^c.up) + countBits(c.secondDown) }

// read sets b to the next steps of the window that lies between the positions from and to.
func (b *stepBatch) read(buffer *bitBuffer, from, to int64, d direction, steps int64) {
	// A CpG enters and leaves with its C at the window's start, and with its G at the end.
	fromC, fromG, fromCpG := buffer.readCrossed(from, d.from, steps, 1)
	toC, toG, toCpG := buffer.readCrossed(to, d.to, steps, 0)
	b.steps, b.shrinkage = steps, d.from-d.to
	b.c, b.g, b.cpg = d.toChanges(fromC, toC), d.toChanges(fromG, toG), d.toChanges(fromCpG, toCpG)
}

// toChanges returns the changes of a count, given the bits that the two ends of the window cross.
func (d direction) toChanges(from, to uint64) countChanges {
	switch d {
	case forward:
		return countChanges{up: to, down: from}
	case backward:
		return countChanges{up: from, down: to}
	}
	return countChanges{down: from, secondDown: to}
}

// readCrossed returns a bit for each step from pos, of the given sign, that crosses a C, a G, or the
// base that lies cpgOffset positions before the G of a CpG.
func (b *bitBuffer) readCrossed(pos, sign, steps int64, cpgOffset uint) (c, g, cpg uint64) {
	bases := b.read(min(pos, pos+sign*steps), steps)
	c, g, cpg = bases.maskC(), bases.g, bases.maskCpG()>>cpgOffset
	if sign < 0 {
		unused := uint64(blockLength - steps)
		return bits.Reverse64(c << unused), bits.Reverse64(g << unused), bits.Reverse64(cpg << unused)
	}
	mask := lowBits(steps)
	return c & mask, g & mask, cpg & mask
}

// findFirstPassing updates bases, the composition of a failing window, to the first step that
// passes, or else to the last step, and returns the number of steps taken.
func (b *stepBatch) findFirstPassing(c *criteria, bases *bed.Composition) (steps int64, passes bool) {
	start := *bases
	gc := countChanges{b.c.up | b.g.up, b.c.down | b.g.down, b.c.secondDown | b.g.secondDown}
	minGC := c.minGC(start.Bases - b.shrinkage*b.steps)
	minC, minG := max(start.C-b.c.maxLoss(), 0), max(start.G-b.g.maxLoss(), 0)
	mayPass := start.C+start.G+gc.maxGain() >= minGC &&
		c.hasEnoughCpG(start.CpG+b.cpg.maxGain(), start.Bases, minC, minG)
	for !passes && steps < b.steps {
		steps++
		if !mayPass {
			steps = b.steps
		}
		mask := lowBits(steps)
		// A step gains at most one C or G.
		if deficit := minGC - (start.C + start.G + gc.sum(mask)); deficit > 0 && steps < b.steps {
			steps = min(steps+deficit, b.steps) - 1
			continue
		}
		*bases = bed.Composition{
			Bases: start.Bases - b.shrinkage*steps,
			C:     start.C + b.c.sum(mask), G: start.G + b.g.sum(mask), CpG: start.CpG + b.cpg.sum(mask),
		}
		passes = mayPass && c.passes(*bases)
	}
	return steps, passes
}
