package batch

import (
	"errors"
	"io"
)

// maxChunks keeps a batch of very short records, with its results, within a CPU's L2 cache.
const maxChunks = 384

// A Source yields records.
type Source interface {
	// Next sets record to the next record, or returns io.EOF after the last.
	Next(record *Record) error
}

// A Record is a sequence, or a section of one, that is to be cut into chunks.
type Record struct {
	Name    string
	Start   int64    // the coordinate of its first base
	Section *Section // nil for a whole record
	Method  int      // identifies the model or rule that decodes it; a batch has only one
	Bases   io.Reader
}

// A Section describes a range that was read from a record that starts at coordinate 0. It is
// cut where the whole record would be, and starts at least one overlap before such a cut.
type Section struct {
	IsFirst, IsLast bool // among the sections of its record
	RecordLength    int64
}

// A Size gives the length of a chunk and of each of its overlaps. An overlap is no longer
// than a chunk.
type Size struct{ Chunk, Overlap int }

// A Reader reads records into batches. It cuts a record at multiples of the chunk length,
// so that a record's chunks do not depend on the records before it.
type Reader struct {
	source Source
	size   Size

	record   Record
	inRecord bool   // record has a chunk that has not been read
	atEOF    bool   // source has no more records
	position int64  // the coordinate of the record's next chunk
	overlaps []byte // the overlaps on both sides of the record's last cut
}

// NewReader returns a Reader of the records of source.
func NewReader(source Source, size Size) *Reader { return &Reader{source: source, size: size} }

// Fill reads the chunks of the next batch into b, and returns false if there are none.
func (r *Reader) Fill(b *Batch) (bool, error) {
	b.Chunks = b.Chunks[:0]
	for used := 0; used < r.size.Chunk/2 && len(b.Chunks) < maxChunks && !r.atEOF; {
		if !r.inRecord {
			err := r.source.Next(&r.record)
			if errors.Is(err, io.EOF) {
				r.atEOF = true
				break
			} else if err != nil {
				return false, err
			}
			r.inRecord, r.position = true, r.record.Start
		}
		if len(b.Chunks) > 0 && b.Method != r.record.Method {
			break
		}
		b.Method = r.record.Method
		b.Chunks = append(b.Chunks, Chunk{})
		chunk := &b.Chunks[len(b.Chunks)-1]
		chunk.Name, chunk.Section = r.record.Name, r.record.Section
		if err := r.readChunk(&chunk.Window, b, used); err != nil {
			return false, err
		}
		used += len(chunk.Bases)
	}
	return len(b.Chunks) > 0, nil
}

// readChunk sets w to the next chunk of the current record, which it reads into b.buffer[start:].
func (r *Reader) readChunk(w *Window, b *Batch, start int) error {
	from, end := len(r.overlaps)/2, start+len(r.overlaps)
	r.reserve(b, end)
	copy(b.buffer[start:], r.overlaps)
	r.overlaps = r.overlaps[:0]
	length := r.size.Chunk
	if r.record.Section != nil {
		length -= int(r.position % int64(length))
	}
	for limit := start + from + length + r.size.Overlap; end < limit; {
		r.reserve(b, end+1)
		n, err := r.record.Bases.Read(b.buffer[end:min(limit, len(b.buffer))])
		end += n
		if err == io.EOF && end < limit {
			w.set(b.buffer[start:end], from, end-start, r.position)
			r.inRecord = false
			return nil
		} else if err != nil && err != io.EOF {
			return err
		}
	}
	w.set(b.buffer[start:end], from, from+length, r.position)
	r.overlaps = append(r.overlaps, w.Bases[w.To-r.size.Overlap:]...)
	r.position = w.End()
	return nil
}

// reserve grows b.buffer to at least length bytes. A small input does not pay for a whole batch.
func (r *Reader) reserve(b *Batch, length int) {
	if length <= len(b.buffer) {
		return
	}
	capacity := r.size.Overlap
	if length > capacity {
		capacity = r.size.Chunk*3/2 + 2*r.size.Overlap
	}
	b.buffer = append(make([]byte, 0, capacity), b.buffer...)[:capacity]
}
