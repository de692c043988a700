package sumproduct

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// maxConvergenceStates bounds the cost of converge, which takes a pass for each state. A
// larger model is left to the Stream, which buffers each sequence to its end.
const maxConvergenceStates = 512

// IsSynchronizing reports whether the posteriors converge within each half of obs, when the
// halves are the overlaps of two adjacent windows.
func (s *Smoother) IsSynchronizing(obs []byte) bool {
	boundary := tables.Window{Obs: obs, From: len(obs) / 2, To: len(obs) / 2}
	return !boundary.IsFirst() && s.findForwardEntry(boundary) != nil && s.findBackwardEntry(boundary) != nil
}

// findForwardEntry returns the forward vector that enters w, or nil if that depends on
// symbols beyond the left overlap.
func (s *Smoother) findForwardEntry(w tables.Window) []float64 {
	if w.IsFirst() {
		return s.start
	}
	return s.converge(backward, w.Obs, min(s.contexts.Order, w.From), w.From)
}

// findBackwardEntry is findForwardEntry for the backward vector and the right overlap.
func (s *Smoother) findBackwardEntry(w tables.Window) []float64 {
	if w.IsLast() {
		return s.end
	}
	return s.converge(forward, w.Obs, w.To, max(w.To, len(w.Obs)-s.contexts.Lookahead))
}

// convergenceTolerance is in nats.
const convergenceTolerance = 1e-6

// converge returns the vector that enters a window from its overlap obs[from:to],
// or nil if that depends on symbols beyond the overlap.
//
// It starts from each state in turn and moves away from the window. Once all
// these vectors are proportional, any further symbols multiply them by the same factor,
// and their relative scales are the result.
func (s *Smoother) converge(dir direction, obs []byte, from, to int) []float64 {
	if s.stateCount > maxConvergenceStates {
		return nil
	}
	const stride = 256
	vectors, logScales := make([][]float64, s.stateCount), make([]float64, s.stateCount)
	for i := range vectors {
		vectors[i] = slices.Repeat([]float64{s.exp(math.Inf(-1))}, s.width)
		vectors[i][i] = s.exp(0)
	}
	s.emissionIDs = []int32{s.contexts.UnknownID()} // The first pass applies only a transition.
	for {
		for i, v := range vectors {
			logScales[i] += s.runPass(&s.forwardSweep, dir, v, s.emissionIDs)
		}
		if logs := s.getLogRatios(vectors, logScales); logs != nil {
			return s.fromLogs(logs)
		}
		switch n := min(stride, to-from); {
		case n == 0:
			return nil
		case dir == forward:
			s.loadTile(obs, from, from+n)
			from += n
		default:
			s.loadTile(obs, to-n, to)
			to -= n
		}
	}
}

// getLogRatios returns the logs of the ratios between vectors, each of which is
// to be multiplied by exp(logScales[i]), or nil if they are not proportional.
func (s *Smoother) getLogRatios(vectors [][]float64, logScales []float64) []float64 {
	reference := slices.IndexFunc(vectors, func(v []float64) bool { return !s.isZero(v) })
	if reference < 0 {
		return nil
	}
	logs := make([]float64, s.stateCount)
	for i, v := range vectors {
		minimum, maximum := math.Inf(1), math.Inf(-1)
		for j, x := range v[:s.stateCount] {
			if ratio := s.log(x) - s.log(vectors[reference][j]); !math.IsNaN(ratio) { // It is NaN if both are zero.
				minimum, maximum = min(minimum, ratio), max(maximum, ratio)
			}
		}
		if math.IsInf(maximum, 1) || maximum > minimum+convergenceTolerance {
			return nil
		}
		logs[i] = logScales[i] + maximum
	}
	maxLog := slices.Max(logs)
	for i := range logs {
		logs[i] -= maxLog
	}
	return logs
}
