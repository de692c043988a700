package sumproduct

import (
	"fmt"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// A Stream completes the work of a Smoother. It buffers each window that depends on
// symbols beyond its overlaps, until it reaches a window whose backward vector converges.
type Stream struct {
	smoother       *Smoother
	maxUnconverged int

	pos        int64     // symbols before the buffered ones
	entry      []float64 // the forward vector at pos
	buffered   tables.Window
	recomputed SpeculativeResult // replaces a result that was not computed for the query
	summary    Summary
}

// NewStream returns a Stream that answers q, and buffers at most maxUnconverged symbols.
func NewStream(q *Query, maxUnconverged int) *Stream {
	return &Stream{smoother: NewSmoother(q), maxUnconverged: maxUnconverged}
}

// Append takes the next window of a sequence with its speculative result, which may be nil,
// and visits the symbols whose posteriors have become final.
func (s *Stream) Append(w tables.Window, result *SpeculativeResult, visit func(obs []byte, summary *Summary)) error {
	smoother, buffered := s.smoother, &s.buffered
	if w.IsFirst() {
		s.pos, *buffered = 0, tables.Window{Obs: buffered.Obs[:0]}
	}
	if w.Len() == 0 {
		return nil
	}
	if result == nil || result.query != smoother.query {
		result = &s.recomputed
		smoother.Add(result, w)
		smoother.Flush()
	}
	if buffered.Len() == 0 && result.isComplete {
		s.pos, s.entry = s.pos+int64(w.Len()), append(s.entry[:0], result.exit...)
		visit(w.Obs[w.From:w.To], &result.summary)
		return nil
	}
	if buffered.Len() == 0 && result.entry != nil { // The rounding errors are then independent of earlier windows too.
		s.entry = append(s.entry[:0], result.entry...)
	}
	if err := s.bufferWindow(w); err != nil || result.backwardEntry == nil {
		return err
	}
	if _, err := smoother.run(*buffered, s.entry, result.backwardEntry, func(from, to int) {
		s.summary.reset()
		summarize(&s.summary, smoother.query, smoother.posteriors, smoother.width)
		visit(buffered.Obs[from:to], &s.summary)
	}); err != nil {
		return tables.ShiftPosition(err, s.pos-int64(buffered.From))
	}
	s.pos, s.entry, buffered.From = s.pos+int64(buffered.Len()), append(s.entry[:0], smoother.exit...), buffered.To
	return nil
}

// bufferWindow adds the symbols of w to the buffered ones, with the overlaps that their k-mers need.
func (s *Stream) bufferWindow(w tables.Window) error {
	contexts, buffered := s.smoother.contexts, &s.buffered
	if err := contexts.Validate(w); err != nil {
		return tables.ShiftPosition(err, s.pos+int64(buffered.Len()-w.From))
	}
	if buffered.Len()+w.Len() > s.maxUnconverged {
		return fmt.Errorf("the posteriors from position %d on have not converged within the limit of %d symbols "+
			"for a model of %d states", s.pos, s.maxUnconverged, s.smoother.stateCount)
	}
	if buffered.Len() == 0 {
		buffered.From = min(contexts.Order, w.From)
		buffered.Obs, buffered.To = append(buffered.Obs[:0], w.Obs[w.From-buffered.From:w.From]...), buffered.From
	}
	buffered.Obs = append(buffered.Obs[:buffered.To], w.Obs[w.From:min(w.To+contexts.Lookahead, len(w.Obs))]...)
	buffered.To += w.Len()
	return nil
}
