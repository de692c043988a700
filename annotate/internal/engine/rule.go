package engine

import (
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/internal/paged"
)

// A ruleDecoder gives the islands of a rule, and the background between them and the gaps.
// Workers pack the bases and test the windows of each chunk, and the search itself is serial.
type ruleDecoder struct {
	emitter         *emitter
	rule            rule.Rule
	finder          *rule.Finder
	backgroundLabel int

	offset    int64                        // the coordinate of the record's first base
	emitted   rule.Cursor                  // the end of the last region
	intervals paged.List[ungappedInterval] // those that extend beyond emitted; the last may still grow
}

// An ungappedInterval has positions that count from the record's first base.
type ungappedInterval struct {
	start int64
	end   rule.Cursor
}

// A ruleResult holds the packed chunks of a batch.
type ruleResult struct {
	packer        *rule.Packer // owns the memory of chunks
	chunks        []rule.Chunk
	finishedCount int // the number of chunks that finishChunk has taken
}

func newRuleDecoder(r rule.Rule, e *emitter) *ruleDecoder {
	return &ruleDecoder{
		emitter: e, rule: r, finder: rule.NewFinder(r), backgroundLabel: slices.Index(e.config.Labels, Background),
	}
}

func (d *ruleDecoder) newResult() workerResult { return &ruleResult{packer: d.finder.NewPacker()} }

func (d *ruleDecoder) newWorker() func(*batch.Batch, workerResult) {
	return func(b *batch.Batch, result workerResult) {
		r := result.(*ruleResult)
		r.packer.Reset()
		r.chunks, r.finishedCount = r.chunks[:0], 0
		for i := range b.Chunks {
			r.chunks = append(r.chunks, r.packer.Pack(b.Chunks[i].Inner()))
		}
	}
}

func (d *ruleDecoder) isSynchronizing(overlaps []byte) bool {
	return rule.NewFinder(d.rule).IsSeparator(overlaps)
}

func (d *ruleDecoder) getPendingStart() int64 { return d.offset + d.finder.MinPendingStart() }

func (d *ruleDecoder) finishChunk(chunk *batch.Chunk, result workerResult) error {
	if chunk.IsFirst() {
		d.finder.Reset()
		d.offset, d.emitted = chunk.Start, rule.Cursor{}
	}
	r := result.(*ruleResult)
	islands := d.finder.AppendChunk(&r.chunks[r.finishedCount], chunk.IsLast())
	r.finishedCount++
	for i := range chunk.Segments {
		segment := &chunk.Segments[i]
		if segment.IsFirst() {
			d.intervals.Add(ungappedInterval{start: segment.Start - d.offset})
		}
		d.intervals.At(d.intervals.Len() - 1).end = d.finder.CursorAt(segment.End() - d.offset)
	}
	for _, island := range islands {
		d.emitIsland(island)
	}
	if chunk.IsLast() {
		d.finishIntervals(chunk.End() - d.offset)
	} else { // An interval that reaches the end of the chunk may continue.
		d.finishIntervals(min(d.finder.MinPendingStart(), chunk.End()-d.offset-1))
	}
	return nil
}

// finishIntervals emits the remainder of each ungapped interval that ends at or before position.
func (d *ruleDecoder) finishIntervals(position int64) {
	for i := d.intervals.Start(); i < d.intervals.Len() && d.intervals.At(i).end.Pos <= position; i++ {
		interval := *d.intervals.At(i)
		d.intervals.DropBefore(i + 1)
		d.emitBackground(interval, interval.end)
	}
}

// emitBackground emits what remains of interval before end. Everything before interval has been emitted.
func (d *ruleDecoder) emitBackground(interval ungappedInterval, end rule.Cursor) {
	start := d.emitted
	if start.Pos < interval.start {
		start = start.SkipGap(interval.start)
	}
	if start.Pos < end.Pos {
		isAtEdge := start.Pos == interval.start || end.Pos == interval.end.Pos
		d.emitRegion(&region{label: d.backgroundLabel, isAtEdge: isAtEdge}, start, end)
	}
}

func (d *ruleDecoder) emitIsland(island rule.Island) {
	start, end := island.From.Pos, island.To.Pos
	d.finishIntervals(start)
	r := region{label: d.emitter.islandLabel, isAtEdge: true, gapLength: end - start}
	for i := d.intervals.Start(); i < d.intervals.Len() && d.intervals.At(i).start < end; i++ {
		interval := *d.intervals.At(i)
		d.emitBackground(interval, island.From)
		r.isAtEdge = start <= interval.start || end >= interval.end.Pos
		r.gapLength -= min(end, interval.end.Pos) - max(start, interval.start)
	}
	d.emitRegion(&r, island.From, island.To)
}

// emitRegion completes r from its start and end, and passes it to the emitter.
func (d *ruleDecoder) emitRegion(r *region, start, end rule.Cursor) {
	r.Start, r.End = d.offset+start.Pos, d.offset+end.Pos
	r.composition, r.startsInCpG = start.CountUntil(end), start.InCpG()
	if r.label == d.emitter.islandLabel {
		r.repeats = d.emitter.measureCandidate(r.Range)
	}
	d.emitter.addRegion(r)
	d.emitted = end
}
