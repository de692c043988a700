package train

import (
	"context"
	"math"

	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// fitProbabilities runs Baum-Welch from the starting model, with a cost for each base whose state contradicts its
// label.
func (t *trainer) fitProbabilities(ctx context.Context, chunks []chunk) (*hmm.Model, error) {
	chunks = sampleStrata(chunks)
	baseCount := 0.0
	for _, c := range chunks {
		baseCount += float64(c.weight * float64(len(c.bases)))
	}
	model, previous := t.start, math.Inf(-1)
	for round := 1; round <= t.Rounds; round++ {
		constraints, err := t.classes.newConstraints(model, false, t.getMismatchCost)
		if err != nil {
			return nil, err
		}
		sum, err := t.accumulate(ctx, model, chunks, func(sum *accumulator, c chunk) error {
			logLikelihood, err := countExpected(sum.scratch[0], constraints, c)
			sum.counts.AddScaled(sum.scratch[0], c.weight)
			sum.total += float64(c.weight * logLikelihood)
			return err
		})
		if err != nil {
			return nil, err
		}
		if model, err = t.estimateModel(sum.counts); err != nil {
			return nil, err
		}
		logLikelihood := sum.total / baseCount
		t.logf("round %d: log likelihood %.6f per base", round, logLikelihood)
		if logLikelihood-previous < convergenceTolerance {
			t.logf("converged")
			return model, nil
		}
		previous = logLikelihood
	}
	if t.Rounds > 0 {
		t.logf("stopped at the limit of %d rounds", t.Rounds)
	}
	return model, nil
}

// getMismatchCost returns the cost, in nats, of a state of one class at a base that is labelled with another.
//
// Where the labels are the starting model's calls, they do not constrain the choice between island and background.
// Those calls omit the short islands, so the fitted islands would be too long.
func (t *trainer) getMismatchCost(label, state class) float64 {
	unconstrained := t.source == fromCalls && (max(label, state) <= island || !t.classes.hasIsland())
	if label == state || unconstrained {
		return 0
	}
	return labelMismatchCost
}

// estimateModel is the M-step of Baum-Welch.
func (t *trainer) estimateModel(counts *hmm.Counts) (*hmm.Model, error) {
	params := counts.Estimate(hmm.Prior{Model: t.start, Events: priorEventCount})
	// Chunks begin at arbitrary positions, so their counts do not describe the starts of records: neither the start
	// probabilities nor the lower orders, which score a record's first bases.
	for j, state := range t.start.Params().States {
		params.States[j].Start = state.Start
		deriveLowerOrders(params.States[j].Emit)
	}
	if params.Separable {
		factorizeSwitches(params, counts)
	}
	return t.buildModel(params)
}

// sampleStrata cuts chunks into windows and returns a stratified sample of them, so that a rare class is well
// represented. A window's stratum is the highest class in it. The weights restore the proportions of the strata.
func sampleStrata(chunks []chunk) []chunk {
	var strata []sampler
	for _, c := range chunks {
		length := int64(len(c.bases))
		for start := int64(0); start < length; start += windowLength {
			window := c.slice(ranges.Range{Start: start, End: min(start+windowLength, length)})
			stratum := background
			for _, s := range window.labels {
				if s.class != unlabelled {
					stratum = max(stratum, s.class)
				}
			}
			for len(strata) <= int(stratum) {
				strata = append(strata, sampler{limit: stratumSize})
			}
			strata[stratum].add(window)
		}
	}
	var sample []chunk
	for i := range strata {
		sample = append(sample, strata[i].collectChunks()...)
	}
	return sample
}
