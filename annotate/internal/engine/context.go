package engine

import (
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// A contextWriter passes islands and gaps to a [bed.Context], which requires them to be disjoint.
// Where an island holds all or part of a gap, as a rule's may, the island takes precedence.
type contextWriter struct {
	context    *bed.Context
	pendingGap bed.Interval // the part of the last gap that has not been passed on
	islandEnd  int64
}

func newContextWriter(emit func(bed.Zone) error) *contextWriter {
	return &contextWriter{context: bed.NewContext(emit)}
}

func (w *contextWriter) addGap(gap bed.Interval) error {
	err := w.flushGapUntil(w.pendingGap.End)
	w.pendingGap = gap
	return err
}

func (w *contextWriter) addRegion(r bed.Region) error {
	if r.Label != bed.Island {
		return nil
	}
	if err := w.flushGapUntil(r.Start); err != nil {
		return err
	}
	w.islandEnd = r.End
	return w.context.Island(r)
}

func (w *contextWriter) endSequence(sequence *sink.Sequence) error {
	if err := w.flushGapUntil(w.pendingGap.End); err != nil {
		return err
	}
	*w = contextWriter{context: w.context}
	return w.context.EndSequence(sequence.Name, sequence.Length)
}

func (w *contextWriter) flushGapUntil(position int64) error {
	part := w.pendingGap
	part.Start, part.End = max(part.Start, w.islandEnd), min(part.End, position)
	if part.Len() <= 0 {
		return nil
	}
	w.pendingGap.Start = part.End
	return w.context.Gap(part)
}
