package rule

import "github.com/cpgscan/cpgscan/internal/paged"

// groupLength is the number of blocks in an item of the paged list. It makes a page as long as
// a scan's chunk, so that the page that each chunk releases is reused instead of garbage-collected.
const groupLength = 4

// A bitBuffer holds the packed bases of a sequence, from the first that a search may read again.
// Once a chunk has been appended, the position after the last base has a block too.
type bitBuffer struct {
	groups paged.List[[groupLength]block]
	end    int64 // the number of bases appended
}

// getBlock returns the block with the given index, counted from the start of the sequence.
func (b *bitBuffer) getBlock(index uint) *block {
	return &b.groups.At(int(index / groupLength))[index%groupLength]
}

// blockAt returns the block that holds pos.
func (b *bitBuffer) blockAt(pos int64) *block { return b.getBlock(uint(pos / blockLength)) }

// read returns a block that begins with the bases from pos through pos+count, for a count below 64.
func (b *bitBuffer) read(pos, count int64) block {
	return extractBlock(*b.blockAt(pos), *b.blockAt(pos + count), uint64(pos))
}

// append adds the bases of chunk.
func (b *bitBuffer) append(chunk *Chunk) {
	start := b.end
	b.end += chunk.length
	for int64(b.groups.Len()) <= b.end/(groupLength*blockLength) {
		b.groups.Add([groupLength]block{})
	}
	if chunk.length == 0 {
		return
	}

	offset, first := uint64(start)%blockLength, chunk.blocks[0]
	if start > 0 { // A CpG may span the two chunks.
		first.c |= first.g & b.read(start-1, 0).maskC() & 1
	}
	last := b.blockAt(start)
	last.c |= first.c << offset
	last.g |= first.g << offset
	firstNew := uint(start/blockLength) + 1
	for i, next := range chunk.blocks[1:][:b.end/blockLength-start/blockLength] {
		if offset > 0 {
			next = extractBlock(chunk.blocks[i], next, blockLength-offset)
		}
		*b.getBlock(firstNew + uint(i)) = next
	}
}

// dropBefore releases the groups of blocks that end before pos.
func (b *bitBuffer) dropBefore(pos int64) {
	b.groups.DropBefore(int(pos / (groupLength * blockLength)))
}

func (b *bitBuffer) reset() {
	b.groups.Reset()
	b.end = 0
}

// move moves cursor to pos, in time proportional to the distance. A cursor at the end of
// the buffer assumes that the next base is not a G.
func (b *bitBuffer) move(cursor *Cursor, pos int64) {
	// The counts are first taken back to the start of the cursor's block.
	from, to := uint(cursor.Pos/blockLength), uint(pos/blockLength)
	counts := baseCounts{cursor.c, cursor.g, cursor.cpgBases / 2}
	counts = counts.subtract(b.getBlock(from).selectBases(lowBits(cursor.Pos & (blockLength - 1))))
	for i := from; i < to; i++ {
		counts = counts.add(*b.getBlock(i))
	}
	for i := to; i < from; i++ {
		counts = counts.subtract(*b.getBlock(i))
	}
	last, offset := *b.getBlock(to), pos&(blockLength-1)
	counts = counts.add(last.selectBases(lowBits(offset)))
	*cursor = Cursor{pos, counts.c, counts.g, 2*counts.cpg + int64(last.maskCpG()>>offset&1)}
}
