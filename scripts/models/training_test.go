package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/hmm"
)

// These tests check package train on real DNA.

func trainModel(t *testing.T, start *hmm.Model, s set, options train.Options) *hmm.Model {
	t.Helper()
	model := must(fitRecords(t.Context(), start, s.records, options)).Model
	if !model.UsesSIMD() {
		t.Error("the trained model does not use the SIMD kernel")
	}
	return model
}

func TestTrainingFromMethylation(t *testing.T) {
	g, options := realGenomes(t), train.Defaults()
	path := filepath.Join(os.Getenv("CPGSCAN_GENOMES"), "human-blocks", "methylation.cov.gz")
	options.Methylation = must(methylation.ReadFile(path))
	model := trainModel(t, must(annotate.Model("mouse")), g["human-blocks"], options)
	a := train.Compare(scanWithModel(t, model, g["human"].records), g["human"].tracks["capseq"])
	assertBetween(t, "F1", a.F1(), 0.76, 1)
	assertBetween(t, "base F1", a.BaseF1(), 0.72, 1)
}

func TestRetrainingKeepsCalledBases(t *testing.T) {
	s, options := realGenomes(t)["mouse"], train.Defaults()
	options.Labels = must(s.buildLabels())
	model := must(annotate.Model("mouse"))
	for pass := 1; pass <= 3; pass++ {
		before := sumLengths(scanWithModel(t, model, s.records))
		model = trainModel(t, model, s, options)
		change := sumLengths(scanWithModel(t, model, s.records))/before - 1
		assertBetween(t, fmt.Sprint("the change in called bases in pass ", pass), math.Abs(change), 0, 0.1)
	}
}

func TestTrainingWithoutLabels(t *testing.T) {
	g, mammal := realGenomes(t), must(annotate.Model("mammal"))
	human, chicken := g["human"], g["chicken"]
	measureF1 := func(model *hmm.Model) float64 {
		return train.Compare(scanWithModel(t, model, human.records), human.tracks["capseq"]).F1()
	}
	change := measureF1(trainModel(t, mammal, human, train.Defaults())) - measureF1(mammal)
	assertBetween(t, "the change in F1 on human", change, -0.02, 1)

	adapted := trainModel(t, mammal, chicken, train.Defaults())
	before, _ := chicken.comparePromoters(scanWithModel(t, mammal, chicken.records))
	after, _ := chicken.comparePromoters(scanWithModel(t, adapted, chicken.records))
	assertBetween(t, "the change in the promoters found in chicken", after-before, 0, 1)
}
