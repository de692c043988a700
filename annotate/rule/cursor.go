package rule

import "github.com/cpgscan/cpgscan/bed"

// A Cursor is a position in a sequence, with the counts of the bases before it. The
// zero value is the start of the sequence.
type Cursor struct {
	Pos      int64
	c, g     int64
	cpgBases int64 // the bases in CpGs: odd if Pos lies inside one
}

// CountUntil returns the composition of the bases from c to end, which must not precede c.
func (c Cursor) CountUntil(end Cursor) bed.Composition {
	cpgs := end.cpgBases/2 - (c.cpgBases+1)/2
	return bed.Composition{Bases: end.Pos - c.Pos, C: end.c - c.c, G: end.g - c.g, CpG: cpgs}
}

// SkipGap returns the cursor at pos. All bases from c to pos must be unknown.
func (c Cursor) SkipGap(pos int64) Cursor {
	c.Pos = pos
	return c
}

// InCpG reports whether c lies between the C and the G of a CpG.
func (c Cursor) InCpG() bool { return c.cpgBases%2 == 1 }
