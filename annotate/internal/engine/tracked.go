package engine

import (
	"errors"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// FindTrackedLabels returns, for each label of model, whether the posterior track includes its
// probability. [sink.Sink.AddPosterior] documents the choice.
func FindTrackedLabels(model *hmm.Model) ([]bool, error) {
	labels := model.Labels()
	isIsland, isSingleBase := make([]bool, len(labels)), slices.Repeat([]bool{true}, len(labels))
	for index, state := range model.Params().States {
		label := model.Label(index)
		isIsland[label] = labels[label] == bed.Island
		if slices.ContainsFunc(state.From, func(edge hmm.Edge) bool { return model.Label(edge.State) == label }) {
			isSingleBase[label] = false
		}
	}
	for _, tracked := range [][]bool{isIsland, model.Reported(), isSingleBase} {
		if slices.Contains(tracked, true) && slices.Contains(tracked, false) {
			return tracked, nil
		}
	}
	return nil, errors.New(`the model reports all its labels, so their posterior is 1 everywhere; ` +
		`list in its "report" only those whose probability you want`)
}
