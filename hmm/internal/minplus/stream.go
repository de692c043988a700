package minplus

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

var errNotMerged = errors.New("the paths of the model have not merged")

// A Stream joins speculative results into the exact Viterbi path. It keeps the survivor paths
// as a tree of runs, and emits their common prefix as final. Its memory depends
// on how often those paths switch, not on their length.
type Stream struct {
	decoder    *Decoder
	recomputed SpeculativeResult  // replaces a result whose assumed entry costs were wrong
	latest     *SpeculativeResult // the result that was last joined
	to         int                // the To of its window

	pos       int64   // symbols so far
	costs     []int64 // of entering each state at pos
	nodes     []node  // each after its parent
	leaves    []int32 // by state
	keptCount int     // the number of nodes after the last pruning
	scratch   []int32 // by node
	ancestors []int32
}

// NewStream returns a Stream of the runs of a grouping.
func NewStream(g *Grouping) *Stream { return &Stream{decoder: NewDecoder(g)} }

// A RunVisitor receives a run, with its first state.
type RunVisitor func(state int, start, end int64)

// Append takes the next window of a sequence with its speculative result, and visits the runs
// that have become final.
func (s *Stream) Append(w tables.Window, result *SpeculativeResult, visit RunVisitor) error {
	g := s.decoder.grouping
	s.latest = nil
	if w.IsFirst() {
		s.pos, s.costs, s.nodes, s.keptCount = 0, append(s.costs[:0], g.Costs.start...), s.nodes[:0], 0
	}
	if w.Len() == 0 {
		return nil
	}
	offset := s.pos - int64(w.From)
	if result.grouping != g || !w.IsFirst() && !slices.Equal(result.assumedEntry, s.costs) {
		result = &s.recomputed
		if err := s.decode(w); errors.Is(err, errNotMerged) {
			return s.newNotMergedError()
		} else if err != nil {
			return tables.ShiftPosition(err, offset)
		}
	}
	s.attachPaths(result, w.IsFirst(), offset)
	s.latest, s.to = result, w.To
	s.pos, s.costs = s.pos+int64(w.Len()), append(s.costs[:0], result.exit...)

	if w.IsLast() {
		leaf := s.nodes[s.leaves[0]]
		s.visitAncestors(leaf, visit)
		visit(int(leaf.state), leaf.start, s.pos)
		return nil
	}
	// Pruning only after the tree has doubled keeps its cost linear.
	if len(s.nodes) >= min(2*s.keptCount, g.MaxUnmergedRuns) {
		s.prune(visit)
	}
	if s.keptCount >= g.MaxUnmergedRuns {
		return s.newNotMergedError()
	}
	return nil
}

// decode fills s.recomputed from the true costs.
func (s *Stream) decode(w tables.Window) error {
	d := s.decoder
	if err := d.grouping.Costs.contexts.Validate(w); err != nil {
		return err
	}
	d.engine.startJobs([]job{{w, s.costs}})
	return d.traceJob(&s.recomputed, &w, 0, d.grouping.MaxUnmergedRuns)
}

func (s *Stream) newNotMergedError() error {
	firstPosition := int64(0)
	if len(s.nodes) > 0 {
		firstPosition = s.nodes[0].start
	}
	return fmt.Errorf("%w since position %d, and are past the limit of %d runs",
		errNotMerged, firstPosition, s.decoder.grouping.MaxUnmergedRuns)
}

// AppendBoundaries appends to dst, in ascending order, each position inside the latest window
// at which a run may begin.
func (s *Stream) AppendBoundaries(dst []int) []int {
	if s.latest == nil {
		return dst
	}
	return s.latest.appendBoundaries(dst, s.to)
}

// attachPaths adds the paths of result to the survivor paths that they continue.
func (s *Stream) attachPaths(result *SpeculativeResult, first bool, offset int64) {
	index := tables.Resize(s.scratch, len(result.nodes))
	s.scratch = index
	for i, current := range slices.Backward(result.nodes) {
		switch {
		case current.state == none:
			index[i] = index[current.parent]
			continue
		case current.parent != none:
			current.parent = index[current.parent]
		case !first:
			index[i] = s.leaves[current.state]
			continue
		}
		current.start += offset
		index[i] = int32(len(s.nodes))
		s.nodes = append(s.nodes, current)
	}
	s.leaves = append(s.leaves[:0], result.leaves...)
	remapIndices(s.leaves, index)
}

// prune drops the nodes that lead to no leaf, and visits the ancestors of the lowest
// common ancestor of all leaves.
func (s *Stream) prune(visit RunVisitor) {
	leafCounts := tables.Resize(s.scratch, len(s.nodes)) // by node
	s.scratch = leafCounts
	clear(leafCounts)
	leafCount := int32(0)
	for _, leaf := range s.leaves {
		if leaf != none {
			leafCounts[leaf]++
			leafCount++
		}
	}
	root := 0
	for i := len(s.nodes) - 1; i >= 0; i-- {
		current := &s.nodes[i]
		if leafCounts[i] == leafCount && leafCount > 0 {
			s.visitAncestors(*current, visit)
			root, current.parent = i, none
			break
		}
		if current.parent != none {
			leafCounts[current.parent] += leafCounts[i]
		}
	}

	index, kept := leafCounts, s.nodes[:0]
	for i := root; i < len(s.nodes); i++ {
		if leafCounts[i] == 0 {
			continue
		}
		current := s.nodes[i]
		if current.parent != none {
			current.parent = index[current.parent]
		}
		index[i] = int32(len(kept))
		kept = append(kept, current)
	}
	s.nodes, s.keptCount = kept, len(kept)
	remapIndices(s.leaves, index)
}

// visitAncestors visits the runs that precede a node, in order.
func (s *Stream) visitAncestors(current node, visit RunVisitor) {
	s.ancestors = s.ancestors[:0]
	for i := current.parent; i != none; i = s.nodes[i].parent {
		s.ancestors = append(s.ancestors, i)
	}
	for k, i := range slices.Backward(s.ancestors) {
		end := current.start
		if k > 0 {
			end = s.nodes[s.ancestors[k-1]].start
		}
		visit(int(s.nodes[i].state), s.nodes[i].start, end)
	}
}

func remapIndices(leaves, index []int32) {
	for j, leaf := range leaves {
		if leaf != none {
			leaves[j] = index[leaf]
		}
	}
}
