package minplus

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// A job is a window that is not empty, and the normalised costs of entering each
// state at its From. If they are nil, the engine estimates them from the left overlap.
type job struct {
	tables.Window
	entry []int64
}

// boundaryCosts holds the costs of the best paths, by state, at the ends of a window.
type boundaryCosts struct {
	entry   []int64 // before the first symbol, normalised
	leaving []int64 // after the last symbol
	exit    []int64 // after one more transition, normalised; not at the end of a sequence
}

// An engine runs the recurrence.
type engine interface {
	// startJobs takes the next jobs, and may process them all at once.
	startJobs(jobs []job)
	// selectJob completes one of those jobs. Its result is valid until the next call.
	selectJob(job int) (boundaryCosts, error)
	// findRunStart traces back, in the selected job, the best path that is in state at position.
	// It returns the position at which that path entered state, and the previous state. If the
	// path was already in state at From, previous is none.
	findRunStart(state, position int) (start, previous int)
}

func (c *Costs) newEngine() engine {
	if c.UsesSIMD() {
		return newSIMDEngine(c)
	}
	return newGeneralEngine(c)
}

// A SpeculativeResult holds the best paths through a window, which are correct if assumedEntry is.
type SpeculativeResult struct {
	grouping *Grouping // nil if the decoder failed or reached maxSpeculativeBranches
	// The normalised costs of entering each state at From, as the decoder assumed
	// them, and at To.
	assumedEntry, exit []int64
	// The best paths into each state at To, or the one best path if the sequence ends there.
	survivorPaths
}

// A Grouping partitions the states into groups, and so defines the runs of a path.
type Grouping struct {
	Costs *Costs
	// GroupByState gives the group of each state. A run lasts while the path stays in one group.
	GroupByState []int
	// MaxUnmergedRuns is the number of runs of unmerged paths at which a Stream fails.
	MaxUnmergedRuns int
}

// A Decoder does the part of Viterbi decoding that needs no other window. It is scratch space.
type Decoder struct {
	tracer
	grouping *Grouping
	jobs     []job
	results  []*SpeculativeResult // indexed like jobs
}

// NewDecoder returns a Decoder that finds the runs of a grouping.
func NewDecoder(g *Grouping) *Decoder {
	openNodes := slices.Repeat([]int32{none}, len(g.GroupByState))
	engine := g.Costs.newEngine()
	return &Decoder{
		engine: engine, skipper: newSkipper(engine, g.GroupByState),
		group: g.GroupByState, openNodes: openNodes, grouping: g,
	}
}

// maxSpeculativeBranches bounds the nodes of unmerged paths in a SpeculativeResult. Many
// results exist at once, so a window that needs more is left to the Stream.
const maxSpeculativeBranches = 1 << 16

// Add queues a window for Decode, which will store its paths in result.
func (d *Decoder) Add(result *SpeculativeResult, w *tables.Window) {
	costs := d.grouping.Costs
	result.grouping = nil
	if w.Len() == 0 || costs.contexts.Validate(*w) != nil {
		return
	}
	d.jobs, d.results = append(d.jobs, job{}), append(d.results, result)
	j := &d.jobs[len(d.jobs)-1]
	j.Window = *w
	if w.IsFirst() {
		j.entry = costs.start
	}
}

// Decode fills the queued results.
func (d *Decoder) Decode() {
	d.engine.startJobs(d.jobs)
	for i, result := range d.results {
		// After an error, the Stream decodes the window again from the true costs.
		_ = d.traceJob(result, &d.jobs[i].Window, i, maxSpeculativeBranches)
	}
	d.jobs, d.results = d.jobs[:0], d.results[:0]
}

// traceJob sets result to the paths of a job that the engine has started.
func (d *Decoder) traceJob(result *SpeculativeResult, w *tables.Window, job, maxBranches int) error {
	e, err := d.engine.selectJob(job)
	if err != nil {
		return err
	}
	result.assumedEntry, result.exit = result.assumedEntry[:0], result.exit[:0]
	if !w.IsFirst() {
		result.assumedEntry = append(result.assumedEntry, e.entry...)
	}
	d.reset(&result.survivorPaths)
	if w.IsLast() {
		state := d.grouping.Costs.findFinalState(e.leaving)
		if state < 0 {
			return tables.NewNoPathError(w.To)
		}
		d.addLeaf(state, w.To-1)
	} else {
		result.exit = append(result.exit, e.exit...)
		for state, cost := range e.exit {
			if cost >= impossible {
				state = none
			}
			d.addLeaf(state, w.To)
		}
	}
	if !d.trace(maxBranches) {
		return errNotMerged
	}
	result.grouping = d.grouping
	return nil
}
