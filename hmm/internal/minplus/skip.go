package minplus

import (
	"math/bits"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
)

// Most switches of a path stay within one group, and end no run. With separable costs, the source of a
// switch has the minimum cost. So where the checkpoints prove that no state of another group has the minimum
// cost, the path stays in its group, and a traceback can skip the interval.

const (
	// A skip ends where the paths into all states merge, which they usually do within mergeLength positions.
	mergeLength = 512
	// minSkipLength is the number of positions that cost as much to trace as finding such a merge.
	minSkipLength = 2048
)

// A leaderBound applies to the separable kernels. If the cost of state exceeds cost at both ends of a block,
// it is not the minimum at any position of the block.
type leaderBound struct {
	state int
	cost  int64
}

// computeLeaderBounds returns the bound of each state. In one step, a normalised cost falls by at most maxFall
// and rises by at most maxRise, so it needs cost/maxFall + cost/maxRise steps to reach zero and to return.
func (c *Costs) computeLeaderBounds() (bounds []leaderBound) {
	maxFall, maxRise := make([]int64, c.stateCount), make([]int64, c.stateCount)
	for emissions := range slices.Chunk(c.emit, c.stateCount) {
		maximum := slices.Max(emissions)
		for state, cost := range emissions {
			maxFall[state], maxRise[state] = max(maxFall[state], maximum-cost), max(maxRise[state], cost)
		}
	}
	for state := range c.stateCount {
		fall, rise := maxFall[state], maxRise[state]
		bounds = append(bounds, leaderBound{state, blockLength * fall * rise / max(fall+rise, 1)})
	}
	return bounds
}

// A skipper finds the intervals that a tracer can skip in the selected job of a simdEngine.
type skipper struct {
	engine *simdEngine
	// foreignBounds holds, for each state, the bounds of the states of other groups. It is nil for a
	// state that is alone in its group.
	foreignBounds [][]leaderBound
	nextAttempt   int // no interval can be skipped from a later position
}

// newSkipper returns nil unless e uses the separable kernels.
func newSkipper(e engine, groupByState []int) *skipper {
	simd, ok := e.(*simdEngine)
	if !ok || !simd.isSeparable {
		return nil
	}
	s := &skipper{engine: simd, foreignBounds: make([][]leaderBound, len(groupByState))}
	for state, group := range groupByState {
		bounds := slices.DeleteFunc(slices.Clone(simd.leaderBounds), func(b leaderBound) bool {
			return groupByState[b.state] == group
		})
		if len(bounds) < len(groupByState)-1 {
			s.foreignBounds[state] = bounds
		}
	}
	return s
}

// skip moves c to a much earlier run of its path, if it can prove that the path keeps its group in between.
func (s *skipper) skip(c *cursor) {
	if c.start > s.nextAttempt || c.start-s.engine.from < minSkipLength || s.foreignBounds[c.state] == nil {
		return
	}
	start := s.findGroupStart(s.foreignBounds[c.state], c.start)
	s.nextAttempt = start
	for length := mergeLength; length+minSkipLength <= c.start-start; length *= 2 {
		if state, position := s.findMerge(start, start+length); state != none {
			c.state = state
			c.start, c.previous = s.engine.findRunStart(state, position)
			return
		}
	}
}

// findGroupStart returns the earliest position from which, up to position, all checkpoints exceed bounds.
func (s *skipper) findGroupStart(bounds []leaderBound, position int) int {
	e := s.engine
	first, last := (e.from+e.offset)/blockLength, (position+e.offset)/blockLength+1
	if last >= e.endBlock {
		return position
	}
	for _, bound := range bounds {
		checkpoints := e.blocks.Checkpoints[first : last+1]
		i := len(checkpoints)
		for i > 0 && int64(checkpoints[i-1][bound.state]) > bound.cost {
			i--
		}
		first = min(first+i, last)
	}
	return min(first*blockLength-e.offset, position)
}

// findMerge returns a position from start on, and a state, through which the best paths into all states at
// end pass. The state is none if there is no such position.
func (s *skipper) findMerge(start, end int) (state, position int) {
	e, position := s.engine, end
	var runs [kernel.MaxStates]cursor // by state: the run that holds position, for each of the active states
	active := uint(1)<<e.stateCount - 1
	for state := range e.stateCount {
		runs[state].start, runs[state].previous = e.findRunStart(state, end)
	}
	for bits.OnesCount(active) > 1 {
		position = start
		for state := range e.stateCount {
			if active>>state&1 != 0 {
				position = max(position, runs[state].start)
			}
		}
		if position == start {
			return none, start
		}
		position--
		var entered uint // the previous states of the runs that start after position
		for state := range e.stateCount {
			if active>>state&1 != 0 && runs[state].start > position {
				active, entered = active&^(1<<state), entered|1<<runs[state].previous
			}
		}
		for state := range e.stateCount {
			if (entered&^active)>>state&1 != 0 {
				runs[state].start, runs[state].previous = e.findRunStart(state, position)
			}
		}
		active |= entered
	}
	return bits.TrailingZeros(active), position
}
