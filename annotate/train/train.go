// Package train fits an island model to a genome.
//
// The built-in models and users' models are fitted by the same method:
//
//  1. A uniform sample of the genome is labelled from a BED file, from methylation, or by the starting model's own
//     calls, and is split into three folds (read.go, folds.go).
//  2. For each fold, a model is fitted to the other two: its probabilities by Baum-Welch under label constraints
//     (baumwelch.go), and then its biases by a discriminative loss (discriminate.go).
//  3. The accuracy of these models on their held-out folds calibrates the operating point (calibrate.go).
//  4. The result is the mean of the three models at that operating point. It is returned only if it passes
//     validation (validate.go).
//
// The result depends on the genome, the labels and the options, but not on the number of threads or on the CPU. For
// that reason, a product that is added to another number is written as float64(x*y), which prevents the compiler from
// using a fused multiply-add.
package train

import (
	"context"
	"errors"
	"fmt"

	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// Limits on the model that is trained.
const (
	MaxStates    = 256
	MaxEmissions = 1 << 18 // states × 4^(order+1)
)

// Options configure [Fit]. Start from [Defaults].
type Options struct {
	// Labels or Methylation, if not nil, locates the islands. At most one may be set.
	Labels      *Labels
	Methylation *methylation.Calls
	// Name and Description are those of the result. If empty, they are derived from the starting model's name.
	Name, Description string
	// Order, unless 0, is the order of the result. It cannot be below that of the starting model.
	Order int
	// Rounds is the maximum number of Baum-Welch iterations.
	Rounds int
	// BaseBonus and EdgeCost move the calibrated operating point. BaseBonus is added for each base of an island, and
	// EdgeCost is subtracted for entering or leaving one. Both are in nats.
	BaseBonus, EdgeCost float64
	// SampleSize is the maximum size of the sample in bytes, at one byte for each base.
	SampleSize int
	// Threads is the maximum number of running goroutines; 0 means GOMAXPROCS.
	Threads int
	// Log, if not nil, receives progress messages and warnings. It is not called concurrently.
	Log func(line string)
}

// Defaults returns the default options.
func Defaults() Options { return Options{Rounds: defaultRounds, SampleSize: defaultSampleSize} }

// A Result is a fitted model and its evaluation.
type Result struct {
	Model *hmm.Model
	// States describes what each state of Model decodes in the sample.
	States []Usage
	// Before is the accuracy of the starting model, and After is the cross-validated accuracy of the fit. Change
	// compares the calls of Model with the labels of the whole sample. Without labels or methylation, the starting
	// model's calls are the labels. All three are zero for a model without an island state.
	Before, After, Change Accuracy
}

// Fit reads all of genome and fits a model to it. The result keeps the states, labels, start probabilities, zero
// probabilities and [hmm.Calling] of start. If start is symmetric, is separable or uses the SIMD kernel, the same
// holds for the result.
//
// Fit returns an error that names the likely cause, and no model, unless the fitted islands are rare and CpG-rich
// and the cross-validated accuracy is acceptable.
func Fit(ctx context.Context, start *hmm.Model, genome *fasta.Reader, options Options) (*Result, error) {
	t, err := newTrainer(start, options)
	if err != nil {
		return nil, err
	}
	labels, err := t.takeLabeller()
	if err != nil {
		return nil, err
	}
	chunks, err := t.readSample(ctx, genome, labels)
	if err != nil {
		return nil, err
	}
	result, err := t.fitSample(ctx, chunks)
	// The position in a NoPathError is relative to a sampled chunk, so it is not reported.
	if _, isNoPath := errors.AsType[*hmm.NoPathError](err); isNoPath {
		return nil, errors.New("the starting model gives part of the genome a probability of zero; " +
			"replace its zeros with small values")
	}
	return result, err
}

func (t *trainer) fitSample(ctx context.Context, chunks []chunk) (*Result, error) {
	startCalls, _, err := t.callChunks(ctx, t.start, chunks)
	if err != nil {
		return nil, err
	}
	if t.source == fromCalls {
		for i := range chunks {
			chunks[i].labels = startCalls[i]
		}
	}

	if !t.classes.hasIsland() && (t.BaseBonus != 0 || t.EdgeCost != 0) {
		return nil, errors.New("a base bonus or an edge cost needs a model with an island state")
	}
	result := &Result{Before: compareChunks(startCalls, chunks)}
	if t.classes.hasIsland() {
		result.Model, result.After, err = t.fitIslandModel(ctx, chunks, startCalls)
	} else {
		result.Model, err = t.fitProbabilities(ctx, chunks)
	}
	if err != nil {
		return nil, err
	}
	if result.Model, err = RoundModel(result.Model.Params()); err != nil {
		return nil, err
	}
	var calls [][]segment
	if calls, result.States, err = t.callChunks(ctx, result.Model, chunks); err != nil {
		return nil, err
	}
	result.Change = compareChunks(calls, chunks)
	if err := t.validateResult(result, chunks, calls); err != nil {
		return nil, err
	}
	return result, nil
}

// fitIslandModel returns the calibrated mean of the folds' models, and their accuracy on the held-out folds.
func (t *trainer) fitIslandModel(
	ctx context.Context, chunks []chunk, startCalls [][]segment,
) (model *hmm.Model, heldOut Accuracy, err error) {
	if err := t.validateLabels(chunks); err != nil {
		return nil, heldOut, err
	}
	folds := splitFolds(chunks, startCalls)
	if len(folds[0].chunks) == len(chunks) {
		return nil, heldOut, fmt.Errorf("the sample is too small to hold any labels out of the fit: "+
			"it needs islands in at least two records, or at least %d bases apart", chunkLength)
	}
	if err := t.fitFolds(ctx, folds); err != nil {
		return nil, heldOut, err
	}
	if heldOut, err = t.measureHeldOutAccuracy(ctx, folds); err != nil {
		return nil, heldOut, err
	}
	if model, err = t.averageModels(folds); err != nil {
		return nil, heldOut, err
	}
	model, err = t.buildFinalModel(model, t.addUserOffset(t.calibrateOffset(folds)))
	return model, heldOut, err
}
