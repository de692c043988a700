package species

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/hmm"
)

// newReferenceProfiles returns the built-in profiles with uniform emissions for the first ProfileOrder bases,
// on which the scorer conditions.
func newReferenceProfiles() (profiles []*hmm.Model) {
	for _, name := range names {
		params := must(readBuiltinProfile(name)).Params()
		for _, state := range params.States {
			for _, table := range state.Emit[:ProfileOrder] {
				copy(table, slices.Repeat([]float64{0.25}, len(table)))
			}
		}
		profiles = append(profiles, must(hmm.New(params)))
	}
	return profiles
}

func TestScorerMatchesForwardAlgorithm(t *testing.T) {
	scorer, profiles := must(newBuiltinScorer()), newReferenceProfiles()
	rng := rand.New(rand.NewPCG(1, 1))
	// Rounding the k-mer costs to 1/nat gives an error with a standard deviation of about 0.1 nats.
	const windowCount, maxError, maxMeanError = 50, 0.5, 0.1
	var meanError float64
	for _, source := range profiles {
		for range windowCount {
			window, _ := source.Sample(rng, minWindowLength+rng.IntN(windowLength))
			var expected []float64
			for _, profile := range profiles {
				expected = append(expected, must(profile.LogLikelihood(window)))
			}
			for i, logRatio := range scorer.scoreWindow(window) {
				difference := math.Abs(float64(logRatio)/nat - (expected[i] - slices.Max(expected)))
				if difference > maxError {
					t.Errorf("%s: the error is %.3f nats, expected at most %v", names[i], difference, maxError)
				}
				meanError += difference / float64(windowCount*len(profiles)*len(profiles))
			}
		}
	}
	if meanError > maxMeanError {
		t.Errorf("the mean error is %.3f nats, expected at most %v", meanError, maxMeanError)
	}
}

func TestScorerLanesDoNotOverflow(t *testing.T) {
	// Chain 0 of the first profile never emits A, so each A has maxKmerCost in the lowest lane.
	profiles := newReferenceProfiles()
	params := profiles[0].Params()
	for context := range slices.Chunk(params.States[0].Emit[ProfileOrder], 4) {
		copy(context, []float64{0, 0.25, 0.25, 0.5})
	}
	profiles[0] = must(hmm.New(params))
	var costs [chainCount]int
	must(newScorer(profiles)).addBlockCosts(&costs, 0, bytes.Repeat([]byte{0}, blockLength))
	if expected := blockLength * maxKmerCost; costs[0] != expected {
		t.Errorf("got cost %d, expected %d", costs[0], expected)
	}
}

func TestNewChooserRejectsWrongProfiles(t *testing.T) {
	profiles := newReferenceProfiles()
	if _, err := NewChooser(profiles[1:]); err == nil {
		t.Error("expected an error for a missing profile")
	}
	params := profiles[0].Params()
	params.Alphabet = "ACGU"
	profiles[0] = must(hmm.New(params))
	if _, err := NewChooser(profiles); err == nil {
		t.Error("expected an error for the alphabet ACGU")
	}
}
