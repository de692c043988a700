package main

import (
	"context"
	"log"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
)

// splitFold returns the recipe's sets without the records of a fold, and with only those.
func (r recipe) splitFold(g genomes, fold string) (training, heldOut genomes) {
	training, heldOut = genomes{}, genomes{}
	for _, name := range append(slices.Clone(r.sets), r.promoterSet) {
		var kept, excluded []record
		for index, rec := range g[name].records {
			if r.assignFold(index, rec) == fold {
				excluded = append(excluded, rec)
			} else {
				kept = append(kept, rec)
			}
		}
		training[name], heldOut[name] = set{kept, g[name].tracks}, set{excluded, g[name].tracks}
	}
	return training, heldOut
}

// crossValidate returns, by the name of their set, the calls in the records of the recipe's folds. Each fold is
// scanned by a model that was fitted and calibrated without it.
func (r recipe) crossValidate(ctx context.Context, g genomes) (map[string][]bed.Region, error) {
	calls := map[string][]bed.Region{}
	for _, fold := range r.folds {
		log.Printf("%s: holding out fold %s", r.name, fold)
		training, heldOut := r.splitFold(g, fold)
		model, err := r.fitModel(ctx, training)
		if err != nil {
			return nil, err
		}
		for name, s := range heldOut {
			if len(s.records) == 0 {
				continue
			}
			found, err := scan(ctx, model, s.records)
			if err != nil {
				return nil, err
			}
			calls[name] = append(calls[name], found...)
		}
	}
	return calls, nil
}
