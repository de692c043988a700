package engine

import (
	"context"
	"encoding/binary"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/internal/parallel"
	"github.com/cpgscan/cpgscan/internal/spill"
)

const (
	maxSpoolMemory   = 8 << 20   // bytes that are held without a temporary file
	spoolBlockLength = 256 << 10 // bases that are read at once
	// The bases are stored in groups, at four bits each. Byte i of a group holds the bases i and i+8.
	spoolGroupLength = 16
	lowNibbles       = 0x0f0f0f0f0f0f0f0f
)

// A spool stores a record that has no index, so that its bases can be read in any order. Storing
// a base costs a small fraction of decoding it.
type spool struct {
	packed  spill.Buffer
	scratch []byte
}

// fill stores all bases in s, which must be empty, and returns their number. After the first block,
// other goroutines pack and store the bases, so that a long record takes no longer than reading it.
func (s *spool) fill(ctx context.Context, bases io.Reader) (int64, error) {
	s.packed.Memory = maxSpoolMemory
	length, hasEnded := int64(0), false
	read := func(block *[]byte) (bool, error) {
		if hasEnded {
			return false, nil
		}
		*block = slices.Grow((*block)[:0], spoolBlockLength)[:spoolBlockLength]
		n, err := readBlock(bases, *block)
		*block, length, hasEnded = (*block)[:n], length+int64(n), n < spoolBlockLength
		return true, err
	}
	write := func(block *[]byte) error {
		_, err := s.packed.Write(*block)
		return err
	}
	if _, err := read(&s.scratch); err != nil {
		return 0, err
	}
	packBlock(&s.scratch)
	if err := write(&s.scratch); err != nil || hasEnded {
		return length, err
	}
	if err := parallel.Ordered(ctx, 1, read, func() func(*[]byte) { return packBlock }, write); err != nil {
		return 0, err
	}
	return length, nil
}

// packBlock replaces the bases of block by their groups. Its capacity must hold the whole last group.
func packBlock(block *[]byte) {
	groupCount := (len(*block) + spoolGroupLength - 1) / spoolGroupLength
	bases := (*block)[:groupCount*spoolGroupLength]
	for i := range groupCount {
		group := bases[i*spoolGroupLength:][:spoolGroupLength]
		low, high := binary.LittleEndian.Uint64(group), binary.LittleEndian.Uint64(group[8:])
		binary.LittleEndian.PutUint64(bases[8*i:], low&lowNibbles|high&lowNibbles<<4)
	}
	*block = bases[:8*groupCount]
}

// ReadAt implements [io.ReaderAt] for a range within the record.
func (s *spool) ReadAt(bases []byte, position int64) (int, error) {
	skipped := int(position % spoolGroupLength)
	groupCount := (skipped + len(bases) + spoolGroupLength - 1) / spoolGroupLength
	s.scratch = slices.Grow(s.scratch[:0], groupCount*spoolGroupLength)[:groupCount*spoolGroupLength]
	if _, err := s.packed.ReadAt(s.scratch[:8*groupCount], position/spoolGroupLength*8); err != nil {
		return 0, err
	}
	for i := groupCount - 1; i >= 0; i-- {
		nibbles := binary.LittleEndian.Uint64(s.scratch[8*i:])
		group := s.scratch[i*spoolGroupLength:]
		binary.LittleEndian.PutUint64(group, restoreUnknown(nibbles&lowNibbles))
		binary.LittleEndian.PutUint64(group[8:], restoreUnknown(nibbles>>4&lowNibbles))
	}
	return copy(bases, s.scratch[skipped:]), nil
}

// restoreUnknown turns each byte 0x0f of eight bases back into 0xff, the index of an unknown base.
func restoreUnknown(bases uint64) uint64 { return bases | bases&0x0808080808080808*0x1e }

func (s *spool) release() { s.packed.Reset() }

// readBlock fills block unless source ends first. Unlike [io.ReadFull], it keeps an
// [io.ErrUnexpectedEOF] of source, which means a truncated file, apart from the end of a record.
func readBlock(source io.Reader, block []byte) (length int, err error) {
	for length < len(block) && err == nil {
		var n int
		n, err = source.Read(block[length:])
		length += n
	}
	if err == io.EOF {
		return length, nil
	}
	return length, err
}
