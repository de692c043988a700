package engine

import (
	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/hmm"
)

// A greedyDecoder labels one base at a time. Each step depends on the previous one, so it is serial.
type greedyDecoder struct {
	serialDecoder
	*merger
	stream *hmm.GreedyStream
	path   []int
}

func newGreedyDecoder(method *Method, e *emitter) *greedyDecoder {
	return &greedyDecoder{merger: newMerger(method, e), stream: method.Model.NewGreedyStream()}
}

func (d *greedyDecoder) finishChunk(chunk *batch.Chunk, _ workerResult) error {
	return d.decodeSegments(chunk, func(segment *batch.Segment) (err error) {
		window := hmm.Window{Obs: segment.Bases, From: segment.From, To: segment.To}
		if d.path, err = d.stream.Append(d.path[:0], window); err != nil {
			return err
		}
		d.addPath(segment.Inner(), d.path)
		return nil
	})
}

func (d *greedyDecoder) isSynchronizing([]byte) bool { return false }
