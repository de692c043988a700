package engine

import (
	"cmp"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/internal/island"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/paged"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// An emitter passes the decoders' results to the sinks. It scores, filters and selects the
// regions, interleaves the gaps with them, and summarizes each sequence.
type emitter struct {
	config      *Config
	islandLabel int // the index of [bed.Island] in config.Labels, or -1
	tracks      sink.Tracks

	sinks, zoneSinks, posteriorSinks []sink.Sink
	contextWriter                    *contextWriter     // nil unless there is a sink for zones
	onCandidate                      func(ranges.Range) // unless nil, receives islands before they are evaluated
	err                              error              // the first error; no sink is called after it

	// The state of the current sequence.
	sequence        sink.Sequence
	calling         hmm.Calling
	knownOnly       bool                     // see [Method.countsKnownBasesOnly]
	measuresRepeats bool                     // a sink or the calling criteria need the repeats of islands
	clipper         locus.Clipper            // used only under a selection
	segmentEnd      int64                    // the end of the last segment
	gaps            paged.List[ranges.Range] // those that wait for the regions before them
	retainer        baseRetainer
	repeatFinder    island.RepeatFinder
}

// A region is a decoder's result, whether or not its label is reported.
type region struct {
	ranges.Range
	label       int // an index of [Config.Labels]
	composition bed.Composition
	repeats     island.Repeats
	gapLength   int64 // the number of positions of composition that lie in gaps
	startsInCpG bool  // its start lies between the C and the G of a CpG
	isAtEdge    bool  // it touches a gap or an end of the sequence
}

func newEmitter(config *Config, sinks []sink.Sink) *emitter {
	e := &emitter{config: config, islandLabel: slices.Index(config.Labels, bed.Island), sinks: sinks}
	e.sequence.Labels = make([]bed.Composition, len(config.Labels))
	for _, s := range sinks {
		e.tracks |= s.Tracks()
		if s.Tracks()&sink.Zones != 0 {
			e.zoneSinks = append(e.zoneSinks, s)
		}
		if s.Tracks()&sink.Posteriors != 0 {
			e.posteriorSinks = append(e.posteriorSinks, s)
		}
	}
	if e.zoneSinks != nil {
		e.contextWriter = newContextWriter(func(zone bed.Zone) error {
			if config.Selection.Overlaps(zone.Interval) {
				broadcast(e, e.zoneSinks, sink.Sink.AddZone, zone)
			}
			return nil
		})
	}
	return e
}

// broadcast calls a method of each of sinks, unless there has been an error.
func broadcast[T any](e *emitter, sinks []sink.Sink, method func(sink.Sink, T) error, argument T) {
	for i := 0; i < len(sinks) && e.err == nil; i++ {
		e.err = method(sinks[i], argument)
	}
}

func (e *emitter) recordError(err error) {
	if err != nil {
		e.err = cmp.Or(e.err, err)
	}
}

func (e *emitter) newInterval(start, end int64) bed.Interval {
	return bed.Interval{Chrom: e.sequence.Name, Start: start, End: end}
}

// beginChunk is called before the decoders of method finish chunk.
func (e *emitter) beginChunk(chunk *batch.Chunk, method *Method) {
	if chunk.IsFirst() {
		if chunk.Section == nil {
			e.beginSequence(chunk.Name, chunk.Start, method)
		} else if chunk.Section.IsFirst {
			e.beginSequence(chunk.Name, 0, method)
		}
		e.skipTo(chunk.Start)
	}
	e.retainer.chunk = chunk
	broadcast(e, e.sinks, sink.Sink.AddBases, sink.Chunk{Chrom: chunk.Name, Start: chunk.Start, Bases: chunk.Inner()})
	for i := range chunk.Segments {
		segment := &chunk.Segments[i]
		e.addGapUntil(segment.Start)
		e.segmentEnd = segment.End()
		if e.config.Selection != nil {
			e.clipper.AddSegment(segment)
		}
	}
	if chunk.IsLast() {
		e.addGapUntil(chunk.End())
	}
}

// endChunk is called after the decoders have finished chunk.
func (e *emitter) endChunk(chunk *batch.Chunk, decoders []decoder) {
	if e.measuresRepeats {
		pendingStart := chunk.End()
		for _, d := range decoders {
			pendingStart = min(pendingStart, d.getPendingStart())
		}
		e.recordError(e.retainer.retainFrom(pendingStart - island.FlankLength))
	}
	switch {
	case !chunk.IsLast():
	case chunk.Section == nil:
		e.endSequence(chunk.End())
	case chunk.Section.IsLast:
		e.endSequence(chunk.Section.RecordLength)
	}
}

func (e *emitter) beginSequence(name string, start int64, method *Method) {
	labels := e.sequence.Labels
	clear(labels)
	e.sequence = sink.Sequence{}
	e.sequence.Name, e.sequence.Start, e.sequence.Model, e.sequence.Labels = name, start, method.Name, labels
	e.calling, e.knownOnly, e.segmentEnd = method.getCalling(), method.countsKnownBasesOnly(), 0
	e.measuresRepeats = e.tracks&sink.RepeatFractions != 0 || e.calling.MaxRepeatFraction > 0
	if e.config.Selection != nil {
		e.clipper.BeginSequence(e.config.Selection, name, start, e.knownOnly)
	}
	broadcast(e, e.sinks, sink.Sink.BeginSequence, sink.Header{Name: name, Start: start, Model: method.Model})
}

// skipTo passes over the positions before position that are not read, which have no zone.
func (e *emitter) skipTo(position int64) {
	e.emitGapsBefore(position)
	if e.segmentEnd < position && e.contextWriter != nil {
		e.recordError(e.contextWriter.addGap(e.newInterval(e.segmentEnd, position)))
	}
	e.segmentEnd = position
}

func (e *emitter) endSequence(end int64) {
	e.skipTo(end)
	e.sequence.Length = end
	selectedLength := end - e.sequence.Start
	if e.config.Selection != nil {
		selectedLength = e.config.Selection.CountSelected(e.newInterval(e.sequence.Start, end))
	}
	e.sequence.Gaps = selectedLength - e.sequence.WithoutGaps().Bases
	if e.contextWriter != nil {
		e.recordError(e.contextWriter.endSequence(&e.sequence))
	}
	broadcast(e, e.sinks, sink.Sink.EndSequence, &e.sequence)
}

// addGapUntil queues the gap between the last segment and end, if there is one.
func (e *emitter) addGapUntil(end int64) {
	if e.segmentEnd < end {
		e.gaps.Add(ranges.Range{Start: e.segmentEnd, End: end})
		e.segmentEnd = end
	}
}

func (e *emitter) emitGapsBefore(position int64) {
	for i := e.gaps.Start(); i < e.gaps.Len() && e.gaps.At(i).Start < position; i++ {
		gap := e.newInterval(e.gaps.At(i).Start, e.gaps.At(i).End)
		e.gaps.DropBefore(i + 1)
		for part := range e.config.Selection.Intersect(gap) {
			broadcast(e, e.sinks, sink.Sink.AddGap, part)
		}
		if e.contextWriter != nil {
			e.recordError(e.contextWriter.addGap(gap))
		}
	}
}

// measureCandidate takes each island before its evaluation, and returns its repeats if they are needed.
func (e *emitter) measureCandidate(extent ranges.Range) (repeats island.Repeats) {
	if e.onCandidate != nil {
		e.onCandidate(extent)
	}
	if !e.measuresRepeats || e.err != nil {
		return repeats
	}
	bounds := extent
	if e.calling.MaxRepeatFraction > 0 { // Only the calling criteria depend on the flanks.
		bounds = e.retainer.getBounds()
	}
	repeats, err := e.repeatFinder.Measure(e.calling, &e.retainer, extent, bounds)
	e.recordError(err)
	return repeats
}

// addRegion takes the next region of the sequence.
func (e *emitter) addRegion(r *region) {
	e.emitGapsBefore(r.Start)
	interval, selection := e.newInterval(r.Start, r.End), e.config.Selection
	counted := r.composition
	counted.Bases -= r.gapLength
	if selection != nil {
		counted = e.clipper.Clip(r.Range, counted, r.startsInCpG)
	}
	e.sequence.Labels[r.label].Add(counted)
	isSelected := selection.Overlaps(interval)
	if isSelected {
		e.sequence.Selected++
	}
	if !e.config.IsReported[r.label] {
		return
	}

	row := bed.Region{
		Interval: interval, Composition: r.composition, Label: e.config.Labels[r.label], Edge: r.isAtEdge,
		Score: island.ComputeCallingScore(e.calling, r.composition, r.repeats), RepeatFraction: r.repeats.Fraction(),
	}
	if !e.config.passesFilter(row) {
		if isSelected {
			e.sequence.Filtered++
		}
		return
	}
	if isSelected && r.label == e.islandLabel {
		if e.knownOnly {
			e.sequence.Overhang += row.Bases - counted.Bases
		} else {
			e.sequence.Overhang += row.Bases - selection.CountSelected(interval)
		}
	}
	if isSelected {
		broadcast(e, e.sinks, sink.Sink.AddRegion, row)
	}
	if isSelected || selection.Overlaps(e.newInterval(r.Start-bed.MaxShelfDistance, r.End+bed.MaxShelfDistance)) {
		broadcast(e, e.sinks, sink.Sink.AddNearbyRegion, row)
	}
	if e.contextWriter != nil {
		e.recordError(e.contextWriter.addRegion(row))
	}
}

// addPosterior takes the next run of the posterior track.
func (e *emitter) addPosterior(value bed.Value) {
	if e.config.Selection.Overlaps(value.Interval) {
		broadcast(e, e.posteriorSinks, sink.Sink.AddPosterior, value)
	}
}
