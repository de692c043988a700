package sumproduct

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// scaled is the arithmetic that holds probabilities times a power of two.
//
// It supports models in which every transition is possible. Each state then receives
// probability from the likeliest state at every position, so no element of a vector is far
// below the others, no significant term underflows, and the first element indicates the
// magnitude of all.
type scaled struct {
	stateCount, width int
	matrix            [2][]float64 // panels, by direction
	emit              []float64    // by emission ID, then state
}

// isScalable reports whether no product of a forward and a backward vector can
// leave the range of a float64.
func isScalable(w *tables.Weights) bool {
	isWithin := func(logs []float64, minimum float64) bool {
		return !slices.ContainsFunc(logs, func(x float64) bool { return x > 20 || x < minimum && !math.IsInf(x, -1) })
	}
	return w.Predecessors.IsComplete() &&
		isWithin(w.Predecessors.Weights, -130) && isWithin(w.Emit, -70) &&
		isWithin(w.Start, -200) && isWithin(w.End, -200)
}

func newScaled(w *tables.Weights) *scaled {
	s := &scaled{stateCount: w.StateCount, width: tables.PadToPanels(w.StateCount)}
	for dir, g := range []tables.Graph{forward: w.Predecessors, backward: w.Predecessors.Reversed()} {
		s.matrix[dir] = tables.ToPanels(&g, 0, func(e int32) float64 { return portable.Exp(g.Weights[e]) })
	}
	s.emit = make([]float64, len(w.Emit)/w.StateCount*s.width)
	for i, x := range w.Emit {
		s.emit[i/w.StateCount*s.width+i%w.StateCount] = portable.Exp(x)
	}
	return s
}

func (*scaled) log(x float64) float64    { return portable.Log(x) }
func (*scaled) exp(logX float64) float64 { return portable.Exp(logX) }

func (a *scaled) sweep(s *kernel.Sweep, dir direction, emissionIDs []int32) (logScale float64) {
	t, step := dir.getStart(len(emissionIDs))
	exponent := 0
	for remaining := len(emissionIDs); remaining > 0; {
		done := kernel.Best.Multiply(s, a.matrix[dir], a.emit, emissionIDs, t, step, remaining)
		t, remaining = t+done*step, remaining-done
		exponent += rescale(s.GetEntering(t), s.GetLeaving(t-step))
	}
	return float64(float64(exponent) * math.Ln2)
}

func (a *scaled) sweepBoth(forwardSweep, backwardSweep *kernel.Sweep, emissionIDs []int32) (logScale float64) {
	if a.width > kernel.PanelWidth {
		a.sweep(backwardSweep, backward, emissionIDs)
		return a.sweep(forwardSweep, forward, emissionIDs)
	}
	exponent := 0
	for done := 0; done < len(emissionIDs); {
		done = kernel.Best.MultiplyBoth(forwardSweep, backwardSweep, &a.matrix, a.emit, emissionIDs, done)
		exponent += rescale(forwardSweep.GetEntering(done), forwardSweep.GetLeaving(done-1))
		rescale(backwardSweep.GetEntering(len(emissionIDs)-1-done), backwardSweep.GetLeaving(len(emissionIDs)-done))
	}
	return float64(float64(exponent) * math.Ln2)
}

// rescale divides a vector, and the leaving vector that produced it, by the power of two of its
// first element, and returns the exponent.
func rescale(entering, leaving []float64) int {
	_, exponent := math.Frexp(entering[0])
	factor := math.Ldexp(1, -exponent)
	for j := range entering {
		entering[j] *= factor
		leaving[j] *= factor
	}
	return exponent
}

func (a *scaled) combine(posteriors []float64, forwardSweep, backwardSweep *kernel.Sweep, n int) bool {
	w := a.width
	return kernel.Best.NormalizeProducts(posteriors[:n*w], forwardSweep.Entering[w:], backwardSweep.Leaving[w:], w)
}

func (a *scaled) addTransitions(counts []float64, forwardSweep, backwardSweep *kernel.Sweep, from, to int) {
	if from == to {
		return
	}
	w := a.width
	sum := new(kernel.Panel)
	for column := 0; column < a.stateCount; column += kernel.PanelWidth {
		for i := range a.stateCount {
			weights, rows := forwardSweep.Leaving[from*w+i:], backwardSweep.Leaving[(from+1)*w+column:]
			kernel.Best.WeightedSum(sum, weights, w, rows, w, to-from)
			for j := column; j < min(column+kernel.PanelWidth, a.stateCount); j++ {
				transition := a.matrix[forward][column*w+i*kernel.PanelWidth+j-column]
				counts[j*a.stateCount+i] += float64(sum[j-column] * transition)
			}
		}
	}
}
