package hmm

import (
	"github.com/cpgscan/cpgscan/hmm/internal/sumproduct"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// A PosteriorOutput receives what a [PosteriorStream] finds. Each function is given
// the positions of a sequence in order, some at a time; either may be nil.
type PosteriorOutput struct {
	// Label receives symbols whose likeliest label, the first in a tie, has this index
	// in [Model.Labels]. They are valid only during the call.
	Label func(label int, obs []byte)
	// Percent receives a number of positions at which the probability of the Tracked
	// labels rounds to this many hundredths.
	Percent func(percent, n int)
	Tracked []bool // by label
}

// MaxUnconverged returns the number of symbols that a [PosteriorStream] buffers while their
// posteriors have not converged: 2^26, or 2^43 over the squared number of states if that is less.
func (m *Model) MaxUnconverged() int {
	n := int64(m.NumStates())
	return int(min(1<<26, 1<<43/(n*n)))
}

// A PosteriorStream joins smoothed pieces, for one sequence after another. It buffers
// each piece that depends on symbols beyond its overlaps until its posteriors converge.
// Like the decoders, it applies the model's biases.
type PosteriorStream struct {
	engine *sumproduct.Stream
	query  *sumproduct.Query
	out    PosteriorOutput
}

// NewPosteriorStream returns a PosteriorStream that passes its results to out.
func (m *Model) NewPosteriorStream(out PosteriorOutput) *PosteriorStream {
	var labels [][]int
	if out.Label != nil {
		labels = make([][]int, len(m.labels))
		for state, label := range m.labelByState {
			labels[label] = append(labels[label], state)
		}
	}
	var tracked []int
	if out.Percent != nil {
		tracked = []int{}
		for state, label := range m.labelByState {
			if label < len(out.Tracked) && out.Tracked[label] {
				tracked = append(tracked, state)
			}
		}
	}
	q := sumproduct.NewQuery(m.biased(), m.biasedFactors(), labels, tracked)
	return &PosteriorStream{sumproduct.NewStream(q, m.MaxUnconverged()), q, out}
}

// Append takes the next piece of a sequence from a [Smoother], and outputs the positions
// that have become final; after the last piece, all have. Positions in errors count from the
// start of the sequence.
func (s *PosteriorStream) Append(p *Piece) error {
	err := s.engine.Append(tables.Window(p.Window), p.posteriors, func(obs []byte, summary *sumproduct.Summary) {
		for _, r := range summary.Labels {
			s.out.Label(int(r.Value), obs[:r.Length])
			obs = obs[r.Length:]
		}
		for _, r := range summary.Percents {
			s.out.Percent(int(r.Value), int(r.Length))
		}
	})
	return convertError(err)
}

// IsSynchronizing is [Stream.IsSynchronizing] for posteriors, where one window ends and the next
// begins in the middle of obs, whose halves are their overlaps.
func (s *PosteriorStream) IsSynchronizing(obs []byte) bool {
	return s.NewSmoother().engine.IsSynchronizing(obs)
}

// A Smoother computes the posteriors of a window from the window and its overlaps
// alone, if no symbols beyond could change them by more than about one part in a
// million. It is scratch space: use one for each goroutine.
type Smoother struct{ engine *sumproduct.Smoother }

// NewSmoother returns a Smoother for s. Any goroutine may call it.
func (s *PosteriorStream) NewSmoother() *Smoother { return &Smoother{sumproduct.NewSmoother(s.query)} }

// Smooth processes the pieces, which need not be related. Short pieces are faster when many
// are passed in one call. Errors are left for [PosteriorStream.Append] to return.
func (s *Smoother) Smooth(pieces []Piece) {
	for i := range pieces {
		p := &pieces[i]
		if p.posteriors == nil {
			p.posteriors = new(sumproduct.SpeculativeResult)
		}
		s.engine.Add(p.posteriors, tables.Window(p.Window))
	}
	s.engine.Flush()
}
