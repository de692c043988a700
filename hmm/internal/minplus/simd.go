package minplus

import (
	"math"
	"sort"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

const blockLength = kernel.BlockLength

// A simdEngine decodes small models with 16-bit costs, many windows at a time.
//
// The windows are concatenated, each padded to a multiple of blockLength. Instead of
// back-pointers, a block stores its entry costs and a mask of the states that may have been
// switched into. The best path seldom switches, so a traceback skips most blocks after
// testing one bit, and replays the others.
type simdEngine struct {
	*Costs
	uniform kernel.Vector // the assumed entry costs where the true ones are unknown
	jobs    []job

	kmers       []uint16
	blocks      kernel.BlockResults
	firstBlocks []int           // the first block of each job, then the number of blocks
	entries     []kernel.Vector // the costs on entry to the first block of each job
	kernelLanes kernel.Lanes

	// These fields describe the selected job.
	from     int // its From
	offset   int // added to an index of its Obs to get the index in kmers
	endBlock int // the block after its last
	boundary boundaryCosts

	tracedBlock int // the block that trace holds, or none
	trace       kernel.BlockTrace
}

func newSIMDEngine(c *Costs) *simdEngine {
	newCosts := func() []int64 { return make([]int64, c.stateCount) }
	return &simdEngine{
		Costs: c, uniform: kernel.NewVector(newCosts()), boundary: boundaryCosts{newCosts(), newCosts(), newCosts()},
	}
}

// getFirstIndex returns the index of Obs at which the recurrence starts, which is a
// multiple of blockLength before From.
func (j *job) getFirstIndex() int {
	if j.entry != nil {
		return j.From
	}
	return j.From % blockLength
}

func (e *simdEngine) startJobs(jobs []job) {
	e.jobs, e.firstBlocks, e.entries, e.tracedBlock = jobs, append(e.firstBlocks[:0], 0), e.entries[:0], none
	blockCount := 0
	for i := range jobs {
		j, entry := &jobs[i], e.uniform
		if j.entry != nil {
			entry = kernel.NewVector(j.entry)
		}
		blockCount += (j.To - j.getFirstIndex() + blockLength - 1) / blockLength
		e.firstBlocks, e.entries = append(e.firstBlocks, blockCount), append(e.entries, entry)
	}
	e.kmers = tables.Resize(e.kmers, blockCount*blockLength)
	e.blocks.Checkpoints = tables.Resize(e.blocks.Checkpoints, blockCount)
	e.blocks.Switches = tables.Resize(e.blocks.Switches, blockCount)
	for i := range jobs {
		j, kmers := &jobs[i], e.kmers[e.firstBlocks[i]*blockLength:e.firstBlocks[i+1]*blockLength]
		first := j.getFirstIndex()
		e.contexts.ComputeKmers(kmers[:j.To-first], j.Obs, first)
		clear(kmers[j.To-first:])
	}
	e.computeBlocks(blockCount)
}

// A lane is one contiguous range of the blocks.
type lane struct {
	from, to  int
	nextBlock int
	nextJob   int           // the first job that starts at or after nextBlock
	entry     kernel.Vector // the costs at from
	costs     kernel.Vector // the costs at nextBlock
	exit      kernel.Vector // the costs at to, from the lane's last complete run
}

// computeBlocks computes every block. Each lane first runs speculatively from uniform costs.
// It then reruns from the exit costs of the previous lane until its costs equal a checkpoint
// of its earlier run, after which the earlier results are correct.
func (e *simdEngine) computeBlocks(blockCount int) {
	var lanes [kernel.LaneCount]lane
	restart := func(l *lane, entry kernel.Vector) {
		l.nextBlock, l.nextJob, l.entry, l.costs = l.from, sort.SearchInts(e.firstBlocks, l.from), entry, entry
	}
	for k := range lanes {
		lanes[k].from, lanes[k].to = k*blockCount/len(lanes), (k+1)*blockCount/len(lanes)
		restart(&lanes[k], e.uniform)
	}
	e.runLanes(&lanes, false)
	for range len(lanes) - 1 {
		for k := 1; k < len(lanes); k++ {
			if lanes[k].entry != lanes[k-1].exit {
				restart(&lanes[k], lanes[k-1].exit)
			}
		}
		e.runLanes(&lanes, true)
	}
}

// convergenceCheckBlocks is the number of blocks between two comparisons of a rerun with
// the checkpoints of the earlier run.
const convergenceCheckBlocks = 8

// runLanes runs the lanes to their ends or, if isRerun is set, until their costs equal
// their checkpoints.
func (e *simdEngine) runLanes(lanes *[kernel.LaneCount]lane, isRerun bool) {
	for {
		blockCount := math.MaxInt
		if isRerun {
			blockCount = convergenceCheckBlocks
		}
		var active [kernel.LaneCount]*lane
		activeCount, batch := 0, &e.kernelLanes
		for k := range lanes {
			l := &lanes[k]
			if l.nextBlock == l.to {
				l.exit = l.costs
				continue
			}
			if l.nextBlock == e.firstBlocks[l.nextJob] {
				l.costs = e.entries[l.nextJob]
				l.nextJob++
			}
			if isRerun && l.costs == e.blocks.Checkpoints[l.nextBlock] {
				l.nextBlock, l.costs = l.to, l.exit
				continue
			}
			blockCount = min(blockCount, l.to-l.nextBlock, e.firstBlocks[l.nextJob]-l.nextBlock)
			active[activeCount], batch.Block[activeCount], batch.Costs[activeCount] = l, l.nextBlock, l.costs
			activeCount++
		}
		if activeCount == 0 {
			return
		}
		for k := activeCount; k < len(lanes); k++ {
			batch.Block[k], batch.Costs[k] = batch.Block[k-1], batch.Costs[k-1]
		}
		e.simd.Advance(batch, blockCount, e.kmers, e.blocks)
		for k, l := range active[:activeCount] {
			l.nextBlock, l.costs = l.nextBlock+blockCount, batch.Costs[k]
		}
	}
}

// replayBlock returns the trace of a block, which is valid until the next call.
func (e *simdEngine) replayBlock(block int) *kernel.BlockTrace {
	if e.tracedBlock != block {
		e.tracedBlock = block
		e.simd.Replay(&e.trace, &e.blocks.Checkpoints[block], (*kernel.BlockKmers)(e.kmers[block*blockLength:]))
	}
	return &e.trace
}

func (e *simdEngine) selectJob(index int) (boundaryCosts, error) {
	j := &e.jobs[index]
	e.from, e.offset = j.From, e.firstBlocks[index]*blockLength-j.getFirstIndex()
	e.endBlock = e.firstBlocks[index+1]
	last := j.To - 1 + e.offset
	entry := &e.blocks.Checkpoints[(j.From+e.offset)/blockLength]
	leaving := &e.replayBlock(last / blockLength).Leaving[last%blockLength]
	for state := range e.stateCount {
		e.boundary.entry[state], e.boundary.leaving[state] = int64(entry[state]), int64(leaving[state])
	}
	if !j.IsLast() {
		for state := range e.stateCount {
			_, e.boundary.exit[state] = e.simd.FindPredecessor(leaving, state)
		}
		normalize(e.boundary.exit)
	}
	return e.boundary, nil
}

func (e *simdEngine) findRunStart(state, position int) (start, previous int) {
	firstBlock := (e.from + e.offset) / blockLength
	for t := position + e.offset - 1; t >= firstBlock*blockLength; {
		block := firstBlock + kernel.FindLastSwitch(e.blocks.Switches[firstBlock:t/blockLength+1], state)
		if block < firstBlock {
			break
		}
		trace, blockStart := e.replayBlock(block), block*blockLength
		for t = min(t, blockStart+blockLength-1); t >= blockStart; t-- {
			if !trace.Switches[t-blockStart].Has(state) {
				continue
			}
			if from, _ := e.simd.FindPredecessor(&trace.Leaving[t-blockStart], state); from != state {
				return t + 1 - e.offset, from
			}
		}
	}
	return e.from, none
}
