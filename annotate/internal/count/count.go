// Package count counts the Cs, Gs and CpGs of observation indices.
package count

import (
	"encoding/binary"

	"github.com/cpgscan/cpgscan/bed"
)

// Bases returns the composition of bases.
func Bases(bases []byte) bed.Composition {
	c := bed.Composition{Bases: int64(len(bases))}
	prefix, _ := countSIMD(&c, bases)
	countPortable(&c, prefix)
	return c
}

// countPortable adds the Cs, Gs and CpGs of bases to c.
func countPortable(c *bed.Composition, bases []byte) {
	// Of all indices only C has the low bits 01, and only G has 10.
	const low = 0x0101010101010101
	for len(bases) > 8 {
		// Each byte counts for itself, for so few iterations that the sum of all eight fits one too.
		var cs, gs, cpgs uint64
		for iterations := 0; iterations < 31 && len(bases) > 8; iterations, bases = iterations+1, bases[8:] {
			x, next := binary.LittleEndian.Uint64(bases), binary.LittleEndian.Uint64(bases[1:])
			isC := x &^ (x >> 1) & low
			cs, gs, cpgs = cs+isC, gs+x>>1&^x&low, cpgs+next>>1&^next&isC
		}
		c.C, c.G, c.CpG = c.C+int64(cs*low>>56), c.G+int64(gs*low>>56), c.CpG+int64(cpgs*low>>56)
	}
	previousC := int64(0)
	for _, base := range bases {
		x := int64(base)
		isC, isG := x&^(x>>1)&1, x>>1&^x&1
		c.C, c.G, c.CpG, previousC = c.C+isC, c.G+isG, c.CpG+previousC&isG, isC
	}
}
