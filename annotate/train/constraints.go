package train

import "github.com/cpgscan/cpgscan/hmm"

// newConstraints returns label constraints that subtract cost(class of the base, class of the state) nats from a
// path at each labelled base. If biased is set, paths are scored with the model's biases.
func (m classMap) newConstraints(
	model *hmm.Model, biased bool, cost func(label, state class) float64,
) (*hmm.LabelConstraints, error) {
	nats := make([][]float64, len(m.labels))
	for label := range class(len(nats)) {
		nats[label] = make([]float64, len(m.ofState))
		if label == unlabelled {
			continue
		}
		for state, stateClass := range m.ofState {
			nats[label][state] = -cost(label, stateClass)
		}
	}
	return model.NewLabelConstraints(nats, biased)
}

// countExpected sets counts to the expected counts of c under constraints, and returns the log of the summed
// weights of all paths.
func countExpected(counts *hmm.Counts, constraints *hmm.LabelConstraints, c chunk) (float64, error) {
	spans := make([]hmm.ClassSpan, 0, 2*len(c.labels)+1)
	for _, s := range c.labels {
		spans = append(spans,
			hmm.ClassSpan{End: int(s.Start), Class: int(background)},
			hmm.ClassSpan{End: int(s.End), Class: int(s.class)})
	}
	spans = append(spans, hmm.ClassSpan{End: len(c.bases), Class: int(background)})
	counts.Reset()
	return counts.AddConstrained(constraints, c.bases, spans)
}
