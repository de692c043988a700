package minplus

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// generalCosts holds what the general engine needs in addition to Costs.
type generalCosts struct {
	// A state with one predecessor needs no back-pointer, which makes chains cheap.
	singleEdges       []edge
	multiEdges        [][]edge // the edges into each other state
	backPointerColumn []int32  // by state: its index in multiEdges, or the complement of its index in singleEdges

	// At most one of these is set, and then every state is in multiEdges.
	matrix     []int64 // the edges as panels, if kernel.Set.MinPlus is faster
	difference []int64 // by emission ID: state 1's cost minus state 0's, in a finite two-state model
}

type edge struct {
	from, to int32
	cost     int64
}

func newGeneralCosts(c *Costs) *generalCosts {
	g := &generalCosts{backPointerColumn: make([]int32, c.stateCount)}
	if c.stateCount == 2 && c.isFinite() {
		for pair := range slices.Chunk(c.emit, 2) {
			g.difference = append(g.difference, pair[1]-pair[0])
		}
	} else if kernel.Best.MinPlus != nil && 6*len(c.edge) >= tables.PadToPanels(c.stateCount)*c.stateCount {
		g.matrix = tables.ToPanels(c.predecessors, impossible, func(e int32) int64 { return c.edge[e] })
	}
	for j := range int32(c.stateCount) {
		var edges []edge
		for e := c.predecessors.Offsets[j]; e < c.predecessors.Offsets[j+1]; e++ {
			edges = append(edges, edge{c.predecessors.Neighbours[e], j, c.edge[e]})
		}
		if edges == nil {
			edges = []edge{{j, j, impossible}}
		}
		if len(edges) == 1 && g.matrix == nil {
			g.backPointerColumn[j] = ^int32(len(g.singleEdges))
			g.singleEdges = append(g.singleEdges, edges[0])
		} else {
			g.backPointerColumn[j] = int32(len(g.multiEdges))
			g.multiEdges = append(g.multiEdges, edges)
		}
	}
	return g
}

// A generalEngine decodes any model, with 64-bit costs and back-pointers.
type generalEngine struct {
	*Costs
	*generalCosts
	jobs        []job
	emissionIDs tables.EmissionIDBuffer

	// entering and leaving are the costs of the best paths, by state, before the
	// next symbol is emitted and after the last one was.
	entering, leaving []int64
	entry, tileEntry  []int64
	// backPointers[(t-from)*len(multiEdges)+backPointerColumn[j]] is the state at t of the
	// best path that is in j at t+1.
	backPointers []uint16
	from         int
}

func newGeneralEngine(c *Costs) *generalEngine {
	newCosts := func() []int64 { return make([]int64, c.stateCount, tables.PadToPanels(c.stateCount)) }
	return &generalEngine{Costs: c, generalCosts: c.general(), entering: newCosts(), leaving: newCosts()}
}

func (g *generalEngine) startJobs(jobs []job) { g.jobs = jobs }

func (g *generalEngine) selectJob(i int) (boundaryCosts, error) {
	j := &g.jobs[i]
	copy(g.entering, j.entry)
	if j.entry == nil {
		clear(g.entering)
		if err := g.advanceRange(j.Obs, 0, j.From); err != nil {
			return boundaryCosts{}, err
		}
	}
	g.entry = append(g.entry[:0], g.entering...)
	return boundaryCosts{g.entry, g.leaving, g.entering}, g.advanceRange(j.Obs, j.From, j.To)
}

// advanceRange advances g.entering over obs[from:to].
func (g *generalEngine) advanceRange(obs []byte, from, to int) error {
	width := len(g.multiEdges)
	g.from = from
	g.backPointers = tables.Resize(g.backPointers, (to-from)*width+kernel.PanelWidth) // MinPlus writes full panels.
	for position := from; position < to; position += tables.TileLength {
		emissionIDs := g.emissionIDs.Fill(g.contexts, obs, position, min(position+tables.TileLength, to))
		backPointers := g.backPointers[(position-from)*width:]
		g.tileEntry = append(g.tileEntry[:0], g.entering...)
		if !g.advanceTile(emissionIDs, backPointers) {
			copy(g.entering, g.tileEntry)
			for ; g.advanceTile(emissionIDs[:1], backPointers); emissionIDs = emissionIDs[1:] {
				position++
			}
			return tables.NewNoPathError(position)
		}
	}
	return nil
}

