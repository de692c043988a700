package sumproduct

import (
	"math"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// logSpace is the arithmetic that holds logarithms. It supports any model, at the
// cost of an exponential for each edge.
type logSpace struct {
	*tables.Weights
	successors tables.Graph
}

func (*logSpace) log(x float64) float64    { return x }
func (*logSpace) exp(logX float64) float64 { return logX }

func (l *logSpace) sweep(s *kernel.Sweep, dir direction, emissionIDs []int32) (logScale float64) {
	g := &l.Predecessors
	if dir == backward {
		g = &l.successors
	}
	t, step := dir.getStart(len(emissionIDs))
	for range emissionIDs {
		entering, leaving, next := s.GetEntering(t), s.GetLeaving(t), s.GetEntering(t+step)
		maxLog := math.Inf(-1)
		for j, e := range l.Emissions(emissionIDs[t]) {
			leaving[j] = entering[j] + e
			if leaving[j] > maxLog {
				maxLog = leaving[j]
			}
		}
		if !math.IsInf(maxLog, -1) {
			logScale += maxLog
			for j := range leaving {
				leaving[j] -= maxLog
			}
		}
		for j := range next {
			neighbours, weights := g.GetNeighbours(j)
			if len(neighbours) == 1 { // In a chain of states, this saves most of the time.
				next[j] = leaving[neighbours[0]] + weights[0]
				continue
			}
			var sum logSum
			for k, i := range neighbours {
				sum.add(leaving[i] + weights[k])
			}
			next[j] = sum.value()
		}
		t += step
	}
	return logScale
}

func (l *logSpace) sweepBoth(forwardSweep, backwardSweep *kernel.Sweep, emissionIDs []int32) (logScale float64) {
	l.sweep(backwardSweep, backward, emissionIDs)
	return l.sweep(forwardSweep, forward, emissionIDs)
}

func (l *logSpace) combine(posteriors []float64, forwardSweep, backwardSweep *kernel.Sweep, n int) bool {
	for t := range n {
		a, b := forwardSweep.GetEntering(t), backwardSweep.GetLeaving(t)
		maxLog := math.Inf(-1)
		for j := range a {
			if x := a[j] + b[j]; x > maxLog {
				maxLog = x
			}
		}
		if math.IsInf(maxLog, -1) {
			return false
		}
		row, sum := posteriors[t*l.StateCount:][:l.StateCount], 0.0
		for j := range row {
			row[j] = portable.Exp(a[j] + b[j] - maxLog)
			sum += row[j]
		}
		total, inverse := maxLog+portable.Log(sum), 1/sum
		for j := range row {
			b[j] -= total
			row[j] *= inverse
		}
	}
	return true
}

func (l *logSpace) addTransitions(counts []float64, forwardSweep, backwardSweep *kernel.Sweep, from, to int) {
	for t := from; t < to; t++ {
		a := forwardSweep.GetLeaving(t - 1)
		for j, b := range backwardSweep.GetLeaving(t) {
			for e := l.Predecessors.Offsets[j]; e < l.Predecessors.Offsets[j+1]; e++ {
				counts[e] += portable.Exp(a[l.Predecessors.Neighbours[e]] + l.Predecessors.Weights[e] + b)
			}
		}
	}
}

// A logSum adds numbers that are given by their logs. Its zero value is empty.
type logSum struct {
	maxLog float64
	sum    float64 // in units of exp(maxLog)
}

func (s *logSum) add(x float64) {
	switch {
	case math.IsInf(x, -1):
	case s.sum == 0:
		s.maxLog, s.sum = x, 1
	case x > s.maxLog:
		s.maxLog, s.sum = x, float64(s.sum*portable.Exp(s.maxLog-x))+1
	default:
		s.sum += portable.Exp(x - s.maxLog)
	}
}

func (s *logSum) value() float64 { return s.maxLog + portable.Log(s.sum) }
