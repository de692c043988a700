package fasta

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
	"github.com/cpgscan/cpgscan/internal/unknown"
)

const (
	pageSize        = 256 << 10 // known bases that are allocated, and released, together
	previewReadSize = 32 << 10  // indices read at a time
	// smallSegmentCount suffices for a genome in chromosomes. As many headers are allocated together.
	smallSegmentCount = 256

	// These end a preview early, so that its memory stays near its limit.
	maxSegments  = 1 << 15
	maxNameBytes = 2 << 20
)

// Preview reads the start of the genome, up to limit known bases, and calls visit with each
// ungapped interval of them in order. It ignores the case of letters, even under [Options.Mask].
// It may be called once, before the first Next; Next and Read then still deliver the whole genome.
//
// An interval ends at an unknown base, at the end of a record, and after every 262,144th known
// base of the genome, so intervals do not depend on how the genome is stored. They must not be
// modified, and are valid until the first Next.
//
// The bases stay in memory until they have been read again, but runs of unknown bases take none.
// The preview ends early after 32,768 intervals and records without one, or 2 MiB of names.
func (r *Reader) Preview(limit int, visit func(bases []byte)) error {
	if r.hasStarted {
		return errors.New("fasta: Preview must be called once, before Next")
	}
	r.hasStarted = true
	if err := r.checkState(); err != nil {
		return err
	}
	mask := r.files.options.Mask
	if mask {
		r.files.setCase(bases.Marked)
		defer r.files.setCase(bases.Masked)
	}
	recording := recorder{capacity: limit}
	if err := recording.readFiles(&r.files); err != nil {
		return r.fail(err)
	}
	if mask {
		recording.extractMarks()
	}
	for _, s := range recording.segments {
		if len(s.bases) > 0 {
			visit(slices.Clip(s.bases))
		}
	}
	if len(recording.overflow) > 0 {
		recording.segments = append(recording.segments, segment{bases: recording.overflow})
	}
	r.replay = recording.replay
	return nil
}

// A recorder stores the start of a genome for a replay.
type recorder struct {
	replay
	capacity    int // the number of known bases that may still be stored
	nameBytes   int
	pages       [][]byte
	freeBytes   []byte // the unused suffix of the last page
	freeHeaders []header
	overflow    []byte // indices that were read past the end of the preview
}

func (r *recorder) isFull() bool {
	return r.capacity <= 0 || len(r.segments) > maxSegments || r.nameBytes > maxNameBytes
}

func (r *recorder) readFiles(files *concatenation) error {
	buffer := make([]byte, previewReadSize)
	for !r.isFull() {
		n, err := files.Read(buffer)
		r.overflow = r.addIndices(buffer[:n])
		if errors.Is(err, io.EOF) && len(r.overflow) == 0 {
			h := r.allocateHeader()
			if err = files.readHeader(h); errors.Is(err, io.EOF) {
				return nil
			}
			r.addSegment(h)
			r.nameBytes += len(h.name)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// addSegment starts a segment. It grows the slice only once for a genome of many short records.
func (r *recorder) addSegment(h *header) {
	if len(r.segments) == smallSegmentCount {
		r.segments = slices.Grow(r.segments, maxSegments)
	}
	r.segments = append(r.segments, segment{header: h})
}

func (r *recorder) allocateHeader() (h *header) {
	if len(r.freeHeaders) == 0 {
		r.freeHeaders = make([]header, smallSegmentCount)
	}
	h, r.freeHeaders = &r.freeHeaders[0], r.freeHeaders[1:]
	return h
}

// addIndices stores indices of the current record, and returns those that exceed the capacity.
func (r *recorder) addIndices(indices []byte) []byte {
	for len(indices) > 0 && !r.isFull() {
		last := &r.segments[len(r.segments)-1]
		switch unknownCount := unknown.CountLeading(indices); {
		case len(last.bases) > 0 && (unknownCount > 0 || len(r.freeBytes) == 0):
			r.addSegment(nil)
		case unknownCount > 0:
			last.unknownCount += int64(unknownCount)
			indices = indices[unknownCount:]
		default:
			known, _, _ := bytes.Cut(indices, []byte{Unknown})
			indices = indices[r.extendSegment(last, known):]
		}
	}
	return indices
}

// extendSegment appends to last as many known bases as fit in its page, and returns their number.
func (r *recorder) extendSegment(last *segment, known []byte) int {
	if len(r.freeBytes) == 0 {
		r.freeBytes = make([]byte, min(pageSize, r.capacity))
		r.pages = append(r.pages, r.freeBytes)
	}
	if last.bases == nil {
		last.bases = r.freeBytes[:0]
	}
	n := copy(r.freeBytes, known)
	last.bases = last.bases[:len(last.bases)+n]
	r.freeBytes = r.freeBytes[n:]
	r.capacity -= n
	return n
}

// extractMarks removes the lower-case marks from the stored bases, and keeps them for the replay.
func (r *recorder) extractMarks() {
	for _, page := range r.pages {
		r.marks = append(r.marks, bases.Unmark(page))
	}
	bases.Unmark(r.overflow).Mask()
}
