package train

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// runBaumWelch returns the parameters that the first step of a fit gives on all of a genome.
func runBaumWelch(t *testing.T, start *hmm.Model, genome []byte, options Options) hmm.Params {
	t.Helper()
	tr := must(newTrainer(start, options))
	chunks := must(tr.readSample(t.Context(), openGenome(t, genome), must(tr.takeLabeller())))
	return must(tr.fitProbabilities(t.Context(), chunks)).Params()
}

func TestBaumWelchRecoversPerturbedParameters(t *testing.T) {
	truth := newTwoStateModel(newEmissions(0.41, 0.25), newEmissions(0.66, 0.8), 1e-4, 1e-3)
	genome, _ := simulateGenome(truth, 2_000_000, 1)
	for _, start := range []*hmm.Model{
		newTwoStateModel(newEmissions(0.46, 0.4), newEmissions(0.6, 0.65), 3e-5, 3e-3),
		newTwoStateModel(newEmissions(0.37, 0.15), newEmissions(0.71, 0.95), 3e-4, 4e-4),
	} {
		var logLikelihoods []float64
		options := Options{Rounds: 40, Log: func(line string) {
			var round int
			var logLikelihood float64
			if _, err := fmt.Sscanf(line, "round %d: log likelihood %f", &round, &logLikelihood); err == nil {
				logLikelihoods = append(logLikelihoods, logLikelihood)
			}
		}}
		actual := runBaumWelch(t, start, genome, options)
		for j, expected := range truth.Params().States {
			for kmer, probability := range expected.Emit[1] {
				assertNear(t, expected.Name+" emission", actual.States[j].Emit[1][kmer], probability, 0.01)
			}
			assertNear(t, expected.Name+" entry", actual.States[j].From[1-j].P/expected.From[1-j].P, 1, 0.2)
		}
		if len(logLikelihoods) < 2 || len(logLikelihoods) == options.Rounds || !slices.IsSorted(logLikelihoods) {
			t.Errorf("the likelihood did not rise and converge: %v", logLikelihoods)
		}
	}
}

func TestBaumWelchRecoversPerturbedMammal(t *testing.T) {
	mammal := must(annotate.Model("mammal"))
	genome, _ := simulateGenome(mammal, 4_000_000, 2)
	perturbed, random := mammal.Params(), rand.New(rand.NewPCG(1, 2))
	for _, state := range perturbed.States {
		var noise [16]float64 // in nats, by dinucleotide
		for i := range noise {
			noise[i] = 0.1 * random.NormFloat64()
		}
		for _, table := range state.Emit[1:] {
			for kmer := range table {
				reverseComplement := (3-kmer&3)<<2 | 3 - kmer>>2&3
				scaleProbability(table[kmer&^3:][:4], kmer&3, math.Exp(noise[kmer&15]+noise[reverseComplement]))
			}
		}
	}
	measureIslandError := func(params hmm.Params) (mean float64) {
		j := findIslandState(params)
		for kmer, expected := range mammal.Params().States[j].Emit[1] {
			mean += math.Abs(params.States[j].Emit[1][kmer]-expected) / 16
		}
		return mean
	}
	assertBetween(t, "the error at the start", measureIslandError(perturbed), 0.02, 1)
	fitted := runBaumWelch(t, must(hmm.New(perturbed)), genome, Defaults())
	assertBetween(t, "the error after training", measureIslandError(fitted), 0, 0.008)
}

func TestBaumWelchRecoversIslandLength(t *testing.T) {
	start := newTwoStateModel(newEmissions(0.42, 0.25), newEmissions(0.66, 0.75), 5e-5, 1e-3)
	for _, meanLength := range []float64{500, 1000, 2000} {
		source := newTwoStateModel(newEmissions(0.41, 0.22), newEmissions(0.67, 0.8), 0.05/meanLength, 1/meanLength)
		genome, truth := simulateGenome(source, 3_000_000, 1)
		for _, options := range []Options{Defaults(), newLabelOptions(truth)} {
			name := fmt.Sprintf("fitted over true length %g, with labels %v,", meanLength, options.Labels != nil)
			fittedLength := 1 / (1 - runBaumWelch(t, start, genome, options).States[1].From[1].P)
			assertNear(t, name, fittedLength/(sumLengths(truth)/float64(len(truth))), 1, 0.15)
		}
	}
}

func TestRetrainingKeepsCalledBases(t *testing.T) {
	source := newTwoStateModel(newEmissions(0.43, 0.3), newEmissions(0.62, 0.7), 5e-5, 1e-3)
	genome, truth := simulateGenome(source, 1_500_000, 1)
	model, calledBases := must(annotate.Model("durbin")), []float64{}
	for range 4 {
		model = must(fitGenome(t, model, genome, newLabelOptions(truth))).Model
		calledBases = append(calledBases, sumLengths(scanGenome(t, model, genome)))
	}
	assertBetween(t, "the ratio of called bases", slices.Max(calledBases)/slices.Min(calledBases), 1, 1.1)
}

