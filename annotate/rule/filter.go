package rule

import (
	"math"
	"math/bits"
)

// A windowFilter finds the first passing window among each 64 consecutive ones. It is immutable.
//
// A window has at most 200 bases, so each of its counts fits in a byte. That lets a table replace
// the arithmetic of the criteria, and a uint64 hold a count of eight windows, one in each byte.
type windowFilter struct {
	width, minGC int64
	// minCpGs is indexed by the numbers of Cs and Gs, and holds the number of CpGs that such a
	// window needs, provided that it has at least minGC of the two.
	minCpGs [256][256]uint8
}

func newWindowFilter(c criteria, width int64) *windowFilter {
	f := &windowFilter{width: width, minGC: c.minGC(width)}
	for cs := range width + 1 {
		var cpgs int64 // does not fall as gs rises
		for gs := range width - cs + 1 {
			for cpgs < math.MaxUint8 && !c.hasEnoughCpG(cpgs, width, cs, gs) {
				cpgs++
			}
			f.minCpGs[cs][gs] = uint8(cpgs)
		}
	}
	return f
}

// prefixCounts holds, in byte i of entry x, the number of set bits among bits 0 to i of x.
var prefixCounts = func() (table [256]uint64) {
	for x := range table {
		for i := range 8 {
			table[x] += uint64(x>>i&1) * eachByte << (8 * i)
		}
	}
	return table
}()

// appendFirstPassing appends the values of [Chunk.firstPassing] for the first windowCount windows of blocks.
func (f *windowFilter) appendFirstPassing(indices []uint8, blocks []block, windowCount int64) []uint8 {
	ahead, offset := blocks[f.width/blockLength:], uint64(f.width)%blockLength
	var counts baseCounts
	for _, bases := range blocks[:f.width/blockLength] {
		counts = counts.add(bases)
	}
	counts = counts.add(ahead[0].selectBases(lowBits(int64(offset))))

	for i, leaving := range blocks[:(windowCount+blockLength-1)/blockLength] {
		entering := extractBlock(ahead[i], ahead[i+1], offset)
		indices = append(indices, f.findFirstPassing(counts, entering, leaving))
		counts = counts.add(entering).subtract(leaving)
	}
	return indices
}

// findFirstPassing returns the index of the first of 64 consecutive windows that passes, or 64.
// The first window has the given counts, and the bases of entering and leaving cross its two ends.
func (f *windowFilter) findFirstPassing(counts baseCounts, entering, leaving block) uint8 {
	// Bounds on the counts of all 64 windows rule out most blocks of a vertebrate genome.
	if counts.c+counts.g+countBits((entering.c|entering.g)&^(leaving.c|leaving.g)) < f.minGC {
		return blockLength
	}
	minC := max(counts.c-countBits(leaving.maskC()&^entering.maskC()), 0)
	minG := max(counts.g-countBits(leaving.g&^entering.g), 0)
	// The fewest CpGs are expected if the bases that minGC still requires are all Cs or all Gs.
	deficit := max(f.minGC-minC-minG, 0)
	minCpGs := int64(min(f.minCpGs[uint8(minC+deficit)][uint8(minG)], f.minCpGs[uint8(minC)][uint8(minG+deficit)]))
	if counts.cpg+countBits(entering.maskCpG()) < minCpGs {
		return blockLength
	}

	// Adding a bias of 128 minus a threshold sets the top bit of each byte that reaches the threshold.
	// Counts change by less than 64 here, so these thresholds keep the sums within a byte.
	gcBias := uint64(128-max(f.minGC, counts.c+counts.g-blockLength)) * eachByte
	cpgBias := uint64(128-min(minCpGs, 128)) * eachByte
	c, g, cpg := uint64(counts.c)*eachByte, uint64(counts.g)*eachByte, uint64(counts.cpg)*eachByte
	for first := uint8(0); first < blockLength; first += 8 {
		cChange := prefixCounts[uint8(entering.maskC())] - prefixCounts[uint8(leaving.maskC())]
		gChange := prefixCounts[uint8(entering.g)] - prefixCounts[uint8(leaving.g)]
		cpgsIn, cpgsOut := prefixCounts[uint8(entering.maskCpG())], prefixCounts[uint8(leaving.maskCpG())]
		// Byte i gets the counts after i steps. A CpG leaves one step before its G.
		cs, gs, cpgs := c+cChange<<8, g+gChange<<8, cpg+cpgsIn<<8-cpgsOut
		candidates := (cs + gs + gcBias) & (cpgs + cpgBias) & (0x80 * eachByte)
		for ; candidates != 0; candidates &= candidates - 1 {
			shift := bits.TrailingZeros64(candidates) & 56
			if uint8(cpgs>>shift) >= f.minCpGs[uint8(cs>>shift)][uint8(gs>>shift)] {
				return first + uint8(shift/8)
			}
		}
		c, g, cpg = (c+cChange)>>56*eachByte, (g+gChange)>>56*eachByte, (cpg+cpgsIn-cpgsOut)>>56*eachByte
		entering, leaving = block{entering.c >> 8, entering.g >> 8}, block{leaving.c >> 8, leaving.g >> 8}
	}
	return blockLength
}