// advanceTile runs over at most tables.TileLength positions, whose finite costs sum to far
// less than impossible. It returns false if no path emits the last symbol.
func (g *generalEngine) advanceTile(emissionIDs []int32, backPointers []uint16) bool {
	switch {
	case g.difference != nil:
		g.advanceTwoStates(emissionIDs, backPointers)
	case g.matrix != nil:
		kernel.Best.MinPlus(g.entering, g.leaving, backPointers, g.matrix, g.emit, emissionIDs)
	default:
		for t, emissionID := range emissionIDs {
			g.followEdges(g.emissions(emissionID), backPointers[t*len(g.multiEdges):])
		}
	}
	normalize(g.entering)
	return slices.Min(g.leaving) < impossible
}

// followEdges emits one symbol and takes one transition. Ties go to the lowest state.
func (g *generalEngine) followEdges(emit []int64, backPointers []uint16) {
	entering, leaving := g.entering[:len(emit)], g.leaving[:len(emit)]
	for j, cost := range emit {
		leaving[j] = entering[j] + cost
	}
	for _, e := range g.singleEdges {
		entering[e.to] = min(leaving[e.from]+e.cost, impossible)
	}
	backPointers = backPointers[:len(g.multiEdges)]
	for k, edges := range g.multiEdges {
		best, from := int64(impossible), int32(0)
		for _, e := range edges {
			cost := leaving[e.from] + e.cost
			// In this form the compiler selects without a branch.
			from ^= (from ^ e.from) & int32((cost-best)>>63)
			best = min(best, cost)
		}
		entering[edges[0].to], backPointers[k] = best, uint16(from)
	}
}

// advanceTwoStates is advanceTile for two states. It propagates only the difference
// between their costs, which determines the path.
func (g *generalEngine) advanceTwoStates(emissionIDs []int32, backPointers []uint16) {
	t00, t10, t01, t11 := g.edge[0], g.edge[1], g.edge[2], g.edge[3]
	// With x the difference minus low, state 1 is the better predecessor of 0 while
	// x is negative, and of 1 while x+threshold is.
	low := t00 - t10
	threshold, shift := low-(t01-t11), t01-t00-low
	x := g.entering[1] - g.entering[0] - low
	entering, leaving := propagateDifference(emissionIDs, g.difference, backPointers, x, threshold, shift)
	g.entering[0], g.entering[1], g.leaving[0], g.leaving[1] = 0, entering+low, 0, leaving+low
}

// propagateDifference is the loop of advanceTwoStates. Inlining would spill registers.
//
//go:noinline
func propagateDifference(
	emissionIDs []int32, difference []int64, backPointers []uint16, x, threshold, shift int64,
) (entering, leaving int64) {
	backPointers = backPointers[:2*len(emissionIDs)]
	for i, emissionID := range emissionIDs {
		leaving = x + difference[emissionID]
		to0, to1 := leaving>>63, (leaving+threshold)>>63
		backPointers[2*i+1], backPointers[2*i] = uint16(-to1), uint16(-to0)
		x = (leaving+threshold)&to1 + (shift - leaving&to0)
	}
	return x, leaving
}

func (g *generalEngine) findRunStart(state, position int) (start, previous int) {
	backPointerColumn := int(g.backPointerColumn[state])
	if backPointerColumn < 0 {
		previous = int(g.singleEdges[^backPointerColumn].from)
		if previous != state && position > g.from {
			return position, previous
		}
		return g.from, none
	}
	backPointers, width := g.backPointers, len(g.multiEdges)
	for i := (position-1-g.from)*width + backPointerColumn; i >= 0; i, position = i-width, position-1 {
		if int(backPointers[i]) != state {
			return position, int(backPointers[i])
		}
	}
	return g.from, none
}
