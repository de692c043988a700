package train

import (
	"context"
	"slices"

	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// An offset moves the operating point of a model. It adds a bonus for each base of an island, and a cost for
// entering or leaving an island, both in nats.
type offset struct{ baseBonus, edgeCost float64 }

// applyOffset returns the parameters of model, moved by an offset.
func (t *trainer) applyOffset(model *hmm.Model, by offset) hmm.Params {
	params := model.Params()
	for j, c := range t.classes.ofState {
		if c == island {
			params.States[j].Bias.Symbol += by.baseBonus
		}
	}
	forEachSwitch(params, func(to int, edge *hmm.Edge) {
		if t.classes.isIslandEdge(edge.State, to) {
			edge.Bias -= by.edgeCost
		}
	})
	return params
}

// addUserOffset returns the sum of a calibrated offset and the one in the options.
func (t *trainer) addUserOffset(calibrated offset) offset {
	return offset{calibrated.baseBonus + t.BaseBonus, calibrated.edgeCost + t.EdgeCost}
}

// buildFinalModel returns model at an offset, with the corrections that the training data cannot supply.
func (t *trainer) buildFinalModel(model *hmm.Model, by offset) (*hmm.Model, error) {
	params := t.applyOffset(model, by)
	t.penalizeMicrosatellites(params)
	for j, c := range t.classes.ofState {
		if c == island {
			t.setStartBias(params, j)
		}
	}
	return t.buildModel(params)
}

// setStartBias sets the start bias of an island state from the advantages of filling a record. The island's
// advantage must exceed that of every background state, which would otherwise take an island that stands alone,
// and be at most maxRecordAdvantage. A negative bias from an earlier fit is replaced, because the costs of the island's
// edges have changed since.
func (t *trainer) setStartBias(params hmm.Params, islandState int) {
	advantage, ok := t.computeRecordAdvantage(params, islandState)
	if !ok {
		return
	}
	bias := &params.States[islandState].Bias
	bias.Start = max(bias.Start, 0)
	for j, c := range t.classes.ofState {
		if other, ok := t.computeRecordAdvantage(params, j); ok && c == background {
			bias.Start = max(bias.Start, other+params.States[j].Bias.Start+recordEndMargin-advantage)
		}
	}
	bias.Start = min(bias.Start, maxRecordAdvantage-advantage)
}

// computeRecordAdvantage returns the nats by which a run of a state scores higher, without its start bias, if it
// fills a record than if it lies between two runs of another background state. ok is false if either is impossible.
func (t *trainer) computeRecordAdvantage(params hmm.Params, stateIndex int) (nats float64, ok bool) {
	state := &params.States[stateIndex]
	interiorWeight := 0.0 // of starting in a background state, entering the state and returning
	for _, entry := range state.From {
		neighbour := params.States[entry.State]
		for _, exit := range neighbour.From {
			if exit.State == stateIndex && entry.State != stateIndex && t.classes.ofState[entry.State] != island {
				interiorWeight += float64(neighbour.Start * entry.P * exit.P * portable.Exp(entry.Bias+exit.Bias))
			}
		}
	}
	if interiorWeight == 0 || state.Start == 0 {
		return 0, false
	}
	return state.Bias.End - portable.Log(interiorWeight/state.Start), true
}

// listGridOffsets returns the offsets that calibration evaluates.
func listGridOffsets() (grid []offset) {
	for _, baseBonus := range gridBaseBonuses {
		for _, edgeCost := range gridEdgeCosts {
			grid = append(grid, offset{baseBonus, edgeCost})
		}
	}
	return grid
}

// evaluateGrid returns the accuracy of model on chunks at each offset of listGridOffsets. It decodes only the hard
// examples, which contain the calls at all of those offsets.
func (t *trainer) evaluateGrid(ctx context.Context, model *hmm.Model, chunks []chunk) ([]Accuracy, error) {
	examples, err := t.findHardExamples(ctx, model, chunks)
	if err != nil {
		return nil, err
	}
	grid := listGridOffsets()
	accuracies := make([]Accuracy, len(grid))
	for i, by := range grid {
		if accuracies[i], err = t.evaluateOffset(ctx, model, by, examples); err != nil {
			return nil, err
		}
	}
	return accuracies, nil
}

// evaluateOffset returns the accuracy on chunks of the final model at an offset.
func (t *trainer) evaluateOffset(ctx context.Context, model *hmm.Model, by offset, chunks []chunk) (Accuracy, error) {
	final, err := t.buildFinalModel(model, by)
	if err != nil {
		return Accuracy{}, err
	}
	return t.measureAccuracy(ctx, final, chunks)
}

// computeObjective returns the figure that calibration maximises for the trainer's source of labels.
func (t *trainer) computeObjective(a Accuracy) float64 {
	if t.source == fromCalls {
		return a.computeAgreement()
	}
	return a.computeObjective()
}

// calibrateOffset returns the posterior mean of the offset, given the held-out accuracies of folds.
//
// The objective is flat and noisy near its maximum, so the best offset of the grid would vary from fit to fit. The
// likelihood of an offset instead falls exponentially with its distance from the best objective, in standard errors.
// The prior is a Cauchy density on the relative change in the number of called bases. It keeps that number stable
// when a model is retrained, and its heavy tails yield to any clear gain.
func (t *trainer) calibrateOffset(folds []*fold) offset {
	grid := listGridOffsets()
	pooled, objectives := make([]Accuracy, len(grid)), make([]float64, len(grid))
	var baseline Accuracy
	for _, f := range folds {
		baseline.add(f.baseline)
	}
	for i := range grid {
		for _, f := range folds {
			pooled[i].add(f.gridAccuracies[i])
		}
		objectives[i] = t.computeObjective(pooled[i])
	}

	var sum offset
	totalWeight, best := 0.0, slices.Max(objectives)
	for i, a := range pooled {
		likelihood := portable.Exp((objectives[i] - best) / a.estimateStdError())
		change := divideCounts(2*(a.CalledBases-baseline.CalledBases), a.CalledBases+baseline.CalledBases)
		deviation := change / calledBasesPriorScale
		weight := likelihood / (1 + float64(deviation*deviation))
		sum.baseBonus += float64(weight * grid[i].baseBonus)
		sum.edgeCost += float64(weight * grid[i].edgeCost)
		totalWeight += weight
	}
	return offset{sum.baseBonus / totalWeight, sum.edgeCost / totalWeight}
}
