package rule

import (
	"cmp"
	"math"
	"slices"
)

// cpgGain is what the score gains at the C of a CpG. It loses 1 at every other base.
const cpgGain = 17

// A scoreSearch is UCSC's algorithm. A run begins at the CpG that raises a running score from 0,
// and lasts until the score is 0 again. Its candidate extends through the CpG at which
// the score first reached its maximum, and the search restarts after that CpG.
//
// Instead of backtracking, scoreSearch follows all possible restarts in one pass. They differ
// only in the baseline of their scores, and each is nested in the tail of the previous one,
// so n bases leave on the order of √n of them open.
type scoreSearch struct {
	criteria
	minLength int64
	buffer    *bitBuffer

	cursor  Cursor
	open    []run    // a stack, in which baselines increase and peaks do not
	pending []Island // of runs that have ended; they are valid unless an open run reaches a new peak
}

// A run holds the unclamped score before its first CpG and at its peak.
type run struct {
	baseline, peak int64
	first, last    cpgSite
	pendingCount   int // the number of pending islands that precede the run
}

// A cpgSite is the position of the G of a CpG, with the counts before it.
type cpgSite struct{ pos, c, g, cpgs int64 }

func newScoreSearch(r Rule, buffer *bitBuffer) search {
	return &scoreSearch{criteria: newCriteria(r), minLength: r.MinIslandLength(), buffer: buffer}
}

func (s *scoreSearch) newPacker() *Packer { return new(Packer) }

func (s *scoreSearch) reset() { s.cursor, s.open, s.pending = Cursor{}, s.open[:0], s.pending[:0] }

func (s *scoreSearch) minReadPosition() int64 { return s.cursor.Pos }

func (s *scoreSearch) minPendingStart() int64 {
	if len(s.open) > 0 {
		return s.open[0].first.pos - 1
	}
	return s.cursor.Pos - 1
}

// isSeparator returns false, because no bases prove that a run from far before them has ended.
func (s *scoreSearch) isSeparator() bool { return false }

// unclampedScore returns the score before pos, without its lower limit of 0, given the number of
// CpGs that start before pos.
func unclampedScore(pos, cpgs int64) int64 { return (cpgGain+1)*cpgs - pos }

func (s *scoreSearch) advance(islands []Island, _ *Chunk, ended bool) []Island {
	for cursor := &s.cursor; cursor.Pos < s.buffer.end; {
		bases := *s.buffer.blockAt(cursor.Pos)
		offset := uint64(cursor.Pos) % blockLength
		cs, gs := bases.maskC()>>offset, bases.g>>offset
		for cpgs := bases.maskCpG() >> offset; cpgs != 0; cpgs &= cpgs - 1 {
			before := ^cpgs & (cpgs - 1)
			site := cpgSite{
				pos: cursor.Pos + countBits(before), cpgs: cursor.cpgBases / 2,
				c: cursor.c + countBits(cs&before), g: cursor.g + countBits(gs&before),
			}
			score := unclampedScore(site.pos-1, site.cpgs)
			if n := len(s.open); n > 0 && s.open[n-1].baseline >= score {
				islands = s.closeRuns(islands, score)
			}
			s.addCpG(&site, score)
			cursor.cpgBases += 2
		}
		cursor.Pos = min(cursor.Pos+int64(blockLength-offset), s.buffer.end)
		cursor.c, cursor.g = cursor.c+countBits(cs), cursor.g+countBits(gs)
	}
	if ended {
		return s.closeRuns(islands, math.MinInt64)
	}
	// The last base is excluded, because it may be the C of a CpG.
	return s.closeRuns(islands, unclampedScore(s.cursor.Pos-1, s.cursor.cpgBases/2))
}

// addCpG adds a CpG, given the score before it. The CpG begins a run, unless it is a new peak
// of an open one; then all runs and islands since that run's previous peak are discarded.
func (s *scoreSearch) addCpG(site *cpgSite, score int64) {
	peak, i := score+cpgGain, len(s.open)
	for i > 0 && s.open[i-1].peak < peak {
		i--
	}
	if i == len(s.open) {
		s.open = append(s.open, run{score, peak, *site, *site, len(s.pending)})
		return
	}
	r := &s.open[i]
	r.peak, r.last = peak, *site
	s.open, s.pending = s.open[:i+1], s.pending[:r.pendingCount]
}

// closeRuns ends the runs whose baseline is at least score. If no run stays open, it appends
// the pending islands, which are then final.
func (s *scoreSearch) closeRuns(islands []Island, score int64) []Island {
	n := len(s.open)
	for ; n > 0 && s.open[n-1].baseline >= score; n-- {
		first, last := &s.open[n-1].first, &s.open[n-1].last
		if last.pos-first.pos+2 < s.minLength {
			continue
		}
		from := Cursor{Pos: first.pos - 1, c: first.c - 1, g: first.g, cpgBases: 2 * first.cpgs}
		to := Cursor{Pos: last.pos + 1, c: last.c, g: last.g + 1, cpgBases: 2 * (last.cpgs + 1)}
		if s.passes(from.CountUntil(to)) {
			s.pending = append(s.pending, Island{from, to})
		}
	}
	s.open = s.open[:n]
	if n == 0 && len(s.pending) > 0 {
		slices.SortFunc(s.pending, func(a, b Island) int { return cmp.Compare(a.From.Pos, b.From.Pos) })
		islands, s.pending = append(islands, s.pending...), s.pending[:0]
	}
	return islands
}
