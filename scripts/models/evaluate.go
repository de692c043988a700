package main

import (
	"context"
	"maps"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/bed"
)

// maxPromoterDistance is the largest distance between a transcription start and a call that is at that promoter.
const maxPromoterDistance = 200

// A testSet pairs a set with the model that is evaluated on it.
type testSet struct{ name, title, model string }

// chromosomeSets have measured islands. They are evaluated by cross-validation.
var chromosomeSets = []testSet{
	{"hg19-chr19", "Human 19", species.Mammal},
	{"hg19-chr21", "Human 21", species.Mammal},
	{"mm9-chr14", "Mouse 14", species.Mouse},
	{"mm10-chr19", "Mouse 19", species.Mouse},
}

// promoterSets have only transcription starts. The first is evaluated by cross-validation; no recipe uses the others.
var promoterSets = []testSet{
	{"zebrafish-promoters", "Zebrafish promoters", species.Fish},
	{"teleosts", "Other teleosts", species.Fish},
	{"rat", "Rat", species.Mouse},
	{"dog", "Dog", species.Mammal},
	{"chicken", "Chicken", species.Mammal},
}

// An evaluation holds the calls from which the accuracy tables are computed. The maps are indexed by set name.
type evaluation struct {
	genomes    genomes
	modelCalls map[string][]bed.Region // each by a model that was not fitted to the called record
	takaiJones map[string][]bed.Region // for chromosomeSets
}

// evaluateModels scans the recipes' sets by cross-validation, and the other test sets with the final models.
func evaluateModels(ctx context.Context, g genomes, final models) (*evaluation, error) {
	e := &evaluation{genomes: g, modelCalls: map[string][]bed.Region{}, takaiJones: map[string][]bed.Region{}}
	for _, r := range recipes {
		calls, err := r.crossValidate(ctx, g)
		if err != nil {
			return nil, err
		}
		maps.Copy(e.modelCalls, calls)
	}
	for _, unseen := range promoterSets[1:] {
		calls, err := scan(ctx, final[unseen.model], g[unseen.name].records)
		if err != nil {
			return nil, err
		}
		e.modelCalls[unseen.name] = calls
	}
	for _, chromosome := range chromosomeSets {
		calls, err := scanByRule(ctx, "takai-jones", g[chromosome.name].records)
		if err != nil {
			return nil, err
		}
		e.takaiJones[chromosome.name] = calls
	}
	return e, nil
}

// scanByRule returns the islands that the named classic rule calls in records.
func scanByRule(ctx context.Context, ruleName string, records []record) ([]bed.Region, error) {
	named, err := rule.Named(ruleName)
	if err != nil {
		return nil, err
	}
	annotator, err := annotate.NewRule(named, annotate.Options{})
	if err != nil {
		return nil, err
	}
	return annotator.Regions(ctx, text(records))
}

// comparePromoters returns the fraction of the transcription starts of s that are near a call, and the fraction of
// calls that are near a transcription start.
func (s set) comparePromoters(calls track) (recall, precision float64) {
	starts := s.tracks["tss"]
	recall = train.Compare(padded(calls, maxPromoterDistance), starts).Recall()
	precision = train.Compare(calls, padded(starts, maxPromoterDistance)).Precision()
	return recall, precision
}

// measureCalledFraction returns the fraction of the bases of s that calls cover.
func (s set) measureCalledFraction(calls track) float64 {
	baseCount := 0
	for _, r := range s.records {
		baseCount += len(r.letters)
	}
	return float64(train.Compare(calls, nil).CalledBases) / float64(baseCount)
}

// selectByScore returns the intervals of the calls whose score is at least minScore.
func selectByScore(calls []bed.Region, minScore int) track {
	return intervals(slices.DeleteFunc(slices.Clone(calls), func(r bed.Region) bool { return r.Score < minScore }))
}

func intervals(regions []bed.Region) (rows track) {
	for _, r := range regions {
		rows = append(rows, r.Interval)
	}
	return rows
}
