package engine

import (
	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/internal/ranges"
	"github.com/cpgscan/cpgscan/internal/spill"
)

// maxRetainedMemory is the number of retained bases that are held without a temporary file.
const maxRetainedMemory = 4 << 20

// A baseRetainer gives access to the bases of the current chunk, and to as many earlier ones as a
// pending island needs. The chunk's overlap usually holds those, and then nothing is copied.
type baseRetainer struct {
	chunk         *batch.Chunk
	retained      spill.Buffer // the bases that precede chunk.Bases
	retainedStart int64
}

func (r *baseRetainer) getChunkStart() int64 { return r.chunk.Start - int64(r.chunk.From) }

// getBounds returns the coordinates that can be read.
func (r *baseRetainer) getBounds() ranges.Range {
	start := r.getChunkStart()
	return ranges.Range{Start: start - r.retained.Size(), End: start + int64(len(r.chunk.Bases))}
}

// ReadAt implements [io.ReaderAt] for coordinates within the bounds.
func (r *baseRetainer) ReadAt(bases []byte, position int64) (n int, err error) {
	if retainedLength := min(r.getChunkStart()-position, int64(len(bases))); retainedLength > 0 {
		if n, err = r.retained.ReadAt(bases[:retainedLength], position-r.retainedStart); err != nil {
			return n, err
		}
	}
	if n < len(bases) {
		n += copy(bases[n:], r.chunk.Bases[position+int64(n)-r.getChunkStart():])
	}
	return n, nil
}

// retainFrom keeps the bases from position on readable while the next chunk of the record is
// the current one.
func (r *baseRetainer) retainFrom(position int64) error {
	if r.chunk.IsLast() {
		r.release()
		return nil
	}
	overlap := len(r.chunk.Bases) - r.chunk.To
	bases, start := r.chunk.Bases[:r.chunk.To-overlap], r.getChunkStart() // The next chunk holds the rest.
	if position >= start || r.retained.Size() == 0 {
		r.release()
		skipped := min(max(position-start, 0), int64(len(bases)))
		bases, r.retainedStart = bases[skipped:], start+skipped
	}
	r.retained.Memory = maxRetainedMemory
	_, err := r.retained.Write(bases)
	return err
}

func (r *baseRetainer) release() { r.retained.Reset() }
