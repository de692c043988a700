package intervals

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/internal/ranges"
	"github.com/cpgscan/cpgscan/internal/spill"
)

const (
	bucketLength = 1 << 15  // the number of consecutive keys that share a bucket
	chunkSize    = 32 << 10 // the number of bytes at which a bucket's buffer goes to the temporary file
)

// A reorderBuffer receives values with integer keys in any order, and returns them by key. It is
// an external distribution sort, which holds one bucket in memory, and a buffer for each other.
type reorderBuffer struct {
	file    spill.Buffer
	buckets []bucket

	// These hold the bucket that was loaded last.
	data   []byte
	values [][]byte
}

// A bucket stores each value after two varints: its key modulo bucketLength, and its size.
type bucket struct {
	chunks []ranges.Range // offsets in the file
	buffer []byte         // follows the chunks
}

// addValue stores a copy of value under key, which must not be negative.
func (r *reorderBuffer) addValue(key int, value []byte) error {
	for len(r.buckets) <= key/bucketLength {
		r.buckets = append(r.buckets, bucket{})
	}
	b := &r.buckets[key/bucketLength]
	b.buffer = binary.AppendUvarint(b.buffer, uint64(key%bucketLength))
	b.buffer = append(binary.AppendUvarint(b.buffer, uint64(len(value))), value...)
	if len(b.buffer) < chunkSize {
		return nil
	}
	start := r.file.Size()
	_, err := r.file.Write(b.buffer)
	b.chunks, b.buffer = append(b.chunks, ranges.Range{Start: start, End: r.file.Size()}), b.buffer[:0]
	return err
}

// loadBucket returns the values of the bucket at index, by key modulo bucketLength, with nil for
// an unused key. They are valid until the next call.
func (r *reorderBuffer) loadBucket(index int) ([][]byte, error) {
	b := &r.buckets[index]
	r.data = r.data[:0]
	for _, chunk := range b.chunks {
		start, size := len(r.data), int(chunk.Len())
		r.data = slices.Grow(r.data, size)[:start+size]
		if _, err := r.file.ReadAt(r.data[start:], chunk.Start); err != nil {
			return nil, fmt.Errorf("reading a temporary file: %w", err)
		}
	}
	r.data = append(r.data, b.buffer...)

	r.values = slices.Grow(r.values[:0], bucketLength)[:bucketLength]
	clear(r.values)
	for data := r.data; len(data) > 0; {
		key, keySize := binary.Uvarint(data)
		size, sizeSize := binary.Uvarint(data[keySize:])
		data = data[keySize+sizeSize:]
		r.values[key], data = data[:size], data[size:]
	}
	return r.values, nil
}
