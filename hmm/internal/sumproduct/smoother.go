package sumproduct

import "github.com/cpgscan/cpgscan/hmm/internal/tables"

// A SpeculativeResult holds what a Smoother computed from one window and its overlaps.
type SpeculativeResult struct {
	query *Query // that it was computed for
	// The forward vector that enters the first position and the backward vector that enters the
	// last. Each is nil if it did not converge within its overlap.
	entry, backwardEntry []float64

	isComplete bool // whether the following fields are set
	summary    Summary
	exit       []float64 // the forward vector after the last position
}

// A Smoother computes the posteriors of a window from the window and its overlaps
// alone, where that is possible. It is scratch space.
type Smoother struct {
	forwardBackward
	query *Query
	simd  simdEngine
	// queue holds the windows whose bodies have been added to simd, in the same order.
	queue []queuedWindow
}

// A queuedWindow awaits the SIMD engine, which takes all of it but a short tail.
type queuedWindow struct {
	result *SpeculativeResult
	tail   tables.Window
}

// NewSmoother returns a Smoother that answers q.
func NewSmoother(q *Query) *Smoother {
	return &Smoother{Factors: q.factors, query: q, simd: simdEngine{query: q}}
}

// Add computes the result of w, by the time that Flush returns. The result is complete if the
// posteriors converge within both overlaps of w, which means that no symbols beyond them could
// change a posterior by more than about one part in a million.
func (s *Smoother) Add(result *SpeculativeResult, w tables.Window) {
	result.query, result.isComplete = s.query, false
	result.entry, result.backwardEntry = s.findForwardEntry(w), s.findBackwardEntry(w)
	if result.entry == nil || result.backwardEntry == nil ||
		s.stateCount > maxConvergenceStates || w.Len() == 0 || s.contexts.Validate(w) != nil {
		return
	}
	result.summary.reset()
	body := tables.Window{Obs: w.Obs, From: w.From, To: w.From + getSIMDLength(w.Len())}
	if body.Len() == 0 || s.query.simd == nil {
		s.complete(result, w, result.entry)
		return
	}

	needsBothLanes := body.Len() >= minSplitLength
	if needsBothLanes {
		s.Flush()
	}
	w.From, result.exit = body.To, append(result.exit[:0], result.backwardEntry...)
	s.loadTile(w.Obs, w.From, w.To)
	s.runPass(&s.backwardSweep, backward, result.exit, s.emissionIDs)
	s.simd.addJob(body, result.entry, s.backwardSweep.GetLeaving(0))
	s.queue = append(s.queue, queuedWindow{result, w})
	if needsBothLanes || len(s.queue) == sumLaneCount {
		s.Flush()
	}
}

// Flush completes the results of all windows that have been added.
func (s *Smoother) Flush() {
	if len(s.queue) == 0 {
		return
	}
	s.simd.computeBlocks()
	for i, queued := range s.queue {
		s.simd.summarizeJob(i, &queued.result.summary, queued.result.exit)
		s.complete(queued.result, queued.tail, queued.result.exit)
	}
	s.queue = s.queue[:0]
	s.simd.reset()
}

// complete adds w, the remainder of a window, to result, given the forward vector that enters w.
func (s *Smoother) complete(result *SpeculativeResult, w tables.Window, entry []float64) {
	_, err := s.run(w, entry, result.backwardEntry, func(int, int) {
		summarize(&result.summary, s.query, s.posteriors, s.width)
	})
	result.isComplete, result.exit = err == nil, append(result.exit[:0], s.exit...)
}