// The genome has rare islands and much GC-rich background, to which Baum-Welch alone assigns the island state.
func TestIslandStateDoesNotDrift(t *testing.T) {
	const recordLength = 600_000
	atRich := newEmissions(0.38, 0.2)
	genome, _ := simulateGenome(newTwoStateModel(atRich, newEmissions(0.68, 0.8), 2e-5, 1e-3), recordLength, 1)
	decoys, _ := simulateGenome(newTwoStateModel(atRich, newEmissions(0.5, 0.25), 3e-4, 3e-4), recordLength, 2)
	genome = append(genome, bytes.Replace(decoys, []byte("sim1"), []byte("decoys"), 1)...)
	start := newTwoStateModel(newEmissions(0.42, 0.2), newEmissions(0.68, 0.8), 1e-5, 1e-3)

	drifted := must(hmm.New(runBaumWelch(t, start, genome, Options{Rounds: 8})))
	driftedFraction := sumLengths(scanGenome(t, drifted, genome)) / (2 * recordLength)
	assertBetween(t, "the island fraction after Baum-Welch alone", driftedFraction, 0.15, 1)

	usage := must(fitGenome(t, start, genome, Defaults())).States[1]
	assertBetween(t, "the island fraction", float64(usage.Bases)/(2*recordLength), 0.003, 0.03)
	assertBetween(t, "the island's obs/exp", usage.ObsExp(), 0.65, 1)
}

func TestLabelsTrainAnUninformedModel(t *testing.T) {
	species := newTwoStateModel(newEmissions(0.46, 0.55), newEmissions(0.58, 1), 5e-5, 7e-4)
	genome, truth := simulateGenome(species, 800_000, 1)
	options := newLabelOptions(truth)
	options.Order = 2
	uniform := newEmissions(0.5, 1)
	result := must(fitGenome(t, newTwoStateModel(uniform, uniform, 1e-4, 1e-3), genome, options))

	unseen, unseenTruth := simulateGenome(species, 2_000_000, 2)
	optimalF1 := Compare(scanGenome(t, species, unseen), unseenTruth).F1()
	actualF1 := Compare(scanGenome(t, result.Model, unseen), unseenTruth).F1()
	assertBetween(t, "F1", actualF1, optimalF1-0.05, 1)
	assertNear(t, "the cross-validated F1", result.After.F1(), actualF1, 0.1)
	if order := result.Model.Params().Order; order != 2 || !result.After.IsSignificantlyBetter(result.Before) {
		t.Errorf("the order is %d, and the accuracy went from %+v to %+v", order, result.Before, result.After)
	}
}

func TestFitKeepsPropertiesAtAnyThreadCount(t *testing.T) {
	mammal := must(annotate.Model("mammal"))
	genome, truth := simulateGenome(mammal, 300_000, 1)
	var files [2]bytes.Buffer
	for i, threadCount := range []int{1, 5} {
		options := newLabelOptions(truth)
		options.Threads, options.Rounds = threadCount, 2
		model := must(fitGenome(t, mammal, genome, options)).Model
		must(model.WriteTo(&files[i]))
		params := model.Params()
		if !model.UsesSIMD() || !params.Symmetric || !params.Separable || params.Calling != mammal.Calling() {
			t.Errorf("got UsesSIMD %v, Symmetric %v, Separable %v and Calling %+v, expected those of mammal",
				model.UsesSIMD(), params.Symmetric, params.Separable, params.Calling)
		}
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
		t.Error("the model depends on the number of threads")
	}
}

func TestModelWithoutIslandKeepsZerosAndStrand(t *testing.T) {
	newModel := func(first, second []float64, leave float64) *hmm.Model {
		transitions := [][]float64{{1 - leave, leave}, {leave, 1 - leave}}
		return must(hmm.Dense([]float64{0.5, 0.5}, transitions, [][]float64{first, second}))
	}
	genome, _ := simulateGenome(newModel([]float64{0.7, 0, 0.3, 0}, []float64{0.1, 0.4, 0.2, 0.3}, 0.01), 200_000, 1)
	start := newModel([]float64{0.5, 0, 0.5, 0}, []float64{0.25, 0.25, 0.25, 0.25}, 0.02)
	actual := must(fitGenome(t, start, genome, Defaults())).Model.Params().States[0].Emit[0]
	assertNear(t, "A", actual[fasta.A], 0.7, 0.01)
	assertNear(t, "C and T", actual[fasta.C]+actual[fasta.T], 0, 0)
}

func TestFitStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := Defaults()
	options.Log = func(string) { cancel() }
	_, err := Fit(ctx, must(annotate.Model("durbin")), openGenome(t, []byte(">a\nACGT\n")), options)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, expected context.Canceled", err)
	}
}
