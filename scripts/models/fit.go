package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// promoterReach is the number of bases on each side of a transcription start that are labelled as an island where no
// islands have been measured.
const promoterReach = 300

// models holds fitted models by name.
type models map[string]*hmm.Model

// fitModels fits every recipe to all of its data.
func fitModels(ctx context.Context, g genomes) (models, error) {
	fitted := models{}
	for _, r := range recipes {
		model, err := r.fitModel(ctx, g)
		if err != nil {
			return nil, err
		}
		fitted[r.name] = model
	}
	return fitted, nil
}

// fitModel fits the recipe to its sets in g.
func (r recipe) fitModel(ctx context.Context, g genomes) (*hmm.Model, error) {
	start, err := r.buildStartModel()
	if err != nil {
		return nil, err
	}
	data := g.join(r.sets...)
	data.records = slices.DeleteFunc(data.records, func(r record) bool { return duplicatedRecords.MatchString(r.name) })
	data.embedPromoters(g[r.promoterSet])

	options := train.Defaults()
	options.Name, options.Description, options.SampleSize = r.name, r.description, math.MaxInt32
	options.Rounds, options.BaseBonus, options.EdgeCost = r.rounds, r.baseBonus, r.edgeCost
	if options.Labels, err = data.buildLabels(); err != nil {
		return nil, err
	}
	result, err := fitRecords(ctx, start, data.records, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.name, err)
	}
	log.Printf("%s: F1 %.3f and base F1 %.3f on the inner folds", r.name, result.After.F1(), result.After.BaseF1())
	return result.Model, nil
}

// buildStartModel returns the seed with the recipe's calling criteria.
func (r recipe) buildStartModel() (*hmm.Model, error) {
	params := buildSeedParams(r.seed)
	params.Calling = hmm.Calling{MinGap: minGap, MaxRepeatFraction: maxRepeatFraction}
	params.Calling.MinScore, params.Calling.MinLength = r.minScore, r.minLength
	return hmm.New(params)
}

func fitRecords(ctx context.Context, start *hmm.Model, records []record, options train.Options) (*train.Result, error) {
	genome := fasta.NewReader(text(records), fasta.Options{})
	defer genome.Close() //nolint:errcheck // Close returns nil.
	return train.Fit(ctx, start, genome, options)
}

// embedPromoters adds each record of promoters to s, between two flanks that are copied from the DNA of s.
func (s *set) embedPromoters(promoters set) {
	const flankLength = 1500
	if len(promoters.records) == 0 {
		return
	}
	var dna []byte
	for _, r := range s.records {
		dna = append(dna, r.letters...)
	}
	starts := bySequence(promoters.tracks["tss"])
	for i, r := range promoters.records {
		site := flankLength + i*(len(dna)-2*flankLength)/len(promoters.records)
		letters := slices.Concat(dna[site-flankLength:site], r.letters, dna[site:site+flankLength])
		s.records = append(s.records, record{r.name, letters})
		for _, start := range starts[r.name] {
			start.Start += flankLength
			start.End += flankLength
			s.tracks["tss"] = append(s.tracks["tss"], start)
		}
	}
}

// buildLabels returns the measured islands of s or, if it has none, its promoters. A record without any is labelled
// as background throughout.
func (s set) buildLabels() (*train.Labels, error) {
	islands := s.tracks["capseq"]
	if islands == nil {
		islands = padded(s.tracks["tss"], promoterReach)
	}
	byName := bySequence(islands)
	var rows bytes.Buffer
	for _, r := range s.records {
		length := int64(len(r.letters))
		for _, island := range byName[r.name] {
			fmt.Fprintln(&rows, r.name, island.Start, min(island.End, length), bed.Island)
		}
		if byName[r.name] == nil {
			fmt.Fprintln(&rows, r.name, 0, length, annotate.Background)
		}
	}
	return train.ReadLabels(&rows)
}

// scan returns the islands that a model calls in records.
func scan(ctx context.Context, model *hmm.Model, records []record) ([]bed.Region, error) {
	annotator, err := annotate.New(model, annotate.Options{})
	if err != nil {
		return nil, err
	}
	return annotator.Regions(ctx, text(records))
}
