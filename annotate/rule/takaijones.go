package rule

import "sync"

const (
	maxWindowWidth = 200
	// maxJoinDistance is the largest number of bases between two islands that are joined.
	maxJoinDistance = 99
)

// A windowSearch is the algorithm of Takai and Jones. A window slides until it passes, jumps by its
// width while it passes, and slides back until it passes again. The candidate that it has covered is
// trimmed until it passes too, and joined to the previous island if that is near enough.
type windowSearch struct {
	criteria
	width, minLength int64
	buffer           *bitBuffer
	getFilter        func() *windowFilter

	slideStart     int64 // where the window began to slide
	window         Island
	jumping        bool
	candidateStart Cursor // the start of the first window that passed, while jumping
	pending        Island // the previous island, which may still be joined
	hasPending     bool
}

func newWindowSearch(r Rule, buffer *bitBuffer) search {
	c, width := newCriteria(r), max(min(r.Length, maxWindowWidth), 1)
	return &windowSearch{
		criteria: c, width: width, minLength: r.MinIslandLength(), buffer: buffer,
		getFilter: sync.OnceValue(func() *windowFilter { return newWindowFilter(c, width) }),
	}
}

func (s *windowSearch) newPacker() *Packer { return &Packer{filter: s.getFilter()} }

func (s *windowSearch) reset() {
	s.restart(Cursor{}, 0)
	s.hasPending = false
}

// restart makes the window slide from pos, which the buffer need not hold yet. The window
// moves there from origin, which must not lie after pos.
func (s *windowSearch) restart(origin Cursor, pos int64) {
	s.slideStart, s.window, s.jumping = pos, Island{origin, origin}, false
}

func (s *windowSearch) minReadPosition() int64 { return s.minPendingStart() }

func (s *windowSearch) minPendingStart() int64 {
	if s.hasPending {
		return s.pending.From.Pos
	}
	return s.minCandidateStart()
}

// minCandidateStart returns a position before which the next candidate cannot start.
func (s *windowSearch) minCandidateStart() int64 {
	if s.jumping {
		return s.candidateStart.Pos
	}
	return s.window.From.Pos
}

// isSeparator looks for so many consecutive failing windows that no jump or join crosses them.
func (s *windowSearch) isSeparator() bool {
	var window Island
	for steps := s.width + maxJoinDistance + 1; window.To.Pos+s.width+steps <= s.buffer.end; {
		window.From = window.To
		s.buffer.move(&window.To, window.From.Pos+s.width)
		if !s.seek(&window, forward, steps) {
			return true
		}
	}
	return false
}

func (s *windowSearch) advance(islands []Island, chunk *Chunk, ended bool) []Island {
	end := s.buffer.end
	if !ended {
		end-- // A cursor depends on the base after it.
	}
	for (s.jumping || s.slide(chunk, end)) && s.jump(end, ended) {
		islands = s.addCandidate(islands, Island{s.candidateStart, s.window.To})
	}
	if ended || !s.isJoinable(s.minCandidateStart()) {
		islands = s.flushPending(islands)
	}
	return islands
}

// slide moves the window forward until it passes, and returns false if it reaches end first.
// It skips the windows that chunk, the last in the buffer, knows to fail.
func (s *windowSearch) slide(chunk *Chunk, end int64) bool {
	window, chunkStart, lastStart := &s.window, s.buffer.end-chunk.length, end-s.width
	for from := max(window.From.Pos, s.slideStart); from <= lastStart; from = window.From.Pos + 1 {
		from = min(chunkStart+chunk.skipFailingWindows(from-chunkStart), lastStart)
		s.buffer.move(&window.From, from)
		window.To = window.From
		s.buffer.move(&window.To, from+s.width)
		if s.seek(window, forward, min(lastStart-from, maxBatchSteps)) {
			s.jumping, s.candidateStart = true, window.From
			return true
		}
	}
	return false
}

// jump moves the window, which passes, to the end of its candidate. It returns false
// if that needs more bases.
func (s *windowSearch) jump(end int64, ended bool) bool {
	for window := &s.window; ; {
		step := min(s.width, end-window.To.Pos)
		switch {
		case step == s.width:
			window.From = window.To
		case !ended:
			return false
		default:
			s.buffer.move(&window.From, window.From.Pos+step)
		}
		s.buffer.move(&window.To, window.To.Pos+step)
		if step == 0 || !s.passes(window.From.CountUntil(window.To)) {
			return s.seek(window, backward, step) // At worst it returns to the previous window, which passes.
		}
	}
}

// addCandidate trims candidate, joins it to the pending island if possible, and restarts the search.
func (s *windowSearch) addCandidate(islands []Island, candidate Island) []Island {
	end := candidate.To
	switch {
	case !s.trim(&candidate):
		s.restart(end, end.Pos)
		return islands
	case s.isJoinable(candidate.From.Pos):
		candidate.From = s.pending.From
		if !s.trim(&candidate) {
			s.restart(s.pending.To, s.slideStart+maxJoinDistance+2)
			return islands
		}
	default:
		islands = s.flushPending(islands)
	}
	s.pending, s.hasPending = candidate, true
	s.restart(candidate.To, candidate.To.Pos)
	return islands
}

// trim removes a base from each end of candidate until it passes, and returns false if that
// would leave less than a window.
func (s *windowSearch) trim(candidate *Island) bool {
	return s.seek(candidate, inward, (candidate.To.Pos-candidate.From.Pos-s.width)/2)
}

// isJoinable reports whether a candidate with this start is joined to the pending island.
func (s *windowSearch) isJoinable(start int64) bool {
	return s.hasPending && start-s.pending.To.Pos <= maxJoinDistance
}

// flushPending makes the pending island final, and appends it if it is long enough.
func (s *windowSearch) flushPending(islands []Island) []Island {
	if s.hasPending && s.pending.To.Pos-s.pending.From.Pos >= s.minLength {
		islands = append(islands, s.pending)
	}
	s.hasPending = false
	return islands
}
