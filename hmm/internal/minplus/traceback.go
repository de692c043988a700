package minplus

import (
	"math"
	"slices"
)

// none represents no node, or no state.
const none = -1

// A node is a run of a path. It ends where the next node of the path starts.
type node struct {
	start  int64
	state  int32 // at start
	parent int32 // the run before, or none
}

// survivorPaths holds paths in the order in which a traceback finds their runs: each node
// precedes its parent. A node whose state is none is a junction of two paths, and is an alias of
// its parent.
type survivorPaths struct {
	nodes  []node
	leaves []int32 // the last node of each path, or none
}

// A cursor is a path that is being traced.
type cursor struct {
	state           int
	start, previous int // as engine.findRunStart returns them
	node            int32
}

// A tracer follows best paths backward through the selected job of an engine. It always moves
// the cursors with the highest position, so that each is dropped as soon as it merges with another.
type tracer struct {
	engine        engine
	skipper       *skipper // nil if the engine does not support skipping
	group         []int    // by state
	survivorPaths *survivorPaths
	cursors       []cursor
	openNodes     []int32 // by state: the unfinished node of the cursor in that state, or none
}

// reset begins a traceback into paths.
func (t *tracer) reset(paths *survivorPaths) {
	t.survivorPaths, paths.nodes, paths.leaves = paths, paths.nodes[:0], paths.leaves[:0]
	if t.skipper != nil {
		t.skipper.nextAttempt = math.MaxInt
	}
}

// addLeaf adds the best path that is in state, which may be none, at position.
// All leaves have the same position.
func (t *tracer) addLeaf(state, position int) {
	leaf := int32(none)
	if state != none {
		leaf = t.newNode()
		c := cursor{state: state}
		c.start, c.previous = t.engine.findRunStart(state, position)
		t.cursors, t.openNodes[state] = append(t.cursors, c), leaf
	}
	t.survivorPaths.leaves = append(t.survivorPaths.leaves, leaf)
}

func (t *tracer) newNode() int32 {
	t.survivorPaths.nodes = append(t.survivorPaths.nodes, node{state: none, parent: none})
	return int32(len(t.survivorPaths.nodes) - 1)
}

// trace follows the paths to the start of the job. It returns false if they have not
// merged after maxBranches nodes.
func (t *tracer) trace(maxBranches int) bool {
	maxNodes := 4*len(t.cursors) + maxBranches // Merging takes up to four nodes for each leaf.
	for len(t.cursors) > 1 {
		if len(t.survivorPaths.nodes) > maxNodes {
			for _, c := range t.cursors {
				t.openNodes[c.state] = none
			}
			t.cursors = t.cursors[:0]
			return false
		}
		position := 0
		for i := range t.cursors {
			position = max(position, t.cursors[i].start)
		}
		for i := range t.cursors {
			if c := &t.cursors[i]; c.start == position {
				c.node, t.openNodes[c.state] = t.openNodes[c.state], none
			}
		}
		keptCount := 0
		for i := range t.cursors {
			if c := &t.cursors[i]; c.start < position || t.stepBack(c) {
				t.cursors[keptCount] = *c
				keptCount++
			}
		}
		t.cursors = t.cursors[:keptCount]
	}
	for len(t.cursors) > 0 { // A single cursor needs no ordering.
		c := &t.cursors[0]
		c.node, t.openNodes[c.state] = t.openNodes[c.state], none
		if t.skipper != nil {
			t.skipper.skip(c)
		}
		if !t.stepBack(c) {
			t.cursors = t.cursors[:0]
		}
	}
	return true
}

// stepBack moves c into its previous state, and reports whether c remains active.
func (t *tracer) stepBack(c *cursor) bool {
	paths := t.survivorPaths
	if c.previous == none {
		paths.nodes[c.node] = node{int64(c.start), int32(c.state), none}
		return false
	}
	if t.group[c.previous] != t.group[c.state] {
		parent := t.newNode()
		paths.nodes[c.node], c.node = node{int64(c.start), int32(c.state), parent}, parent
	}
	c.state = c.previous
	if other := t.openNodes[c.state]; other != none {
		junction := t.newNode()
		paths.nodes[c.node].parent, paths.nodes[other].parent, t.openNodes[c.state] = junction, junction, junction
		return false
	}
	t.openNodes[c.state] = c.node
	c.start, c.previous = t.engine.findRunStart(c.state, c.start-1)
	return true
}

// appendBoundaries appends, in ascending order, the positions before end at which a run may begin.
func (paths *survivorPaths) appendBoundaries(dst []int, end int) []int {
	n := len(dst)
	for _, current := range paths.nodes {
		if current.state != none && current.parent != none && int(current.start) < end {
			dst = append(dst, int(current.start))
		}
	}
	slices.Sort(dst[n:])
	return dst[:n+len(slices.Compact(dst[n:]))]
}
