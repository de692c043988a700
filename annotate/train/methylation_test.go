package train

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// noCoverage is the methylation level of a CpG without reads.
const noCoverage = -1

// simulateMethylation returns calls for the CpGs of the record sim1, with their positions moved by shift.
func simulateMethylation(letters []byte, shift int, getLevel func(position int) float64) *methylation.Calls {
	const readCount = 10
	var rows bytes.Buffer
	random := rand.New(rand.NewPCG(1, 1))
	for position := range len(letters) - 1 {
		if string(letters[position:position+2]) != "CG" {
			continue
		}
		level, methylatedCount := getLevel(position), 0
		if level == noCoverage {
			continue
		}
		for range readCount {
			if random.Float64() < level {
				methylatedCount++
			}
		}
		fmt.Fprintf(&rows, "sim1\t%d\t%[1]d\t%d\t%d\t%d\n",
			position+1+shift, 100*methylatedCount/readCount, methylatedCount, readCount-methylatedCount)
	}
	return must(methylation.Read(&rows))
}

// getSomaticLevel returns the methylation level of a normal cell, in which only islands are unmethylated.
func getSomaticLevel(islands []bed.Interval, position int) float64 {
	contains := func(i bed.Interval) bool { return i.Start <= int64(position) && int64(position) < i.End }
	if slices.ContainsFunc(islands, contains) {
		return 0.03
	}
	return 0.8
}

func TestLabelsFromMethylation(t *testing.T) {
	sparse, dense := strings.Repeat("A", 48)+"CG", strings.Repeat("A", 8)+"CG"
	var letters []byte
	var levels []float64
	for _, repeat := range []struct {
		unit  string
		count int
		level float64
	}{
		{sparse, 20, 1}, {sparse, 10, 0}, {dense, 60, 0}, {sparse, 10, 0}, // an island from 1498, with its shores
		{sparse, 20, 1}, {dense, 10, 0}, // too short to classify, from 3608
		{sparse, 20, 1}, {dense, 50, noCoverage}, // from 4708
		{sparse, 20, 1}, {dense, 50, 1}, // methylated
	} {
		letters = append(letters, strings.Repeat(repeat.unit, repeat.count)...)
		levels = append(levels, slices.Repeat([]float64{repeat.level}, len(letters)-len(levels))...)
	}
	calls := simulateMethylation(letters, 0, func(position int) float64 { return levels[position] })
	l := must(newMethylationLabeller(calls))
	must(l.beginRecord("sim1"))
	for i, letter := range letters {
		letters[i] = map[byte]byte{'A': fasta.A, 'C': fasta.C, 'G': fasta.G}[letter]
	}
	expected := []segment{
		newSegment(0, 48, unlabelled), newSegment(1498, 2100, island),
		newSegment(3600, 3748, unlabelled), newSegment(4700, 5248, unlabelled),
	}
	if actual := must(l.labelBases(letters, 0)); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestFitFromMethylation(t *testing.T) {
	species := newTwoStateModel(newEmissions(0.44, 0.45), newEmissions(0.56, 1), 5e-5, 7e-4)
	genome, truth := simulateGenome(species, 1_500_000, 1)
	getLevel := func(position int) float64 {
		if position/100_000%3 == 0 { // The islands here must not be learnt as background.
			return noCoverage
		}
		return getSomaticLevel(truth, position)
	}
	start := newTwoStateModel(newEmissions(0.44, 0.45), newEmissions(0.72, 0.75), 1e-5, 1e-3)
	options := Defaults()
	options.Methylation = simulateMethylation(extractLetters(genome), 0, getLevel)
	result := must(fitGenome(t, start, genome, options))

	unseen, unseenTruth := simulateGenome(species, 2_000_000, 2)
	optimalF1 := Compare(scanGenome(t, species, unseen), unseenTruth).F1()
	assertBetween(t, "F1", Compare(scanGenome(t, result.Model, unseen), unseenTruth).F1(), optimalF1-0.05, 1)
	if !result.After.IsSignificantlyBetter(result.Before) {
		t.Errorf("the accuracy went from %+v to %+v", result.Before, result.After)
	}

	options.Methylation = simulateMethylation(extractLetters(genome), 7, getLevel)
	_, err := fitGenome(t, start, genome, options)
	assertErrorContains(t, err, "assembly")
}
