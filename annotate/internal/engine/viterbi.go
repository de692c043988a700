package engine

import (
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/hmm"
)

// A viterbiDecoder labels bases by the most probable path. Workers decode each segment
// speculatively, and the stream verifies and joins their results.
type viterbiDecoder struct {
	*merger
	stream *hmm.Stream

	decidedLength int64         // the number of bases of the ungapped interval that have a label
	undecided     []count.Tally // the other bases, divided wherever the label may change
	runs          []hmm.Run
	boundaries    []int
}

// blockLength is the number of bases that a worker tallies at once. A worker cannot know the final
// boundaries of the labels, but only the blocks that hold one have to be counted again serially.
const blockLength = 2048

type viterbiResult struct {
	pieces     []hmm.Piece   // by segment
	firstBlock []int         // by segment: an index of blocks
	blocks     []count.Tally // of all segments; the last block of a segment may be short
}

func newViterbiDecoder(method *Method, e *emitter) *viterbiDecoder {
	return &viterbiDecoder{merger: newMerger(method, e), stream: method.Model.NewLabelStream()}
}

func (d *viterbiDecoder) newResult() workerResult { return new(viterbiResult) }

func (d *viterbiDecoder) newWorker() func(*batch.Batch, workerResult) {
	speculativeDecoder := d.stream.NewDecoder()
	return func(b *batch.Batch, result workerResult) {
		r := result.(*viterbiResult)
		r.pieces, r.firstBlock, r.blocks = setWindows(r.pieces, b), r.firstBlock[:0], r.blocks[:0]
		for i := range b.Segments { // This precedes decoding, which evicts the bases from the cache.
			r.firstBlock = append(r.firstBlock, len(r.blocks))
			for block := range slices.Chunk(b.Segments[i].Inner(), blockLength) {
				r.blocks = append(r.blocks, count.Tally{})
				r.blocks[len(r.blocks)-1].Set(block)
			}
		}
		speculativeDecoder.Decode(r.pieces)
	}
}

func (d *viterbiDecoder) finishChunk(chunk *batch.Chunk, result workerResult) error {
	r := result.(*viterbiResult)
	return d.decodeSegments(chunk, func(segment *batch.Segment) error {
		return d.appendPiece(&r.pieces[segment.Index], r.blocks[r.firstBlock[segment.Index]:])
	})
}

func (d *viterbiDecoder) isSynchronizing(overlaps []byte) bool {
	return !d.containsGap(overlaps) && d.stream.IsSynchronizing(overlaps)
}

// appendPiece joins a decoded segment to the stream, and passes the labels that become final to the merger.
func (d *viterbiDecoder) appendPiece(piece *hmm.Piece, blocks []count.Tally) (err error) {
	if piece.From == 0 {
		d.decidedLength = 0
	}
	if d.runs, err = d.stream.Append(d.runs[:0], piece); err != nil {
		return err
	}
	d.boundaries = append(d.stream.AppendBoundaries(d.boundaries[:0]), piece.To)
	bases, from := piece.Obs[piece.From:piece.To], 0
	for _, boundary := range d.boundaries {
		d.undecided = append(d.undecided, count.Tally{})
		extendTally(&d.undecided[len(d.undecided)-1], bases, blocks, from, boundary-piece.From)
		from = boundary - piece.From
	}

	next := 0
	for _, run := range d.runs {
		for ; d.decidedLength < run.End; next++ {
			d.addTally(d.model.Label(run.State), &d.undecided[next])
			d.decidedLength += d.undecided[next].Bases
		}
	}
	d.undecided = slices.Delete(d.undecided, 0, next)
	return nil
}

// extendTally adds bases[from:to] to sum, given the tallies of the blocks of bases.
func extendTally(sum *count.Tally, bases []byte, blocks []count.Tally, from, to int) {
	for from < to {
		next := &blocks[from/blockLength]
		if length := min(blockLength-from%blockLength, to-from); int64(length) < next.Bases {
			next = new(count.Tally)
			next.Set(bases[from : from+length])
		}
		sum.Extend(next)
		from += int(next.Bases)
	}
}
