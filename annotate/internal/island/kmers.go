package island

import (
	"encoding/binary"
	"math/bits"
)

// kmerLength is long enough that a k-mer rarely recurs by chance in an island.
const kmerLength = 16

// A match is a pair of positions at which the same k-mer starts.
type match struct{ position, indexed int }

// A kmerIndex is a chained hash table of the k-mers in part of a block of under 65,536 bases.
// Few k-mers share a hash, so both methods first collect those that do, in a loop without
// branches, and then follow only their chains. Arrays of 65,536 elements need no bounds checks.
type kmerIndex struct {
	bases      []byte
	shift      uint            // reduces a hash to an index of heads
	heads      [1 << 16]uint16 // by hash: 1 + the position of the last k-mer with that hash, or 0
	collisions [1 << 16]collision
	previous   [1 << 16]uint16 // by position: the head that the k-mer replaced
	matches    []match
}

// A collision is a k-mer with the head of a chain that may hold an equal one.
type collision struct{ position, link uint16 }

// loadKmer returns the k-mer at position.
func loadKmer(bases []byte, position int) [kmerLength]byte {
	return [kmerLength]byte(bases[position : position+kmerLength])
}

// unknownBits has a bit of each byte that only an unknown base sets.
const unknownBits = 0x8080808080808080

func loadUint64(bytes []byte, index int) uint64 { return binary.LittleEndian.Uint64(bytes[index:]) }

// isNonzero returns 0 or 1. A comparison would compile to a branch, which is unpredictable here.
func isNonzero(link uint16) uint16 { return uint16((uint32(link) + 0xffff) >> 16) }

func hashKmer(bases []byte, position int, shift uint) uint16 {
	kmer := (*[kmerLength]byte)(bases[position : position+kmerLength])
	key := binary.LittleEndian.Uint64(kmer[:]) + binary.LittleEndian.Uint64(kmer[8:])<<2
	return uint16(key * 0x9e3779b97f4a7c15 >> (shift & 63))
}

// reset empties the index, and sizes it for up to kmerCount k-mers of bases.
func (x *kmerIndex) reset(bases []byte, kmerCount int) {
	hashBits := min(bits.Len(uint(kmerCount))+3, 16)
	clear(x.heads[:1<<hashBits])
	x.bases, x.shift = bases, uint(64-hashBits)
}

// insert adds the k-mers of bases[from:to], which must start after those that the index holds. It returns a
// match with the previous occurrence for each k-mer that has one. The result is valid until the next call.
func (x *kmerIndex) insert(from, to int) []match {
	bases, shift, count := x.bases[:to], x.shift, uint16(0)
	for position := from; position+kmerLength <= len(bases); position++ {
		head := &x.heads[hashKmer(bases, position, shift)]
		link := *head
		*head, x.previous[uint16(position)] = uint16(position+1), link
		x.collisions[count] = collision{uint16(position), link}
		count += isNonzero(link)
	}
	return x.resolveCollisions(count)
}

// search looks up the k-mers of bases[from:to] that start at intervals of stride, and returns a match
// with the last indexed occurrence for each that has one. The result is valid until the next call.
func (x *kmerIndex) search(from, to, stride int) []match {
	bases, shift, count := x.bases[:to], x.shift, uint16(0)
	for position := from; position+kmerLength <= len(bases); position += stride {
		link := x.heads[hashKmer(bases, position, shift)]
		x.collisions[count] = collision{uint16(position), link}
		count += isNonzero(link)
	}
	return x.resolveCollisions(count)
}

// resolveCollisions returns the matches among the first count collisions. A k-mer with an unknown
// base matches nothing.
func (x *kmerIndex) resolveCollisions(count uint16) []match {
	x.matches = x.matches[:0]
	for _, c := range x.collisions[:count] {
		kmer := loadKmer(x.bases, int(c.position))
		if (binary.LittleEndian.Uint64(kmer[:])|binary.LittleEndian.Uint64(kmer[8:]))&unknownBits != 0 {
			continue
		}
		for link := c.link; link != 0; link = x.previous[link-1] {
			if loadKmer(x.bases, int(link-1)) == kmer {
				x.matches = append(x.matches, match{int(c.position), int(link - 1)})
				break
			}
		}
	}
	return x.matches
}
