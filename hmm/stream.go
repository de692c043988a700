package hmm

import (
	"math/bits"

	"github.com/cpgscan/cpgscan/hmm/internal/minplus"
	"github.com/cpgscan/cpgscan/hmm/internal/sumproduct"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// A Window is the range Obs[From:To] of a sequence. The symbols before and after that range are
// its overlaps with the adjacent windows, which let windows be processed in parallel.
//
// An empty overlap marks an end of the sequence. Any other overlap holds at least
// [Params.Order] symbols, or all that remain of the sequence.
type Window struct {
	Obs      []byte
	From, To int
}

// WindowSize returns a length for windows, and one for their overlaps, with which
// a [Decoder] or [Smoother] is fast, and needs a few megabytes and under a second.
// The overlap is at least [Calling.MinGap], and at most the length.
func (m *Model) WindowSize() (length, overlap int) {
	pointers := 0 // at each position: one for each state with a choice of predecessors
	for _, s := range m.params.States {
		if len(s.From) > 1 {
			pointers++
		}
	}
	log2 := func(n int) int { return bits.Len(uint(max(n, 1) - 1)) }
	length = 1 << max(8, min(19, 22-log2(pointers), 28-log2(m.NumStates())))
	overlap = max(32, length/32, m.params.Calling.MinGap)
	return max(length, overlap), overlap
}

// A Piece is a window with its speculative result from a [Decoder] or a [Smoother]. It may be
// given a new Window and processed again, which saves allocations.
type Piece struct {
	Window
	paths      minplus.SpeculativeResult
	posteriors *sumproduct.SpeculativeResult
}

// A Run is a part of a path that stays in one state, 0-based and half-open.
type Run struct {
	State      int
	Start, End int64
}

// A Decoder does the part of Viterbi decoding that needs no other window. It is
// scratch space: use one for each goroutine.
//
// For a window in the middle of a sequence it estimates the scores on entry from
// the left overlap. A [Stream] compares them with the true scores and decodes the
// window again if they differ, so the path is always that of [Model.Viterbi].
type Decoder struct{ engine *minplus.Decoder }

// NewDecoder returns a Decoder for the streams of [Model.NewStream].
func (m *Model) NewDecoder() *Decoder { return &Decoder{minplus.NewDecoder(m.byState())} }

// Decode processes the pieces, which need not be related. Short pieces are faster
// when many are passed in one call. Errors are left for [Stream.Append] to return.
func (d *Decoder) Decode(pieces []Piece) {
	for i := range pieces {
		d.engine.Add(&pieces[i].paths, (*tables.Window)(&pieces[i].Window))
	}
	d.engine.Decode()
}

// Limits on the number of runs that a [Stream] holds for paths that have not merged. It
// returns an error when it reaches its limit.
const (
	MaxUnmergedRuns      = 1 << 22
	MaxUnmergedLabelRuns = 1 << 20 // with [Model.NewLabelStream]
)

// A Stream joins decoded pieces into the exact Viterbi path, for one sequence after
// another. Its memory depends on how often the survivor paths switch, not
// on their length.
type Stream struct {
	engine   *minplus.Stream
	grouping *minplus.Grouping
}

// NewStream returns a Stream for m.
func (m *Model) NewStream() *Stream { return &Stream{minplus.NewStream(m.byState()), m.byState()} }

// NewLabelStream returns a Stream whose runs last as long as the path keeps its label,
// and name the state in which they start. A long chain of states with one label then
// takes memory in proportion to its length, and not to the square of that.
func (m *Model) NewLabelStream() *Stream {
	g := &minplus.Grouping{
		Costs: m.byState().Costs, GroupByState: m.labelByState, MaxUnmergedRuns: MaxUnmergedLabelRuns,
	}
	return &Stream{minplus.NewStream(g), g}
}

// NewDecoder returns a Decoder for s. Any goroutine may call it.
func (s *Stream) NewDecoder() *Decoder { return &Decoder{minplus.NewDecoder(s.grouping)} }

// Append takes the next piece of a sequence from a [Decoder] and appends to runs
// those that have become final; after the last piece, all have. Positions, also those
// in a [*SymbolError] or [*NoPathError], count from the start of the sequence.
func (s *Stream) Append(runs []Run, p *Piece) ([]Run, error) {
	err := s.engine.Append(tables.Window(p.Window), &p.paths, func(state int, start, end int64) {
		runs = append(runs, Run{state, start, end})
	})
	return runs, convertError(err)
}

// AppendBoundaries appends to dst, in ascending order, each index of Obs at which a run may
// begin inside the window that was last appended. A caller that aggregates the symbols between
// these boundaries need not keep the symbols until their runs are final.
func (s *Stream) AppendBoundaries(dst []int) []int { return s.engine.AppendBoundaries(dst) }

// IsSynchronizing reports whether it can prove that, in any sequence that contains obs, the runs
// after obs do not depend on the symbols before it, nor the runs before it on the symbols
// after it. Decoding may then start or stop at obs. Any goroutine may call it.
func (s *Stream) IsSynchronizing(obs []byte) bool { return s.grouping.IsSynchronizing(obs) }
