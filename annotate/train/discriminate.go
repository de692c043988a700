package train

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// fitBiases trains the biases of a model discriminatively. Baum-Welch makes each state describe its own DNA; this
// step separates islands from the background that resembles them.
//
// The loss is differenced MMI (McDermott, Watanabe and Nakamura 2010): the log of the summed weights of all paths
// with a reward for each misclassified base, minus the same with a penalty. It is a smoothed count of misclassified
// bases, so it stays bounded on a labelled island that has the composition of background.
func (t *trainer) fitBiases(ctx context.Context, model *hmm.Model, chunks []chunk) (*hmm.Model, error) {
	candidates, err := t.findHardExamples(ctx, model, chunks)
	if err != nil || len(candidates) == 0 {
		return model, err
	}
	optimizer := newBiasOptimizer(model, t.classes, epochCount*batchCount)
	random := rand.New(rand.NewPCG(1, 1))
	for epoch := 1; epoch <= epochCount; epoch++ {
		// Most candidates that are background stop being hard within the first epoch.
		examples, err := t.findHardExamples(ctx, model, candidates)
		if err != nil {
			return nil, err
		}
		sample := drawExamples(examples, random)
		accuracy, err := t.measureAccuracy(ctx, model, sample)
		if err != nil {
			return nil, err
		}
		loss, scale := 0.0, batchCount*divideCounts(countBases(examples), countBases(sample))
		for k := range batchCount {
			batch := sample[k*len(sample)/batchCount : (k+1)*len(sample)/batchCount]
			sum, err := t.computeGradient(ctx, model, batch, accuracy.BaseF1())
			if err != nil {
				return nil, err
			}
			loss += sum.total
			optimizer.applyGradient(sum.counts, scale)
			if model, err = t.buildModel(optimizer.computeParams()); err != nil {
				return nil, err
			}
		}
		t.logf("epoch %d of %d: loss %.1f on %d hard examples", epoch, epochCount, loss, len(sample))
	}
	return model, nil
}

// drawExamples shuffles examples in place, and returns the shortest prefix with epochSize bases, or all of them.
func drawExamples(examples []chunk, random *rand.Rand) []chunk {
	random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	end := 0
	for size := 0; end < len(examples) && size < epochSize; end++ {
		size += len(examples[end].bases)
	}
	return examples[:end]
}

// computeGradient returns the loss of the examples and, in the form of counts, its negative gradient with respect to
// the decoders' scores. False negative and false positive bases are weighted by their effects on base F1 at the
// value baseF1. With equal weights, a model that is trained on noisy labels would call nothing.
func (t *trainer) computeGradient(
	ctx context.Context, model *hmm.Model, examples []chunk, baseF1 float64,
) (*accumulator, error) {
	const penalized, rewarded = 0, 1
	falsePositiveWeight := baseF1
	if t.source == fromCalls { // The starting model may have missed the base.
		falsePositiveWeight = float64(newCallWeight * baseF1)
	}
	var constraints [2]*hmm.LabelConstraints
	for i, errorCost := range []float64{penalized: baseErrorCost, rewarded: -baseErrorCost} {
		var err error
		constraints[i], err = t.classes.newConstraints(model, true, func(label, state class) float64 {
			switch {
			case label == island && state != island:
				return errorCost * (2 - falsePositiveWeight)
			case label != island && state == island:
				return errorCost * falsePositiveWeight
			}
			return 0
		})
		if err != nil {
			return nil, err
		}
	}
	return t.accumulate(ctx, model, examples, func(sum *accumulator, example chunk) (err error) {
		var logWeights [2]float64
		for i := range constraints {
			if logWeights[i], err = countExpected(sum.scratch[i], constraints[i], example); err != nil {
				return err
			}
		}
		scaledLoss := 1 + (logWeights[rewarded]-logWeights[penalized])/robustLossScale
		sum.counts.AddScaled(sum.scratch[penalized], 1/scaledLoss)
		sum.counts.AddScaled(sum.scratch[rewarded], -1/scaledLoss)
		sum.total += float64(robustLossScale * portable.Log(scaledLoss))
		return nil
	})
}

// findHardExamples returns the labelled islands and everything that the model decodes as island at permissiveOffset,
// each with its flanks. Elsewhere the gradient of the loss is negligible.
func (t *trainer) findHardExamples(ctx context.Context, model *hmm.Model, chunks []chunk) ([]chunk, error) {
	permissive, err := t.buildModel(t.applyOffset(model, permissiveOffset))
	if err != nil {
		return nil, err
	}
	byChunk := make([][]chunk, len(chunks))
	err = t.decodeChunks(ctx, permissive, chunks, func(_, index int, path []hmm.Run) {
		c := chunks[index]
		windows := selectIslands(slices.Concat(t.classifyPath(path), c.labels))
		for i, s := range windows {
			windows[i].Start = max(s.Start-flankLength, 0)
			windows[i].End = min(s.End+flankLength, int64(len(c.bases)))
		}
		for _, window := range mergeSegments(windows) {
			// The loss distinguishes only islands and background, so examples with another class are left out.
			example := c.slice(window.Range)
			if !slices.ContainsFunc(example.labels, func(s segment) bool { return s.class > unlabelled }) {
				byChunk[index] = append(byChunk[index], example)
			}
		}
	})
	return slices.Concat(byChunk...), err
}
