package engine

import (
	"errors"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/hmm"
)

// A decoder turns bases into regions or posteriors, which it passes to the emitter. It serves one
// scan, and sees every batch twice: on any worker, and then chunk by chunk in input order.
type decoder interface {
	// newResult returns a buffer for a worker's result, which is reused for one batch after another.
	newResult() workerResult
	// newWorker returns a function that does the part of the work that needs no other batch.
	newWorker() func(*batch.Batch, workerResult)
	// finishChunk completes a chunk, given the result for its batch. After the last chunk of a
	// record, the emitter has received all results for that record.
	finishChunk(*batch.Chunk, workerResult) error
	// getPendingStart returns a coordinate before which no island that is yet to be emitted starts.
	getPendingStart() int64
	// isSynchronizing reports whether it can prove that the results on either side of the two
	// overlaps of a cut between chunks do not depend on the bases on the other side. Any goroutine
	// may call it.
	isSynchronizing(overlaps []byte) bool
}

// A workerResult is what a worker passes to finishChunk. Only its decoder knows its type.
type workerResult any

// serialDecoder is embedded by the decoders that have no work for the workers.
type serialDecoder struct{}

func (serialDecoder) newResult() workerResult { return nil }

func (serialDecoder) newWorker() func(*batch.Batch, workerResult) {
	return func(*batch.Batch, workerResult) {}
}

// A decoderSet holds the decoders of one method in one scan: one for the regions, and
// possibly a second for the posteriors.
type decoderSet struct {
	Method
	decoders []decoder
}

func newDecoderSet(method Method, e *emitter) (*decoderSet, error) {
	set := &decoderSet{Method: method}
	needsPosteriors := e.tracks&sink.Posteriors != 0
	if method.Model == nil {
		if needsPosteriors {
			return nil, errors.New("a rule counts bases and gives no probabilities")
		}
		set.decoders = []decoder{newRuleDecoder(method.Rule, e)}
		return set, nil
	}
	switch method.Algorithm {
	case Viterbi:
		set.decoders = []decoder{newViterbiDecoder(&set.Method, e)}
	case Greedy:
		set.decoders = []decoder{newGreedyDecoder(&set.Method, e)}
	}
	var tracked []bool
	if needsPosteriors {
		var err error
		if tracked, err = FindTrackedLabels(method.Model); err != nil {
			return nil, err
		}
	}
	if method.Algorithm == Posterior || needsPosteriors {
		set.decoders = append(set.decoders, newPosteriorDecoder(&set.Method, e, tracked))
	}
	return set, nil
}

// isSynchronizing reports whether the overlaps of a cut are synchronizing for all decoders.
func (s *decoderSet) isSynchronizing(overlaps []byte) bool {
	return !slices.ContainsFunc(s.decoders, func(d decoder) bool { return !d.isSynchronizing(overlaps) })
}

// setWindows returns an [hmm.Piece] for each segment of b. It reuses pieces and their buffers.
func setWindows(pieces []hmm.Piece, b *batch.Batch) []hmm.Piece {
	pieces = slices.Grow(pieces[:0], len(b.Segments))[:len(b.Segments)]
	for i := range b.Segments {
		segment, window := &b.Segments[i], &pieces[i].Window
		window.Obs, window.From, window.To = segment.Bases, segment.From, segment.To
	}
	return pieces
}
