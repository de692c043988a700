package rule

// A Chunk holds consecutive bases of a sequence, as a [Packer] prepares them for [Finder.AppendChunk].
type Chunk struct {
	length int64
	blocks []block // followed by paddingBlocks zero blocks
	// firstPassing holds, for each 64 consecutive start positions, the index of the first whose
	// window passes, or 64. It covers the windowCount windows that lie wholly inside the chunk.
	firstPassing []uint8
	windowCount  int64
}

// paddingBlocks lets a loop over a chunk read past its last base without a bounds test of its own.
const paddingBlocks = 2

// skipFailingWindows returns the first start position from start on, relative to the chunk,
// whose window is not known to fail.
func (c *Chunk) skipFailingWindows(start int64) int64 {
	if start < 0 || start >= c.windowCount {
		return start
	}
	for i := int(start / blockLength); i < len(c.firstPassing); i++ {
		if index := c.firstPassing[i]; index < blockLength {
			return min(max(start, int64(i)*blockLength+int64(index)), c.windowCount)
		}
	}
	return c.windowCount
}

// A Packer does the work on a chunk that is independent of all other chunks, which is most of the
// work of a rule: it packs the bases into two bits each, and tests the windows that lie inside the
// chunk. Different Packers may run concurrently with one another and with their [Finder].
type Packer struct {
	filter       *windowFilter // nil if the rule has no windows
	blocks       []block       // of all chunks since Reset
	firstPassing []uint8       // likewise
}

// Pack returns the chunk of bases, which are observation indices. It is valid until the next Reset.
func (p *Packer) Pack(bases []byte) Chunk {
	blockStart, windowStart := len(p.blocks), len(p.firstPassing)
	p.blocks = append(appendBlocks(p.blocks, bases), make([]block, paddingBlocks)...)
	chunk := Chunk{length: int64(len(bases)), blocks: p.blocks[blockStart:]}
	if p.filter != nil && chunk.length >= p.filter.width {
		chunk.windowCount = chunk.length - p.filter.width + 1
		p.firstPassing = p.filter.appendFirstPassing(p.firstPassing, chunk.blocks, chunk.windowCount)
		chunk.firstPassing = p.firstPassing[windowStart:]
	}
	return chunk
}

// Reset invalidates the chunks, and keeps their memory for the next ones.
func (p *Packer) Reset() { p.blocks, p.firstPassing = p.blocks[:0], p.firstPassing[:0] }
