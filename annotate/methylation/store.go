package methylation

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sort"

	"github.com/cpgscan/cpgscan/internal/spill"
)

// A row is one call, as it is stored.
type row struct {
	key   uint64 // from makeKey
	value uint64 // from packCounts or, in a format without counts, the level in levelUnits
}

const (
	// levelUnits is the stored level of a fully methylated site. It keeps four decimals of a percentage.
	levelUnits = 1_000_000
	// maxReads is the limit of a count column, which keeps packed counts exact in a float64.
	maxReads = 10_000_000

	positionBits = 38
	maxPosition  = 1<<positionBits - 1
	maxSequences = 1<<(64-positionBits) - 1

	// bufferSize is the number of bytes that are written to a temporary file, or read from it, at once.
	bufferSize = 16 << 10
	maxRowSize = 2 * binary.MaxVarintLen64
	// checkpointInterval is the greatest number of rows that a seek decodes.
	checkpointInterval = 1 << 14
)

// makeKey returns a key that orders rows by the index of their sequence and then by position.
func makeKey(sequence int32, position int64) uint64 {
	return uint64(sequence)<<positionBits | uint64(min(position, maxPosition))
}

func (r row) getSequence() int32 { return int32(r.key >> positionBits) }
func (r row) getPosition() int64 { return int64(r.key & maxPosition) }

// packCounts numbers the pairs of counts in order of reads, so that those of usual depths make a
// varint of one or two bytes.
func packCounts(reads, methylated int64) uint64 { return uint64(reads*(reads+1)/2 + methylated) }

func unpackCounts(value uint64) (reads, methylated int64) {
	reads = int64(math.Sqrt(float64(8*value+1))-1) / 2
	return reads, int64(value) - reads*(reads+1)/2
}

// A rowStore holds rows in a temporary file. Each is two varints: the difference from the previous
// key, modulo 2^64, and the value.
type rowStore struct {
	data spill.Buffer
	// checkpoints locates the first row of each sequence, and every checkpointInterval-th row.
	checkpoints []checkpoint
	rowCount    uint64
	lastKey     uint64
}

// A checkpoint is a location from which rows can be decoded.
type checkpoint struct {
	previousKey uint64
	offset      int64
}

func newRowStore() *rowStore { return &rowStore{data: spill.Buffer{Memory: bufferSize}} }

func (s *rowStore) getEnd() checkpoint { return checkpoint{s.lastKey, s.data.Size()} }

// add appends rows. Checkpoints are recorded only if indexed is true, which requires sorted rows.
func (s *rowStore) add(rows []row, indexed bool) error {
	var buffer [bufferSize]byte
	for group := range slices.Chunk(rows, bufferSize/maxRowSize) {
		encoded := buffer[:0]
		for _, r := range group {
			if indexed && (s.rowCount%checkpointInterval == 0 || (r.key^s.lastKey)>>positionBits != 0) {
				s.checkpoints = append(s.checkpoints, checkpoint{s.lastKey, s.data.Size() + int64(len(encoded))})
			}
			encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, r.key-s.lastKey), r.value)
			s.rowCount++
			s.lastKey = r.key
		}
		if _, err := s.data.Write(encoded); err != nil {
			return err
		}
	}
	return nil
}

// endKey is the key of a cursor that has no more rows. It exceeds every other key.
const endKey = math.MaxUint64

// A cursor reads the rows of a store in order.
type cursor struct {
	row    // the current row
	store  *rowStore
	offset int64  // of the first byte that has not been read into buffer
	end    int64  // the offset at which the rows end
	buffer []byte // the backing array of unread
	unread []byte
	// previousKey is the key of the row before the current one.
	previousKey uint64
	err         error
}

// newCursor returns a cursor at the first of the rows between start and the offset end.
func (s *rowStore) newCursor(start checkpoint, end int64) *cursor {
	c := &cursor{store: s, end: end, buffer: make([]byte, min(bufferSize, end-start.offset))}
	c.moveTo(start)
	return c
}

func (c *cursor) moveTo(start checkpoint) {
	c.key, c.offset, c.unread = start.previousKey, start.offset, nil
	c.advance()
}

// advance moves to the next row. After the last row or an error, the key is endKey.
func (c *cursor) advance() {
	if len(c.unread) < maxRowSize && c.offset < c.end {
		c.fillBuffer()
	}
	c.previousKey = c.key
	if len(c.unread) == 0 {
		c.key = endKey
		return
	}
	difference, i := binary.Uvarint(c.unread)
	value, j := binary.Uvarint(c.unread[i:])
	c.row, c.unread = row{c.key + difference, value}, c.unread[i+j:]
}

func (c *cursor) fillBuffer() {
	kept := copy(c.buffer, c.unread)
	size := min(int64(len(c.buffer)-kept), c.end-c.offset)
	c.unread = c.buffer[:kept+int(size)]
	if err := readTemporary(&c.store.data, c.unread[kept:], c.offset); err != nil {
		c.err, c.unread = err, nil
	}
	c.offset += size
}

// seek moves to the first row whose key is at least key. The store must be indexed.
func (c *cursor) seek(key uint64) {
	checkpoints := c.store.checkpoints
	next := sort.Search(len(checkpoints), func(i int) bool { return checkpoints[i].previousKey >= key })
	start := checkpoints[max(next-1, 0)]
	if c.previousKey >= key || c.previousKey < start.previousKey {
		c.moveTo(start)
	}
	for c.key < key {
		c.advance()
	}
}

// readTemporary fills p from data at offset.
func readTemporary(data *spill.Buffer, p []byte, offset int64) error {
	_, err := data.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		return errors.New("the methylation calls have been closed")
	}
	if err != nil {
		return fmt.Errorf("reading a temporary file: %w", err)
	}
	return nil
}
