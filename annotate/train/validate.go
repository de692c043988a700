package train

import (
	"fmt"

	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/bed"
)

// likelyCauses explains each failure of validation for each source of labels.
var likelyCauses = [...]struct{ absent, abundant, cpgPoor, inaccurate string }{
	fromCalls: {
		absent: "training then has nothing to improve without labels or methylation, " +
			"and DNA without CpG depletion needs a classic rule",
		abundant: "the input is probably not a whole vertebrate genome; " +
			"promoters need no training, and a model fitted to them would take islands for background",
		cpgPoor:    "the genome probably has no CpG depletion, and needs a classic rule",
		inaccurate: "the starting model probably does not suit this genome; train with labels or methylation",
	},
	fromBED: {
		absent:   "check that the rows are named as islands and are for this assembly",
		abundant: "the sequences probably have too little background; give whole sequences, with only islands marked",
		cpgPoor:  "the labels are probably for another assembly, or are not CpG islands",
		inaccurate: "the labels are probably for another assembly, or are not CpG islands, " +
			"or are too few to learn from",
	},
	fromMethylation: {
		absent: fmt.Sprintf("an island needs %d consecutive unmethylated CpGs, so the coverage is probably too low",
			minIslandCpGs),
		abundant:   hypomethylationCause,
		cpgPoor:    hypomethylationCause,
		inaccurate: "the methylation calls probably cover too few islands, or the sample is hypomethylated",
	},
}

const (
	hypomethylationCause = "the sample is probably hypomethylated outside islands, " +
		"as tumours, placenta and early embryos are; use normal somatic tissue"
	incompleteLabelsCause = "the labels are probably incomplete; " +
		"the rest of a sequence with a row counts as background, so list all of its islands"
)

// validateLabels rejects, before any fitting, labels that do not pass validateIslands or that mark single sites.
func (t *trainer) validateLabels(chunks []chunk) error {
	labels := make([][]segment, len(chunks))
	for i, c := range chunks {
		labels[i] = c.labels
	}
	summary := summarizeIslands(chunks, labels)
	if t.classes.hasCpGIsland() && summary.inside.Bases < minMeanIslandLength*summary.islandCount {
		return fmt.Errorf("the labelled islands have a mean length of %d, so they are sites and not regions",
			summary.inside.Bases/summary.islandCount)
	}
	if t.source == fromCalls {
		return t.validateIslands("called", summary)
	}
	return t.validateIslands("labelled", summary)
}

// validateResult rejects a fit unless it passes validateAccuracy and its calls in chunks pass validateIslands.
func (t *trainer) validateResult(result *Result, chunks []chunk, calls [][]segment) error {
	if !t.classes.hasIsland() {
		return nil
	}
	if err := t.validateAccuracy(result.Before, result.After); err != nil {
		return err
	}
	return t.validateIslands("fitted", summarizeIslands(chunks, calls))
}

// validateAccuracy returns an error if the held-out accuracy of the fit, after, is poor, or is clearly below that of
// the starting model, before.
func (t *trainer) validateAccuracy(before, after Accuracy) error {
	required := max(minObjective, float64(minObjectiveRatio*t.computeObjective(before))-2*after.estimateStdError())
	if t.computeObjective(after) >= required {
		return nil
	}
	cause := likelyCauses[t.source].inaccurate
	switch {
	case t.BaseBonus != 0 || t.EdgeCost != 0:
		cause = "the base bonus or the edge cost is probably too large"
	case t.source == fromBED && before.Recall() > 0.5 && before.Precision() < 0.5:
		cause = incompleteLabelsCause
	}
	return fmt.Errorf("the fitted model is inaccurate on held-out labels: F1 %.2f and base F1 %.2f, "+
		"against %.2f and %.2f for the starting model; %s",
		after.F1(), after.BaseF1(), before.F1(), before.BaseF1(), cause)
}

// validateIslands returns an error unless there are islands and, for a model of CpG islands, they are rare and
// CpG-rich. The adjective qualifies "islands" in the message.
func (t *trainer) validateIslands(adjective string, summary islandSummary) error {
	causes := likelyCauses[t.source]
	fraction := divideCounts(summary.inside.Bases, summary.total.Bases)
	insideDensity := divideCounts(summary.inside.CpG, summary.inside.Bases)
	outsideDensity := divideCounts(summary.total.CpG-summary.inside.CpG, summary.total.Bases-summary.inside.Bases)
	switch {
	case summary.islandCount == 0:
		return fmt.Errorf("there are no %s islands; %s", adjective, causes.absent)
	case fraction == 1 || t.classes.hasCpGIsland() && fraction > maxIslandFraction:
		return fmt.Errorf("the %s islands cover %.0f%% of the sample, so they are not rare; %s",
			adjective, 100*fraction, causes.abundant)
	case t.classes.hasCpGIsland() && insideDensity < minCpGEnrichment*outsideDensity:
		return fmt.Errorf("the %s islands have %.1f CpGs in 100 bases and the rest has %.1f, "+
			"so they are not CpG-rich; %s", adjective, 100*insideDensity, 100*outsideDensity, causes.cpgPoor)
	}
	return nil
}

// An islandSummary holds the composition of a sample, and of the islands in it.
type islandSummary struct {
	islandCount   int64
	inside, total bed.Composition
}

// summarizeIslands returns the summary of the islands in segments, which holds a list for each chunk.
func summarizeIslands(chunks []chunk, segments [][]segment) (summary islandSummary) {
	for i, c := range chunks {
		summary.total.Add(count.Bases(c.bases))
		for _, s := range selectIslands(segments[i]) {
			summary.islandCount++
			summary.inside.Add(count.Bases(c.bases[s.Start:s.End]))
		}
	}
	return summary
}
