package intervals

import (
	"encoding/binary"
	"math/bits"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/paged"
)

const (
	wordLength    = 64 // bases
	wordsPerBlock = 8
	blockLength   = wordLength * wordsPerBlock
)

// A baseIndex gives the composition of any range of one record in constant time. It is a rank
// index over two bit vectors, and takes a third of a byte for each base.
type baseIndex struct {
	origin     int64             // the coordinate of the first base
	blocks     paged.List[block] // Those from blockCount on are kept for reuse.
	blockCount int
	total      prefix // of the complete blocks
	pending    []byte // the bases after the complete blocks
}

// A block holds blockLength bases, and the counts of all bases before them.
type block struct {
	before prefix
	words  [wordsPerBlock]word
}

// A word holds one base at each bit position. An unknown base has its bit set in both fields.
type word struct{ c, g uint64 }

// A prefix describes the bases before a position. Its composition counts only known bases.
type prefix struct {
	bed.Composition
	lastC uint64 // 1 if the last base is C, and otherwise 0
}

// extend adds the first length bases of w, where length is from 1 to wordLength.
func (p *prefix) extend(w word, length int) {
	mask := ^uint64(0) >> (wordLength - length)
	c, g := w.c&^w.g&mask, w.g&^w.c&mask
	p.Bases += int64(length - bits.OnesCount64(w.c&w.g&mask))
	p.C += int64(bits.OnesCount64(c))
	p.G += int64(bits.OnesCount64(g))
	p.CpG += int64(bits.OnesCount64(g & (c<<1 | p.lastC)))
	p.lastC = c >> (length - 1)
}

// packWord packs the first wordLength elements of bases.
func packWord(bases []byte) (w word) {
	// The low two bits are 01 only in C, and 10 only in G. The top bit is set only in an unknown base.
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	for i := 0; i < wordLength; i += 8 {
		x := binary.LittleEndian.Uint64(bases[i:])
		w.c |= (x&^(x>>1) | x>>7) & lowBits * gather >> 56 << i
		w.g |= (x>>1&^x | x>>7) & lowBits * gather >> 56 << i
	}
	return w
}

// reset empties x for a record that starts at origin.
func (x *baseIndex) reset(origin int64) {
	x.origin, x.blockCount, x.total, x.pending = origin, 0, prefix{}, x.pending[:0]
}

// addBases appends observation indices.
func (x *baseIndex) addBases(bases []byte) {
	for len(bases) > 0 {
		count := min(len(bases), blockLength-len(x.pending))
		x.pending, bases = append(x.pending, bases[:count]...), bases[count:]
		if len(x.pending) == blockLength {
			x.packPending()
		}
	}
}

// finish makes the last bases available to queries. It pads them with unknown bases, so that the
// end of the record lies in a block.
func (x *baseIndex) finish() {
	for len(x.pending) < blockLength {
		x.pending = append(x.pending, fasta.Unknown)
	}
	x.packPending()
}

func (x *baseIndex) packPending() {
	if x.blockCount == x.blocks.Len() {
		x.blocks.Add(block{})
	}
	b := x.blocks.At(x.blockCount)
	b.before = x.total
	for i := range b.words {
		b.words[i] = packWord(x.pending[i*wordLength:])
		x.total.extend(b.words[i], wordLength)
	}
	x.blockCount++
	x.pending = x.pending[:0]
}

// getPrefix describes the bases before position, which must not precede the record.
func (x *baseIndex) getPrefix(position int64) prefix {
	offset := position - x.origin
	if offset/blockLength >= int64(x.blockCount) {
		return x.total
	}
	b := x.blocks.At(int(offset / blockLength))
	p := b.before
	for i, remaining := 0, int(offset%blockLength); remaining > 0; i, remaining = i+1, remaining-wordLength {
		p.extend(b.words[i], min(remaining, wordLength))
	}
	return p
}

// getComposition returns the composition of the known bases from start up to end.
func (x *baseIndex) getComposition(start, end int64) bed.Composition {
	if start == end {
		return bed.Composition{}
	}
	first, last := x.getPrefix(start), x.getPrefix(end)
	if first.lastC != 0 { // Only then can start split a CpG, which must not count.
		first.CpG = x.getPrefix(start + 1).CpG
	}
	return bed.Composition{
		Bases: last.Bases - first.Bases, C: last.C - first.C, G: last.G - first.G, CpG: last.CpG - first.CpG,
	}
}

// countCpGs returns the number of CpGs whose C lies from start up to end.
func (x *baseIndex) countCpGs(start, end int64) int64 { return x.getComposition(start, end+1).CpG }
