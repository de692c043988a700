package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/annotate/internal/gap"
	"github.com/cpgscan/cpgscan/annotate/internal/island"
	"github.com/cpgscan/cpgscan/hmm"
)

// A merger serves the decoders of a model, which restart in each ungapped interval. It merges
// adjacent bases with one label into a region. An island that fails the model's calling criteria
// becomes background, and merges with the background beside it.
type merger struct {
	emitter   *emitter
	model     *hmm.Model
	calling   hmm.Calling
	minGap    int
	knownOnly bool  // see [Method.countsKnownBasesOnly]
	labels    []int // by label of the model: its index in [Config.Labels]

	intervalStart int64    // the start of the current ungapped interval
	open          labelRun // the region that is being extended
	previous      labelRun // the region before an open island, until that is accepted; otherwise empty
}

// A labelRun holds consecutive bases with one label.
type labelRun struct {
	count.Tally
	label       int // an index of [Config.Labels]
	start       int64
	startsInCpG bool
	repeats     island.Repeats
}

// noRun is the open region between ungapped intervals, where no island is pending.
var noRun = labelRun{start: math.MaxInt64}

func (r *labelRun) getEnd() int64 { return r.start + r.Bases }

func newMerger(method *Method, e *emitter) *merger {
	m := &merger{
		emitter: e, model: method.Model, calling: method.getCalling(),
		minGap: method.getMinGap(), knownOnly: method.countsKnownBasesOnly(), open: noRun,
	}
	indices := make(map[string]int, len(e.config.Labels))
	for i, label := range e.config.Labels {
		indices[label] = i
	}
	for _, label := range method.Model.Labels() {
		m.labels = append(m.labels, indices[label])
	}
	return m
}

func (m *merger) containsGap(bases []byte) bool { return gap.Contains(bases, m.minGap) }

// decodeSegments calls decode for each segment of chunk. When decode returns from the last
// segment of an ungapped interval, it must have labelled all of that interval, or none.
func (m *merger) decodeSegments(chunk *batch.Chunk, decode func(*batch.Segment) error) error {
	for i := range chunk.Segments {
		segment := &chunk.Segments[i]
		if segment.IsFirst() {
			m.beginInterval(segment.Start)
		}
		if err := decode(segment); err != nil {
			return m.wrapError(err, chunk.Name, segment.End())
		}
		if segment.IsLast() {
			m.endInterval()
		}
	}
	return nil
}

// wrapError adds the record's name and a 1-based position to an error from decoding up to end.
func (m *merger) wrapError(err error, name string, end int64) error {
	if noPath, ok := errors.AsType[*hmm.NoPathError](err); ok {
		located := &hmm.NoPathError{Pos: min(m.intervalStart+noPath.Pos+1, end)}
		return fmt.Errorf("%s: %w: the model gives probability zero to the bases from %d to there",
			name, located, m.intervalStart+1)
	}
	return fmt.Errorf("%s, in the ungapped interval from base %d: %w", name, m.intervalStart+1, err)
}

func (m *merger) beginInterval(start int64) { m.intervalStart, m.open.start = start, start }

func (m *merger) endInterval() {
	if !m.isEmpty(&m.open.Tally) {
		m.evaluateIsland()
		m.emitRun(&m.previous, false)
		m.emitRun(&m.open, true)
	}
	m.open = noRun
}

func (m *merger) getPendingStart() int64 {
	if m.open.label == m.emitter.islandLabel || m.isEmpty(&m.open.Tally) {
		return m.open.start
	}
	return m.open.getEnd()
}

// isEmpty reports whether tally holds no base that a region counts.
func (m *merger) isEmpty(tally *count.Tally) bool {
	return tally.Bases == 0 || m.knownOnly && tally.Known() == 0
}

// addTally gives the next bases a label of the model.
func (m *merger) addTally(modelLabel int, tally *count.Tally) {
	switch label := m.labels[modelLabel]; {
	case label == m.open.label || m.isEmpty(tally):
	case m.isEmpty(&m.open.Tally):
		m.open.label = label
	default:
		m.evaluateIsland()
		if label != m.open.label {
			m.beginRun(label, m.open.SplitsCpG(tally))
		}
	}
	m.open.Extend(tally)
}

// addBases is addTally for one or more bases that have not been counted.
func (m *merger) addBases(modelLabel int, bases []byte) {
	var tally count.Tally
	tally.Set(bases)
	m.addTally(modelLabel, &tally)
}

// addPath labels one or more bases by their states.
func (m *merger) addPath(bases []byte, path []int) {
	from := 0
	for i, state := range path {
		if state != path[from] {
			m.addBases(m.model.Label(path[from]), bases[from:i])
			from = i
		}
	}
	m.addBases(m.model.Label(path[from]), bases[from:])
}

// beginRun closes the open region, and opens an empty one after it.
func (m *merger) beginRun(label int, startsInCpG bool) {
	m.emitRun(&m.previous, false)
	m.previous, m.open = m.open, labelRun{label: label, start: m.open.getEnd(), startsInCpG: startsInCpG}
	if label != m.emitter.islandLabel {
		m.emitRun(&m.previous, false)
	}
}

// evaluateIsland measures the repeats of the open region if it is an island, which must be
// complete, and turns it into background if it fails the calling criteria.
func (m *merger) evaluateIsland() {
	if m.open.label != m.emitter.islandLabel {
		return
	}
	extent, composition := m.open.Trim(m.open.start, m.knownOnly)
	m.open.repeats = m.emitter.measureCandidate(extent)
	if island.IsAccepted(m.calling, composition, m.open.repeats) {
		return
	}
	m.open.label, m.open.repeats = slices.Index(m.emitter.config.Labels, Background), island.Repeats{}
	if m.previous.Bases > 0 && m.previous.label == m.open.label {
		m.previous.Extend(&m.open.Tally)
		m.open, m.previous = m.previous, labelRun{}
	}
}

// emitRun passes run to the emitter unless it has no bases, and empties it.
func (m *merger) emitRun(run *labelRun, endsInterval bool) {
	if run.Bases == 0 {
		return
	}
	r := region{label: run.label, startsInCpG: run.startsInCpG, repeats: run.repeats}
	r.Range, r.composition = run.Trim(run.start, m.knownOnly)
	r.isAtEdge = endsInterval || run.start == m.intervalStart
	m.emitter.addRegion(&r)
	*run = labelRun{}
}
