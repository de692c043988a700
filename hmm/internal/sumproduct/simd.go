package sumproduct

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

const (
	blockLength = kernel.BlockLength
	// sumLaneCount is the number of lanes that the kernel runs in each direction.
	sumLaneCount = len(kernel.SumLanes{}.Forward)
	// minSplitLength is the length from which a window is split between the lanes. In a shorter
	// window the speculative lane would converge too late to save time, so each lane takes a
	// window of its own.
	minSplitLength = 2048
)

// A simdEngine summarises the posteriors of a small model, from float32 sums. It holds either
// one job of at least minSplitLength, or up to sumLaneCount shorter jobs. The result of a job
// does not depend on the other jobs.
type simdEngine struct {
	query *Query

	jobs []simdJob
	// blocks holds those of each job, and one more for the backward sums that enter its last.
	blocks []kernel.Block
	kmers  []uint16 // blockLength for each of blocks
	lanes  kernel.SumLanes

	boundWeights kernel.Sums
	posteriors   kernel.BlockPosteriors
}

// A simdJob is a range of the engine's blocks.
type simdJob struct {
	from, to int
	forward  kernel.Sums // at from, until computeBlocks advances them to to
}

// getSIMDLength returns how many of a window's positions the SIMD engine takes. They make
// the same number of blocks for each lane, and leave at least one position.
func getSIMDLength(windowLength int) int {
	const unit = sumLaneCount * blockLength
	return (windowLength - 1) / unit * unit
}

func (e *simdEngine) reset() { e.jobs, e.blocks, e.kmers = e.jobs[:0], e.blocks[:0], e.kmers[:0] }

// addJob adds a window whose length is from getSIMDLength. It takes the forward vector that
// enters the window and the backward vector that leaves the position after it.
func (e *simdEngine) addJob(w tables.Window, forward, backward []float64) {
	from := len(e.blocks)
	to := from + w.Len()/blockLength
	e.blocks = slices.Grow(e.blocks, to+1-from)[:to+1]
	e.kmers = slices.Grow(e.kmers, w.Len()+blockLength)[:(to+1)*blockLength]
	e.query.factors.contexts.ComputeKmers(e.kmers[from*blockLength:to*blockLength], w.Obs, w.From)
	e.blocks[to].Backward = kernel.NewSums((*[kernel.MaxStates]float64)(backward))
	e.jobs = append(e.jobs, simdJob{from, to, kernel.NewSums((*[kernel.MaxStates]float64)(forward))})
}

// computeBlocks runs both passes over all jobs.
func (e *simdEngine) computeBlocks() {
	shorter, longer := &e.jobs[0], &e.jobs[len(e.jobs)-1]
	if shorter.to*blockLength >= minSplitLength {
		e.computeSplitJob(shorter)
		return
	}
	if shorter.to-shorter.from > longer.to-longer.from {
		shorter, longer = longer, shorter
	}
	for lane, job := range [sumLaneCount]*simdJob{longer, shorter} {
		e.lanes.Forward[lane], e.lanes.ForwardBlock[lane] = job.forward, job.from
		e.lanes.Backward[lane], e.lanes.BackwardBlock[lane] = e.blocks[job.to].Backward, job.to-1
	}
	sharedCount := shorter.to - shorter.from
	kernel.Best.SumBlocks(e.query.simd, &e.lanes, sharedCount, e.kmers, e.blocks)
	shorter.forward = e.lanes.Forward[1]
	if remaining := longer.to - longer.from - sharedCount; remaining > 0 {
		e.continueFirstLanes(longer.from+sharedCount, longer.to-1-sharedCount, remaining)
	}
	longer.forward = e.lanes.Forward[0]
}

