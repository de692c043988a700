// Package batch cuts a genome into jobs of about equal size. A record is cut into
// chunks at fixed coordinates, and a chunk into segments at its gaps.
package batch

import "github.com/cpgscan/cpgscan/annotate/internal/gap"

// A Batch is one job for a worker: a chunk of a long record, or many short records.
// Filling it again reuses its buffers.
type Batch struct {
	Method   int // the [Record.Method] of all its records
	Chunks   []Chunk
	Segments []Segment // of all chunks, in order
	buffer   []byte
}

// A Window is Bases[From:To] of a longer sequence. The bases before From and after To
// overlap the neighbouring windows. An empty overlap marks an end of the sequence.
type Window struct {
	Bases    []byte
	From, To int
	Start    int64 // the coordinate of Bases[From]
}

// set writes w in place. Copying a struct that has just been built stalls the CPU, which
// is measurable on a genome of short records.
func (w *Window) set(bases []byte, from, to int, start int64) {
	w.Bases, w.From, w.To, w.Start = bases, from, to, start
}

// Inner returns the bases without the overlaps.
func (w *Window) Inner() []byte { return w.Bases[w.From:w.To] }

// End returns the coordinate that follows the inner bases.
func (w *Window) End() int64 { return w.Start + int64(w.To-w.From) }

// IsFirst reports whether the sequence begins with w.
func (w *Window) IsFirst() bool { return w.From == 0 }

// IsLast reports whether the sequence ends with w.
func (w *Window) IsLast() bool { return w.To == len(w.Bases) }

// A Chunk is a window of a record. It is empty only if the record is.
type Chunk struct {
	Window
	Name     string
	Section  *Section // unless nil, IsFirst and IsLast refer to the section, not to the record
	Segments []Segment
}

// A Segment is a window of an ungapped interval: the intersection of that interval with
// a chunk. It is never empty.
type Segment struct {
	Window
	Index int // in Batch.Segments
}

// SplitAtGaps finds the segments of every chunk, given the minimum length of a gap. The
// overlaps must be at least that long, so that a gap that touches a chunk is recognized.
func (b *Batch) SplitAtGaps(minGap int) {
	b.Segments = b.Segments[:0]
	for i := range b.Chunks {
		chunk, first := &b.Chunks[i], len(b.Segments)
		for start, end := range gap.UngappedIntervals(chunk.Bases, minGap) {
			from, to := max(start, chunk.From), min(end, chunk.To)
			if from >= to {
				continue
			}
			b.Segments = append(b.Segments, Segment{})
			segment := &b.Segments[len(b.Segments)-1]
			segment.Index = len(b.Segments) - 1
			segment.set(chunk.Bases[start:end], from-start, to-start, chunk.Start+int64(from-chunk.From))
		}
		chunk.Segments = b.Segments[first:]
	}
}
