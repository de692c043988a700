package bases

import "encoding/binary"

// The functions of this file process eight indices at a time.
const everyByte = 0x0101010101010101

var le = binary.LittleEndian

// SetBits sets bits in every index.
func SetBits(indices []byte, bits byte) {
	for word := uint64(bits) * everyByte; len(indices) >= 8; indices = indices[8:] {
		le.PutUint64(indices, le.Uint64(indices)|word)
	}
	for i := range indices {
		indices[i] |= bits
	}
}

// Marks record which of some indices were [Marked].
type Marks struct {
	indices []byte
	// Word i serves the 64 indices from 64i: bit k of its byte j stands for 8k+j.
	words []uint64
}

// Unmark clears the mark of every index, [Unknown] too, which only
// [Marks.Mask] restores.
func Unmark(indices []byte) Marks {
	m := Marks{indices, make([]uint64, (len(indices)+63)/64)}
	m.updateBlocks(func(block *[64]byte, marks uint64) uint64 {
		for k := range 8 {
			word := le.Uint64(block[8*k:])
			marks |= word / uint64(Marked) & everyByte << k
			le.PutUint64(block[8*k:], word&^(uint64(Marked)*everyByte))
		}
		return marks
	})
	return m
}

// Mask makes the indices that were marked [Unknown].
func (m Marks) Mask() {
	m.updateBlocks(func(block *[64]byte, marks uint64) uint64 {
		for k := range 8 {
			le.PutUint64(block[8*k:], le.Uint64(block[8*k:])|marks>>k&everyByte*Unknown)
		}
		return marks
	})
}

// updateBlocks updates every block of indices and its word.
func (m Marks) updateBlocks(update func(block *[64]byte, marks uint64) uint64) {
	blockCount := len(m.indices) / 64
	for i := range blockCount {
		m.words[i] = update((*[64]byte)(m.indices[64*i:]), m.words[i])
	}
	if rest := m.indices[64*blockCount:]; len(rest) > 0 {
		var block [64]byte
		copy(block[:], rest)
		m.words[blockCount] = update(&block, m.words[blockCount])
		copy(rest, block[:])
	}
}
