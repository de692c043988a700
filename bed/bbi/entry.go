package bbi

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/internal/spill"
)

// An entry is two numbers and some bytes: the record of both buffers of a spool.
type entry struct {
	first, second uint64
	bytes         []byte
}

func (e entry) append(b []byte) []byte {
	b = binary.AppendUvarint(binary.AppendUvarint(b, e.first), e.second)
	return append(binary.AppendUvarint(b, uint64(len(e.bytes))), e.bytes...)
}

const (
	pageSize    = 2 << 10 // bytes
	pageOverlap = 256     // bytes of the next page, so that an entry on the boundary seldom takes another read
)

// An entryReader reads the entries of a buffer at any offset, through a direct-mapped cache. The
// sorted names of numbered scaffolds (1, 10, 100, 101, ..., 11, 110) alternate among a few
// sequential streams of short reads, each of which would otherwise take a system call.
type entryReader struct {
	buffer *spill.Buffer
	pages  [128]struct {
		start int64
		data  []byte
	}
}

// read returns the entry at offset, and the offset of the next one. The bytes of the entry
// are valid until the next call.
func (r *entryReader) read(offset int64) (e entry, next int64, err error) {
	header, err := r.readBytes(offset, min(3*binary.MaxVarintLen64, r.buffer.Size()-offset))
	if err != nil {
		return entry{}, 0, err
	}
	var numbers [3]uint64
	for i := range numbers {
		number, size := binary.Uvarint(header)
		if size <= 0 {
			return entry{}, 0, io.ErrUnexpectedEOF
		}
		numbers[i], header, offset = number, header[size:], offset+int64(size)
	}
	size := int64(numbers[2])
	data := header
	if size > int64(len(data)) {
		data, err = r.readBytes(offset, size)
	}
	return entry{numbers[0], numbers[1], data[:size]}, offset + size, err
}

// readBytes returns at least size bytes from offset, even with an error.
func (r *entryReader) readBytes(offset, size int64) (data []byte, err error) {
	page := &r.pages[uint64(offset)/pageSize%uint64(len(r.pages))]
	if offset < page.start || offset+size > page.start+int64(len(page.data)) {
		// A page is extended to hold the whole of a range that starts in it.
		page.start = offset &^ (pageSize - 1)
		end := max(min(page.start+pageSize+pageOverlap, r.buffer.Size()), offset+size)
		length := int(end - page.start)
		page.data = slices.Grow(page.data[:0], length)[:length]
		_, err = r.buffer.ReadAt(page.data, page.start)
	}
	return page.data[offset-page.start:], err
}
