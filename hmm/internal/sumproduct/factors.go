// Package sumproduct is the optimised implementation of forward-backward: likelihoods, posteriors
// and expected counts.
//
// The two passes are the same recurrence: multiply the entering vector by the
// emissions to get the leaving vector, and that by the transitions, or their
// transpose, to get the next entering vector.
package sumproduct

import (
	"math"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// A direction is one of the two passes of forward-backward.
type direction int

const (
	forward direction = iota
	backward
)

// getStart returns where a pass over n positions starts, and its step.
func (dir direction) getStart(n int) (t, step int) {
	if dir == backward {
		return n - 1, -1
	}
	return 0, 1
}

// Factors holds a model for summing over paths, in one of two arithmetics.
type Factors struct {
	arithmetic
	contexts          *tables.Contexts
	stateCount, width int // width is the length of a vector, which may be padded.
	start, end        []float64
}

// An arithmetic is a representation of probabilities that does not underflow.
type arithmetic interface {
	log(x float64) float64
	exp(logX float64) float64
	// sweep fills s for emissionIDs, from the vector that enters the first position in
	// direction dir. It returns the log of the factor by which it has divided the last vector.
	sweep(s *kernel.Sweep, dir direction, emissionIDs []int32) (logScale float64)
	// sweepBoth is sweep in both directions, and returns the result of the forward one.
	sweepBoth(forwardSweep, backwardSweep *kernel.Sweep, emissionIDs []int32) (logScale float64)
	// combine sets the posteriors of n positions and divides the backward leaving
	// vectors by the same sums. It returns false if there is no path.
	combine(posteriors []float64, forwardSweep, backwardSweep *kernel.Sweep, n int) bool
	// addTransitions adds, by edge, the expected transitions into the positions
	// from to to-1, which have been combined.
	addTransitions(counts []float64, forwardSweep, backwardSweep *kernel.Sweep, from, to int)
}

// NewFactors returns the factors of w.
func NewFactors(w *tables.Weights) *Factors {
	f := &Factors{contexts: w.Contexts, stateCount: w.StateCount}
	if isScalable(w) {
		f.arithmetic, f.width = newScaled(w), tables.PadToPanels(w.StateCount)
	} else {
		f.arithmetic, f.width = &logSpace{w, w.Predecessors.Reversed()}, w.StateCount
	}
	f.start, f.end = f.fromLogs(w.Start), f.fromLogs(w.End)
	return f
}

// fromLogs returns the vector with the given logs.
func (f *Factors) fromLogs(logs []float64) []float64 {
	v := make([]float64, f.width)
	for j, x := range logs {
		v[j] = f.exp(x)
	}
	return v
}

// logDot returns the log of the inner product of two vectors.
func (f *Factors) logDot(u, v []float64) float64 {
	var sum logSum
	for j := range f.stateCount {
		sum.add(f.log(u[j]) + f.log(v[j]))
	}
	return sum.value()
}

// isZero reports whether all of v is zero.
func (f *Factors) isZero(v []float64) bool {
	for _, x := range v[:f.stateCount] {
		if !math.IsInf(f.log(x), -1) {
			return false
		}
	}
	return true
}

// runPass advances v over emissionIDs, storing all vectors in s, and returns the log
// of the factor by which v was divided.
func (f *Factors) runPass(s *kernel.Sweep, dir direction, v []float64, emissionIDs []int32) float64 {
	end := f.prepareSweep(s, dir, v, len(emissionIDs))
	logScale := f.sweep(s, dir, emissionIDs)
	copy(v, end)
	return logScale
}

// prepareSweep sizes s for a pass over n positions from v, and returns the slice that will
// hold the final vector.
func (f *Factors) prepareSweep(s *kernel.Sweep, dir direction, v []float64, n int) (end []float64) {
	size := (n + 2) * f.width
	s.Width, s.Entering, s.Leaving = f.width, tables.Resize(s.Entering, size), tables.Resize(s.Leaving, size)
	t, step := dir.getStart(n)
	copy(s.GetEntering(t), v)
	return s.GetEntering(t + step*n)
}
