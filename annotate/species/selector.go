package species

import (
	"io"
	"slices"
)

const (
	// minSequenceLength is the shortest length that gives three windows. Two windows of a real island can
	// resemble another kind of DNA enough to overrule the prior.
	minSequenceLength = 5 * windowLength / 2

	// Each span supports one model with its number of non-repetitive bases. Reading stops when the prior has
	// minPriorSupport, or another model has minOverrulingSupport, so that a single atypical region such as
	// the rDNA array does not decide for a whole chromosome.
	minPriorSupport      = spanLength / 2
	minOverrulingSupport = 2 * spanLength
)

// A Selector selects a model for each sequence of a run, with the run's choice as the prior.
// It is not safe for concurrent use.
type Selector struct {
	chooser     *Chooser
	prior       int // index into names
	initialLead int // of the prior
	spans       spanReader
	windows     windowSampler
}

// NewSelector returns a Selector whose prior is c.Model(). Its buffers, of about 3 MB, are allocated on first use.
func (c *Choice) NewSelector() *Selector {
	return &Selector{chooser: c.chooser, prior: c.getModelIndex(), initialLead: c.getInitialLead()}
}

// MinLength returns the length below which a sequence cannot overrule the prior.
func (s *Selector) MinLength() int { return minSequenceLength }

// SelectModel returns the index in [Names] of the model for one sequence. It reads the sequence's observation
// indices, as [fasta.Reader.Read] returns them, from bases: usually the first 2 MiB of known bases, and more,
// up to about [SampleSize], if those are mostly repeats or contradict the prior.
//
// The result depends only on the prior and on the known bases. It is the same on every CPU and for every
// division of the input into reads.
func (s *Selector) SelectModel(bases io.Reader) (index int, err error) {
	scorer, err := s.chooser.getScorer()
	if err != nil {
		return 0, err
	}
	s.spans.reset(bases)
	var support scores
	support[s.prior] = 1 // The prior wins if no span is tested.
	for range SampleSize / spanLength {
		span, err := s.spans.readSpan()
		if err != nil {
			return 0, err
		}
		if len(span) < minSequenceLength {
			break
		}
		s.windows.reset(scorer, span)
		spanModel := s.testSpan()
		support[spanModel] += s.windows.estimateUniqueLength()
		maxSupport := slices.Max(support[:])
		if support[s.prior] >= max(maxSupport, minPriorSupport) || maxSupport >= minOverrulingSupport {
			break
		}
	}
	return support.findMaxIndex(), nil
}

// testSpan returns the index of the model for the span from which s.windows samples.
func (s *Selector) testSpan() int {
	priorClade := s.prior
	if priorClade == mouseIndex {
		priorClade = mammalIndex
	}
	clade := testClade(&s.windows, priorClade, s.initialLead)
	if clade != mammalIndex {
		return clade
	}
	if testRodent(&s.windows, s.prior == mouseIndex) {
		return mouseIndex
	}
	return mammalIndex
}
