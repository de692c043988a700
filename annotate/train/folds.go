package train

import (
	"context"
	"slices"

	"github.com/cpgscan/cpgscan/hmm"
)

// A fold is one part of the sample in cross-validation.
type fold struct {
	chunks         []chunk
	baseline       Accuracy   // of the starting model on chunks
	model          *hmm.Model // fitted to the other folds, without an offset
	gridAccuracies []Accuracy // of model on chunks, parallel to listGridOffsets
}

// splitFolds assigns the chunks to folds in rotation, separately for those with and without islands. startCalls holds
// the starting model's calls in each chunk.
func splitFolds(chunks []chunk, startCalls [][]segment) []*fold {
	folds := make([]*fold, foldCount)
	for k := range folds {
		folds[k] = &fold{}
	}
	assignedCounts := map[bool]int{}
	for i, c := range chunks {
		hasIsland := len(selectIslands(c.labels)) > 0
		f := folds[assignedCounts[hasIsland]%foldCount]
		assignedCounts[hasIsland]++
		f.chunks = append(f.chunks, c)
		f.baseline.addCalls(startCalls[i], c.labels)
	}
	return folds
}

// excludeFold returns all folds but folds[index].
func excludeFold(folds []*fold, index int) []*fold {
	return slices.Concat(folds[:index], folds[index+1:])
}

// fitFolds sets the model and the grid accuracies of each fold. The folds run concurrently, and only the first logs
// its progress.
func (t *trainer) fitFolds(ctx context.Context, folds []*fold) error {
	t.logf("fitting %d models, each without one fold; this is the progress of the first", len(folds))
	return t.limiter.runParallel(ctx, len(folds), func(ctx context.Context, index int) (err error) {
		foldTrainer := *t
		if index > 0 {
			foldTrainer.Log = nil
		}
		var training []chunk
		for _, other := range excludeFold(folds, index) {
			training = append(training, other.chunks...)
		}
		f := folds[index]
		if f.model, err = foldTrainer.fitProbabilities(ctx, training); err != nil {
			return err
		}
		if f.model, err = foldTrainer.fitBiases(ctx, f.model, training); err != nil {
			return err
		}
		f.gridAccuracies, err = t.evaluateGrid(ctx, f.model, f.chunks)
		return err
	})
}

// measureHeldOutAccuracy returns the pooled accuracy of each fold's model on that fold, at the offset that the other
// folds calibrate.
func (t *trainer) measureHeldOutAccuracy(ctx context.Context, folds []*fold) (pooled Accuracy, err error) {
	for index, f := range folds {
		by := t.addUserOffset(t.calibrateOffset(excludeFold(folds, index)))
		accuracy, err := t.evaluateOffset(ctx, f.model, by, f.chunks)
		if err != nil {
			return pooled, err
		}
		pooled.add(accuracy)
	}
	return pooled, nil
}

// averageModels returns the model whose probabilities and biases are the means of those of the folds' models. All
// were fitted from the same starting model, so their states correspond.
func (t *trainer) averageModels(folds []*fold) (*hmm.Model, error) {
	mean := folds[0].model.Params()
	means := listFittedValues(mean)
	for i, f := range folds[1:] {
		for k, value := range listFittedValues(f.model.Params()) {
			*means[k] += (*value - *means[k]) / float64(i+2)
		}
	}
	return t.buildModel(mean)
}

// listFittedValues returns pointers to all numbers of params that training changes.
func listFittedValues(params hmm.Params) (values []*float64) {
	for j := range params.States {
		state := &params.States[j]
		values = append(values, &state.Bias.Start, &state.Bias.Symbol)
		for k := range state.From {
			values = append(values, &state.From[k].P, &state.From[k].Bias)
		}
		for _, table := range append(slices.Clip(state.Emit), ensureKmerBiases(state)) {
			for kmer := range table {
				values = append(values, &table[kmer])
			}
		}
	}
	return values
}
