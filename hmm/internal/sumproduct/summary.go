package sumproduct

import (
	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// A Query specifies which summaries of a model's posteriors to compute.
type Query struct {
	factors *Factors
	simd    *kernel.SIMDFactors // nil if the SIMD kernels do not support the model
	labels  [][]int
	tracked []int
}

// NewQuery returns the query for the likeliest of labels, each given by its states, and for the
// summed probability of the tracked states. Either may be nil. f holds the factors of w.
func NewQuery(w *tables.Weights, f *Factors, labels [][]int, tracked []int) *Query {
	return &Query{f, newSIMDFactors(w), labels, tracked}
}

// A Summary answers a Query for consecutive positions.
type Summary struct{ Labels, Percents RunLengths }

// RunLengths is a run-length encoding.
type RunLengths []Run

// A Run is a value and the number of its consecutive occurrences.
type Run struct{ Value, Length int32 }

func (r *RunLengths) add(value, n int) {
	if last := len(*r) - 1; last >= 0 && int((*r)[last].Value) == value {
		(*r)[last].Length += int32(n)
	} else if n > 0 {
		*r = append(*r, Run{int32(value), int32(n)})
	}
}

// getLastValue returns the last value, or 0 if there is none.
func (r RunLengths) getLastValue() int {
	if len(r) == 0 {
		return 0
	}
	return int(r[len(r)-1].Value)
}

func (s *Summary) reset() { s.Labels, s.Percents = s.Labels[:0], s.Percents[:0] }

// extend adds n positions with the last values of s.
func (s *Summary) extend(n int) {
	for _, r := range []RunLengths{s.Labels, s.Percents} {
		if len(r) > 0 {
			r[len(r)-1].Length += int32(n)
		}
	}
}

// summarize adds to s the positions whose posteriors are rows of the given width.
func summarize[T float32 | float64](s *Summary, q *Query, rows []T, width int) {
	n := len(rows) / width
	if q.tracked != nil {
		percent, from := 0, 0
		for t := range n {
			if next := int(float64(100*float64(sumStates(rows[t*width:], q.tracked))) + 0.5); next != percent {
				s.Percents.add(percent, t-from)
				percent, from = next, t
			}
		}
		s.Percents.add(percent, n-from)
	}
	if q.labels != nil {
		label, from := s.Labels.getLastValue(), 0
		for t := range n {
			// A label that keeps a clear majority needs no comparison.
			if row := rows[t*width:]; sumStates(row, q.labels[label]) < 0.51 {
				s.Labels.add(label, t-from)
				label, from = findLikeliestLabel(row, q.labels), t
			}
		}
		s.Labels.add(label, n-from)
	}
}

// findLikeliestLabel returns the label with the highest probability, or the first in a tie.
func findLikeliestLabel[T float32 | float64](row []T, labels [][]int) (label int) {
	var best T
	for l, states := range labels {
		if total := sumStates(row, states); total > best {
			label, best = l, total
		}
	}
	return label
}

func sumStates[T float32 | float64](row []T, states []int) (total T) {
	for _, state := range states {
		total += row[state]
	}
	return total
}
