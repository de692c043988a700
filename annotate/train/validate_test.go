package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

func TestFitRejectsDegradedTrainingData(t *testing.T) {
	model := newVertebrateModel()
	genome, truth := simulateGenome(model, 1_500_000, 1)

	t.Run("every tenth label", func(t *testing.T) {
		var subset []bed.Interval
		for rows := range slices.Chunk(truth, 10) {
			subset = append(subset, rows[0])
		}
		_, err := fitGenome(t, model, genome, newLabelOptions(subset))
		assertErrorContains(t, err, "probably incomplete")
	})
	t.Run("shifted labels", func(t *testing.T) {
		// In a real genome, islands cluster, so shifted labels are still CpG-rich. Unshifted ones simulate that.
		for _, unshiftedInterval := range []int{len(truth), 8} {
			shifted := slices.Clone(truth[:len(truth)-1])
			for i := range shifted {
				if (i+1)%unshiftedInterval != 0 {
					shifted[i].Start += 5000
					shifted[i].End += 5000
				}
			}
			_, err := fitGenome(t, model, genome, newLabelOptions(shifted))
			assertErrorContains(t, err, "another assembly")
		}
	})
	t.Run("hypomethylation", func(t *testing.T) {
		fitAtLevel := func(maxLevel float64) (*Result, error) {
			options := Defaults()
			options.Methylation = simulateMethylation(extractLetters(genome), 0, func(position int) float64 {
				return min(maxLevel, getSomaticLevel(truth, position))
			})
			return fitGenome(t, model, genome, options)
		}
		for _, maxLevel := range []float64{0.06, 0.12} {
			_, err := fitAtLevel(maxLevel)
			assertErrorContains(t, err, "hypomethylated")
		}
		// At this level the background still segments as methylated, so the fit must succeed and be accurate.
		calls := scanGenome(t, must(fitAtLevel(0.16)).Model, genome)
		assertBetween(t, "F1", Compare(calls, truth).F1(), 0.9, 1)
	})
	t.Run("extreme edge cost", func(t *testing.T) {
		options := newLabelOptions(truth)
		options.EdgeCost = 100
		_, err := fitGenome(t, model, genome, options)
		assertErrorContains(t, err, "edge cost is probably too large")
	})
}

func TestAccuracyThatFellIsRejected(t *testing.T) {
	newAccuracy := func(islandCount int64, f1 float64) Accuracy {
		right := int64(f1 * float64(islandCount))
		return Accuracy{
			Calls: islandCount, CorrectCalls: right, Islands: islandCount, Found: right,
			CalledBases: islandCount, IslandBases: islandCount, CorrectBases: right,
		}
	}
	tr := must(newTrainer(newVertebrateModel(), Options{}))
	tr.source = fromBED
	for _, test := range []struct {
		islandCount   int64
		before, after float64
		isAccepted    bool
	}{
		{1000, 0.85, 0.82, true}, {1000, 0.85, 0.7, false}, {10, 0.8, 0.7, true},
		{1000, 0.05, 0.4, true}, {1000, 0.05, 0.15, false},
	} {
		before, after := newAccuracy(test.islandCount, test.before), newAccuracy(test.islandCount, test.after)
		err := tr.validateAccuracy(before, after)
		if (err == nil) != test.isAccepted {
			t.Errorf("%+v: got error %v", test, err)
		}
	}
}

func TestFitRejectsInvalidInput(t *testing.T) {
	durbin, mammal := must(annotate.Model("durbin")), must(annotate.Model("mammal"))
	noCEmissions := slices.Repeat([]float64{0.5, 0, 0.25, 0.25}, 4)
	withoutC := newTwoStateModel(noCEmissions, noCEmissions, 0.1, 0.1)
	simulate := func(backgroundEmissions, islandEmissions []float64, enter float64) string {
		genome, _ := simulateGenome(newTwoStateModel(backgroundEmissions, islandEmissions, enter, 1e-3), 100_000, 1)
		return string(genome)
	}
	const tiny = ">1\nACGTACGTAC\n"
	noIslands := simulate(newEmissions(0.4, 0.2), newEmissions(0.4, 0.2), 1e-5)
	halfIslands := simulate(newEmissions(0.45, 0.25), newEmissions(0.67, 0.8), 1e-3)
	undepleted := simulate(newEmissions(0.4, 0.9), newEmissions(0.4, 0.9), 1e-5)
	const backgroundRows = "sim1 0 500 background\nsim1 500 900 N_Shore\nsim1 900 990 open_sea\nsim1 990 999 undepleted"
	for _, test := range []struct {
		start          *hmm.Model
		genome, labels string
		order          int
		expected       string
	}{
		{durbin, tiny, "chr1 2 5", 0, `names like "chr1", but the genome has names like "1"`},
		{durbin, tiny, "1 2 11", 0, "ends at 11, but the sequence has 10 bases"},
		{durbin, tiny, "1 2 6\n1 4 8 background", 0, `1:5-6 is labelled both "island" and "background"`},
		{durbin, noIslands, backgroundRows, 0, "no labelled islands"},
		{durbin, noIslands, "sim1 0 100000", 0, "too little background"},
		{durbin, noIslands, "sim1 100 101\nsim1 5000 5003", 0, "sites and not regions"},
		{durbin, noIslands, "sim1 10000 20000", 0, "not CpG islands"},
		{mammal, halfIslands, "", 0, "not a whole vertebrate genome"},
		{mammal, undepleted, "", 0, "needs a classic rule"},
		{mammal, noIslands, "", 0, "nothing to improve"},
		{durbin, ">1\nNNNNNNNNNNNN\n", "", 0, "no known bases"},
		{durbin, tiny, "", math.MaxInt32, "too many to train"},
		{mammal, tiny, "", 2, "cannot be lowered"},
		{mammal, tiny, "", 5, "even order"},
		{mammal, tiny, "", 6, "order 6 exceeds the SIMD kernel's maximum of 5"},
		{must(annotate.Model("eddy")), tiny, "", 0, "end probabilities"},
		{withoutC, tiny, "", 0, "probability of zero"},
	} {
		options := Defaults()
		options.Order = test.order
		if test.labels != "" {
			options.Labels = must(ReadLabels(strings.NewReader(test.labels)))
		}
		_, err := fitGenome(t, test.start, []byte(test.genome), options)
		assertErrorContains(t, err, test.expected)
	}
}

func TestReadLabelsRejectsOtherFiles(t *testing.T) {
	for text, expected := range map[string]string{
		"# nothing\n":           "holds no regions",
		"a 10 500\na 700 700\n": "is empty",
		"a\t10\t11\tm\t5\t+\t10\t11\t255,0,0\t5\t80.0\n": "methylation calls",
	} {
		_, err := ReadLabels(strings.NewReader(text))
		assertErrorContains(t, err, expected)
	}
}
