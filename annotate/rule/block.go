package rule

import (
	"encoding/binary"
	"math/bits"
)

const blockLength = 64 // bases

// eachByte has 1 in each byte, so multiplying by it copies a value into all eight.
const eachByte = 0x0101010101010101

// A block holds 64 bases in two bit planes, with the first base in bit 0. A C sets its bit
// in c, a G its bit in g, and the G of a CpG both.
type block struct{ c, g uint64 }

// maskC returns a bit for each C.
func (b block) maskC() uint64 { return b.c &^ b.g }

// maskCpG returns a bit for the G of each CpG.
func (b block) maskCpG() uint64 { return b.c & b.g }

// selectBases returns b without the bases that are not in mask.
func (b block) selectBases(mask uint64) block { return block{b.c & mask, b.g & mask} }

// baseCounts are the numbers of Cs, Gs and CpGs in some bases. A CpG counts wherever its G does.
type baseCounts struct{ c, g, cpg int64 }

// add returns n plus the counts of bases.
func (n baseCounts) add(bases block) baseCounts {
	return baseCounts{n.c + countBits(bases.maskC()), n.g + countBits(bases.g), n.cpg + countBits(bases.maskCpG())}
}

// subtract returns n minus the counts of bases.
func (n baseCounts) subtract(bases block) baseCounts {
	return baseCounts{n.c - countBits(bases.maskC()), n.g - countBits(bases.g), n.cpg - countBits(bases.maskCpG())}
}

func countBits(x uint64) int64 { return int64(bits.OnesCount64(x)) }

// lowBits returns a mask of the lowest count bits, for a count from 0 to 64.
func lowBits(count int64) uint64 { return 1<<uint64(count) - 1 }

// extractBlock returns the 64 bases that start at offset in first and continue in second.
// The offset is taken modulo 64.
func extractBlock(first, second block, offset uint64) block {
	offset %= blockLength
	return block{first.c>>offset | second.c<<1<<(63-offset), first.g>>offset | second.g<<1<<(63-offset)}
}

// appendBlocks packs observation indices into blocks. The bits after the last base are 0.
func appendBlocks(blocks []block, bases []byte) []block {
	var followsC uint64 // 1 if the previous block ends in a C
	for len(bases) > 0 {
		var c, g uint64
		if len(bases) >= blockLength {
			c, g = packBases((*[blockLength]byte)(bases))
			bases = bases[blockLength:]
		} else {
			var padded [blockLength]byte
			copy(padded[:], bases)
			c, g = packBases(&padded)
			bases = nil
		}
		blocks = append(blocks, block{c | g&(c<<1|followsC), g})
		followsC = c >> 63
	}
	return blocks
}

// packBases returns a bit for each C and one for each G.
func packBases(bases *[blockLength]byte) (c, g uint64) {
	// Of all indices only C has the low bits 01, and only G has 10. Bit k of byte j of
	// low and high gets those bits of base 8k+j.
	const evenBits = 0x55 * eachByte
	load := func(k int) uint64 { return binary.LittleEndian.Uint64(bases[8*k:]) & (3 * eachByte) }
	even := load(0) + 4*(load(2)+4*(load(4)+4*load(6)))
	odd := load(1) + 4*(load(3)+4*(load(5)+4*load(7)))
	low := transposeBits(even&evenBits | odd&evenBits<<1)
	high := transposeBits(even>>1&evenBits | odd&^evenBits)
	return low &^ high, high &^ low
}

// transposeBits moves bit k of byte j to bit j of byte k (Hacker's Delight, section 7-3).
func transposeBits(x uint64) uint64 {
	swap := (x ^ x>>7) & 0x00AA00AA00AA00AA
	x ^= swap ^ swap<<7
	swap = (x ^ x>>14) & 0x0000CCCC0000CCCC
	x ^= swap ^ swap<<14
	swap = (x ^ x>>28) & 0x00000000F0F0F0F0
	return x ^ swap ^ swap<<28
}
