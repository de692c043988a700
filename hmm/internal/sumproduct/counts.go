package sumproduct

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Counts holds how often each start, end, transition and emission is used, laid out
// like the weights. Partly known centred k-mers count as unknown.
type Counts struct {
	Start, End, Edges, Emit []float64
}

// A ClassSpan is hmm.ClassSpan.
type ClassSpan struct{ End, Class int }

// NewConstrainedFactors returns factors with a range of emission IDs for each class, in which
// nats[class][state] is added to every emission.
func NewConstrainedFactors(w *tables.Weights, nats [][]float64) *Factors {
	constrained := *w
	constrained.Emit = make([]float64, 0, len(nats)*len(w.Emit))
	for _, row := range nats {
		for emissionID := range slices.Chunk(w.Emit, w.StateCount) {
			for j, x := range emissionID {
				constrained.Emit = append(constrained.Emit, x+row[j])
			}
		}
	}
	return NewFactors(&constrained)
}

// applySpans offsets p.emissionIDs, which start at position from, into the ranges of their classes.
func (p *forwardBackward) applySpans(from int) {
	i, _ := slices.BinarySearchFunc(p.spans, from+1, func(span ClassSpan, end int) int { return span.End - end })
	for t := 0; i < len(p.spans) && t < len(p.emissionIDs); i++ {
		shift := int32(p.spans[i].Class * p.contexts.EmissionCount)
		for end := min(p.spans[i].End-from, len(p.emissionIDs)); t < end; t++ {
			p.emissionIDs[t] += shift
		}
	}
}

// AddExpected counts a sequence that is not empty over all its paths, and returns the
// log of their sum. Constrained factors require spans.
func (c *Counts) AddExpected(f *Factors, obs []byte, spans []ClassSpan) (float64, error) {
	p, unknown := f.acquireScratch(spans), f.contexts.UnknownID()
	defer p.release()
	logScale, err := p.run(tables.NewFullWindow(obs), f.start, f.end, func(from, to int) {
		first := 0
		if from == 0 {
			addVector(c.Start, p.posterior(0))
			first = 1
		}
		if to == len(obs) {
			addVector(c.End, p.posterior(to-1-from))
		}
		p.addTransitions(c.Edges, &p.forwardSweep, &p.backwardSweep, first, to-from)
		if spans != nil { // Classes share their counts.
			p.emissionIDs = p.buffer.Fill(f.contexts, obs, from, to)
		}
		for t, emissionID := range p.emissionIDs {
			p.emissionIDs[t] = min(emissionID, unknown)
		}
		kernel.Best.AddRows(c.Emit, p.emissionIDs, p.posteriors, f.stateCount, f.width)
	})
	if err != nil {
		return 0, err
	}
	return logScale + f.logDot(p.last, f.end), nil
}

func addVector(dst, src []float64) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] += x
	}
}
