package hmm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/sumproduct"
)

// LabelConstraints weight the paths in training by partial knowledge of their labels.
// Each position of a sequence belongs to a class, and each class adds its own nats to
// the score of each state. LabelConstraints are immutable and safe to share.
type LabelConstraints struct {
	model      *Model
	factors    *sumproduct.Factors
	classCount int
}

// A ClassSpan assigns Class to the positions from the End of the previous span, or from
// zero, up to but excluding End.
type ClassSpan struct{ End, Class int }

// NewLabelConstraints returns constraints that add nats[class][state] at each position;
// minus infinity forbids a state. If biased is set, paths are scored as the decoders score
// them, which discriminative training requires.
func (m *Model) NewLabelConstraints(nats [][]float64, biased bool) (*LabelConstraints, error) {
	isInvalid := func(x float64) bool { return math.IsNaN(x) || x > MaxBias }
	for class, row := range nats {
		if len(row) != m.NumStates() || slices.ContainsFunc(row, isInvalid) {
			return nil, fmt.Errorf("class %d needs a number of at most %d for each of %d states",
				class, MaxBias, m.NumStates())
		}
	}
	weights := m.unbiased
	if biased {
		weights = m.biased
	}
	return &LabelConstraints{m, sumproduct.NewConstrainedFactors(weights(), nats), len(nats)}, nil
}

// AddConstrained is [Counts.AddExpected] with the paths weighted by constraints for the
// same model. The spans must be in order and cover obs. It returns the log of the summed
// weights of all paths.
func (c *Counts) AddConstrained(constraints *LabelConstraints, obs []byte, spans []ClassSpan) (float64, error) {
	if constraints.model != c.model {
		return 0, errors.New("the label constraints belong to another model")
	}
	end, validated := 0, make([]sumproduct.ClassSpan, len(spans))
	for i, span := range spans {
		if span.End < end || span.Class < 0 || span.Class >= constraints.classCount {
			return 0, fmt.Errorf("the span that ends at %d is out of order, or its class is out of range", span.End)
		}
		end, validated[i] = span.End, sumproduct.ClassSpan(span)
	}
	if end != len(obs) {
		return 0, fmt.Errorf("the spans cover %d of %d symbols", end, len(obs))
	}
	return c.addExpected(constraints.factors, obs, validated)
}
