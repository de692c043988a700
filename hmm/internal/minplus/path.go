package minplus

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// FindPath returns the best path of a whole sequence that is not empty. It keeps about
// maxPointers back-pointers. A longer sequence is checkpointed: its back-pointers are computed
// twice, and memory grows only with the square root of its length.
func (c *Costs) FindPath(obs []byte, maxPointers int) ([]int, error) {
	engine, pointersPerPosition := c.newEngine(), c.stateCount
	if general, ok := engine.(*generalEngine); ok {
		pointersPerPosition = max(len(general.multiEdges), 1)
	}
	windowLength := max(maxPointers/pointersPerPosition, int(math.Sqrt(float64(len(obs)))))

	var jobs []job
	boundary := boundaryCosts{exit: c.start}
	runJob := func(k int) (err error) {
		engine.startJobs(jobs[k : k+1])
		boundary, err = engine.selectJob(0)
		return err
	}
	for from := 0; from < len(obs); from += windowLength {
		window := tables.Window{Obs: obs, From: from, To: min(from+windowLength, len(obs))}
		jobs = append(jobs, job{window, slices.Clone(boundary.exit)})
		if err := runJob(len(jobs) - 1); err != nil {
			return nil, err
		}
	}
	path, position := make([]int, len(obs)), len(obs)-1
	path[position] = c.findFinalState(boundary.leaving)
	if path[position] == none {
		return nil, tables.NewNoPathError(len(obs))
	}

	for k, j := range slices.Backward(jobs) {
		if k < len(jobs)-1 {
			if err := runJob(k); err != nil {
				return nil, err
			}
		}
		for state := path[position]; state != none; {
			start, previous := engine.findRunStart(state, position)
			for ; position >= start; position-- {
				path[position] = state
			}
			state = previous
		}
		position = j.From
	}
	return path, nil
}