// computeSplitJob gives each pass a lane for each half of the engine's only job. The second
// lane starts from arbitrary sums. The first lane then continues into the other half until
// its sums are proportional to those of the second, to within their rounding.
func (e *simdEngine) computeSplitJob(job *simdJob) {
	const stride = 8 // blocks between two tests of convergence
	half, lanes, arbitrary := job.to/2, &e.lanes, kernel.NewSums(&[kernel.MaxStates]float64{1})
	*lanes = kernel.SumLanes{
		Forward: [2]kernel.Sums{job.forward, arbitrary}, ForwardBlock: [2]int{0, half},
		Backward: [2]kernel.Sums{e.blocks[job.to].Backward, arbitrary}, BackwardBlock: [2]int{job.to - 1, half - 1},
	}
	kernel.Best.SumBlocks(e.query.simd, lanes, half, e.kmers, e.blocks)
	job.forward = lanes.Forward[1]

	done := 0
	for ; done+stride < half; done += stride {
		speculativeBackward := e.blocks[half-done-stride].Backward
		e.continueFirstLanes(half+done, half-1-done, stride)
		if areProportional(&lanes.Forward[0], &e.blocks[half+done+stride].Forward) &&
			areProportional(&lanes.Backward[0], &speculativeBackward) {
			return
		}
	}
	e.continueFirstLanes(half+done, half-1-done, half-done)
	job.forward = lanes.Forward[0]
}

// continueFirstLanes runs the first lane of each pass over blockCount blocks, from forwardBlock
// and backwardBlock. The second lanes are idle.
func (e *simdEngine) continueFirstLanes(forwardBlock, backwardBlock, blockCount int) {
	lanes := &e.lanes
	lanes.Forward[1], lanes.ForwardBlock = lanes.Forward[0], [2]int{forwardBlock, forwardBlock}
	lanes.Backward[1], lanes.BackwardBlock = lanes.Backward[0], [2]int{backwardBlock, backwardBlock}
	kernel.Best.SumBlocks(e.query.simd, lanes, blockCount, e.kmers, e.blocks)
}

// areProportional reports whether two vectors that have taken a transition differ only by a
// factor and by rounding errors.
func areProportional(u, v *kernel.Sums) bool {
	const tolerance = 0x1p-18
	for j := 1; j < len(u); j++ {
		x, y := float64(float64(u[j])*float64(v[0])), float64(float64(v[j])*float64(u[0]))
		if max(x-y, y-x) > tolerance*x {
			return false
		}
	}
	return true
}

// summarizeJob adds a computed job to an empty summary, and sets exit to the forward vector
// that enters the position after the job.
func (e *simdEngine) summarizeJob(index int, summary *Summary, exit []float64) {
	job := &e.jobs[index]
	for state, sum := range job.forward {
		exit[state] = float64(sum)
	}
	for block := job.from; block < job.to; block++ {
		if block > job.from && e.setBoundWeights(summary) {
			unchangedCount := kernel.Best.CountBounded(e.blocks[block:job.to], &e.boundWeights)
			summary.extend(unchangedCount * blockLength)
			block += unchangedCount
			if block == job.to {
				return
			}
		}
		forward, backward := &e.blocks[block].Forward, &e.blocks[block+1].Backward
		kmers := (*kernel.BlockKmers)(e.kmers[block*blockLength:])
		kernel.Best.ReplayPosteriors(e.query.simd, &e.posteriors, forward, backward, kmers)
		summarize(summary, e.query, e.posteriors[:], kernel.MaxStates)
	}
}

// setBoundWeights sets e.boundWeights so that CountBounded counts a block only if it repeats
// the last values of summary. It returns false if no such bound exists.
func (e *simdEngine) setBoundWeights(summary *Summary) bool {
	const safetyFactor = 1.02 // for rounding errors
	q, percent := e.query, summary.Percents.getLastValue()
	if percent != 0 && percent != 100 {
		return false
	}
	e.boundWeights = kernel.Sums{}
	for label, states := range q.labels {
		for _, state := range states {
			if label != summary.Labels.getLastValue() {
				e.boundWeights[state] = safetyFactor / 0.5
			}
		}
	}
	for state := range e.boundWeights {
		if q.tracked != nil && slices.Contains(q.tracked, state) == (percent == 0) {
			e.boundWeights[state] = safetyFactor / 0.005
		}
	}
	return true
}
