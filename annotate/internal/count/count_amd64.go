//go:build amd64 && !noasm

package count

import (
	"golang.org/x/sys/cpu"

	"github.com/cpgscan/cpgscan/bed"
)

// The range of lengths that countAVX2 accepts. It counts each column of its blocks in one byte.
const (
	minSIMDLength = 32
	maxSIMDLength = 254 * minSIMDLength
)

// countSIMD adds to c the Cs, Gs and CpGs that end in a suffix of bases. It returns the bases before
// that suffix, and the number of unknown bases in it.
func countSIMD(c *bed.Composition, bases []byte) (prefix []byte, unknownCount int64) {
	for len(bases) > minSIMDLength && cpu.X86.HasAVX2 {
		start := max(1, len(bases)-maxSIMDLength)
		counts := countAVX2(&bases[start], len(bases)-start)
		c.C += int64(uint16(counts))
		c.G += int64(uint16(counts >> 16))
		c.CpG += int64(uint16(counts >> 32))
		unknownCount += int64(counts >> 48)
		bases = bases[:start]
	}
	return bases, unknownCount
}

// countAVX2 returns the numbers of Cs, Gs, CpGs and unknown bases among n bases, in 16 bits each.
// It also reads the base before them.
//
//go:noescape
func countAVX2(bases *byte, n int) uint64
