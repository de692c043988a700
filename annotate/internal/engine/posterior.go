package engine

import (
	"math"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// A posteriorDecoder runs the forward-backward algorithm. It gives the track of posterior
// probabilities, or labels each base by its most probable label, or both.
type posteriorDecoder struct {
	*merger
	stream      *hmm.PosteriorStream
	givesLabels bool

	// The open run of the track, in which the probability rounds to percent.
	percent          int
	runStart, runEnd int64
}

type posteriorResult struct{ pieces []hmm.Piece } // by segment

// newPosteriorDecoder returns a decoder that gives the track of the tracked labels unless
// they are nil, and gives regions if the method's algorithm is [Posterior].
func newPosteriorDecoder(method *Method, e *emitter, tracked []bool) *posteriorDecoder {
	d := &posteriorDecoder{merger: newMerger(method, e), givesLabels: method.Algorithm == Posterior}
	output := hmm.PosteriorOutput{Tracked: tracked}
	if tracked != nil {
		output.Percent = d.addPercent
	}
	if d.givesLabels {
		output.Label = d.addBases
	}
	d.stream = method.Model.NewPosteriorStream(output)
	return d
}

func (d *posteriorDecoder) newResult() workerResult { return new(posteriorResult) }

func (d *posteriorDecoder) newWorker() func(*batch.Batch, workerResult) {
	smoother := d.stream.NewSmoother()
	return func(b *batch.Batch, result workerResult) {
		r := result.(*posteriorResult)
		r.pieces = setWindows(r.pieces, b)
		smoother.Smooth(r.pieces)
	}
}

func (d *posteriorDecoder) finishChunk(chunk *batch.Chunk, result workerResult) error {
	r := result.(*posteriorResult)
	return d.decodeSegments(chunk, func(segment *batch.Segment) error {
		if segment.IsFirst() {
			d.runStart, d.runEnd = segment.Start, segment.Start
		}
		if err := d.stream.Append(&r.pieces[segment.Index]); err != nil {
			return err
		}
		if segment.IsLast() {
			d.closeRun()
		}
		return nil
	})
}

func (d *posteriorDecoder) getPendingStart() int64 {
	if !d.givesLabels {
		return math.MaxInt64
	}
	return d.merger.getPendingStart()
}

func (d *posteriorDecoder) isSynchronizing(overlaps []byte) bool {
	return !d.containsGap(overlaps) && d.stream.IsSynchronizing(overlaps)
}

// addPercent sets the probability of the next length bases.
func (d *posteriorDecoder) addPercent(percent, length int) {
	if percent != d.percent {
		d.closeRun()
		d.percent = percent
	}
	d.runEnd += int64(length)
}

func (d *posteriorDecoder) closeRun() {
	if d.runStart < d.runEnd {
		interval := d.emitter.newInterval(d.runStart, d.runEnd)
		d.emitter.addPosterior(bed.Value{Interval: interval, Value: float64(d.percent) / 100})
		d.runStart = d.runEnd
	}
}
