package train

import (
	"bytes"
	"context"

	"github.com/cpgscan/cpgscan/annotate/internal/count"
	criteria "github.com/cpgscan/cpgscan/annotate/internal/island"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// A Usage describes the bases of the training sample that a state decodes.
type Usage struct {
	bed.Composition
	Runs int64 // the number of times that the state is entered
}

// callChunks returns the segments that a scan with model reports in each chunk, and the usage of each state.
func (t *trainer) callChunks(ctx context.Context, model *hmm.Model, chunks []chunk) ([][]segment, []Usage, error) {
	calls := make([][]segment, len(chunks))
	var finders [shardCount]criteria.RepeatFinder
	usage := make([][shardCount]Usage, model.NumStates())
	err := t.decodeChunks(ctx, model, chunks, func(shard, index int, path []hmm.Run) {
		c := chunks[index]
		for _, run := range path {
			usage[run.State][shard].Add(count.Bases(c.bases[run.Start:run.End]))
			usage[run.State][shard].Runs++
		}
		calls[index] = t.applyCalling(t.classifyPath(path), c, &finders[shard])
	})
	totals := make([]Usage, len(usage))
	for state, byShard := range usage {
		for _, u := range byShard {
			totals[state].Add(u.Composition)
			totals[state].Runs += u.Runs
		}
	}
	return calls, totals, err
}

// applyCalling applies the starting model's [hmm.Calling] to the decoded segments of c, in place, as a scan does. It
// trims unknown bases from their ends, and removes the islands that fail the criteria.
func (t *trainer) applyCalling(segments []segment, c chunk, finder *criteria.RepeatFinder) []segment {
	calling, accepted := t.start.Calling(), segments[:0]
	for _, s := range segments {
		var tally count.Tally
		tally.Set(c.bases[s.Start:s.End])
		var composition bed.Composition
		s.Range, composition = tally.Trim(s.Start, calling.MinGap > 0)
		if s.Len() <= 0 {
			continue
		}
		isCandidate := s.class == island && t.classes.hasCpGIsland()
		var repeats criteria.Repeats
		if isCandidate && calling.MaxRepeatFraction > 0 {
			// Reading from memory within the bounds cannot fail.
			repeats, _ = finder.Measure(calling, bytes.NewReader(c.bases), s.Range, c.bounds())
		}
		if !isCandidate || criteria.IsAccepted(calling, composition, repeats) {
			accepted = append(accepted, s)
		}
	}
	return accepted
}

// measureAccuracy compares the calls of a model with the labels of chunks.
func (t *trainer) measureAccuracy(ctx context.Context, model *hmm.Model, chunks []chunk) (Accuracy, error) {
	calls, _, err := t.callChunks(ctx, model, chunks)
	return compareChunks(calls, chunks), err
}
