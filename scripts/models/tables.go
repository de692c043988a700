package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/bed"
)

// formatTables returns the manual's accuracy tables in Markdown, by the name of the marker that each follows.
func (e *evaluation) formatTables() map[string]string {
	return map[string]string{
		"chromosomes": e.formatChromosomeTable(),
		"promoters":   e.formatPromoterTable(),
		"scores":      e.formatScoreTable(),
	}
}

func (e *evaluation) formatChromosomeTable() string {
	var table strings.Builder
	writeHeader(&table, "Chromosome", "Caller", "Calls", "Precision", "Recall", "F1", "Base F1", "Promoters")
	for _, chromosome := range chromosomeSets {
		s := e.genomes[chromosome.name]
		writeCaller := func(title, caller string, calls track) {
			a := train.Compare(calls, s.tracks["capseq"])
			promoterRecall, _ := s.comparePromoters(calls)
			writeRow(&table, title, caller, a.Calls, a.Precision(), a.Recall(), a.F1(), a.BaseF1(), promoterRecall)
		}
		writeCaller(chromosome.title, "**`"+chromosome.model+"`**", intervals(e.modelCalls[chromosome.name]))
		writeCaller("", "UCSC track", s.tracks["peer-ucsc"])
		writeCaller("", "Takai-Jones", intervals(e.takaiJones[chromosome.name]))
		writeCaller("", "Wu and Irizarry", s.tracks["peer-wu-irizarry"])
	}
	return table.String()
}

func (e *evaluation) formatPromoterTable() string {
	var table strings.Builder
	writeHeader(&table, "Set", "Model", "Promoters", "At a promoter", "Bases called",
		"`ucsc`: promoters", "`ucsc`: at a promoter")
	for _, test := range promoterSets {
		s, calls := e.genomes[test.name], intervals(e.modelCalls[test.name])
		recall, precision := s.comparePromoters(calls)
		ruleRecall, rulePrecision := s.comparePromoters(s.tracks["peer-ucsc-unmasked"])
		percentCalled := fmt.Sprintf("%.1f%%", 100*s.measureCalledFraction(calls))
		writeRow(&table, test.title, "`"+test.model+"`", recall, precision, percentCalled, ruleRecall, rulePrecision)
	}
	return table.String()
}

// formatScoreTable pools the two chromosomes of each species.
func (e *evaluation) formatScoreTable() string {
	var table strings.Builder
	writeHeader(&table, "Minimum score", "Human: calls", "Precision", "Recall", "Mouse: calls", "Precision", "Recall")
	for _, minScore := range []int{0, 200, 300, 400, 500, 600, 700} {
		cells := []any{minScore}
		for _, names := range [][]string{humanChromosomes, mouseChromosomes} {
			var calls []bed.Region
			for _, name := range names {
				calls = append(calls, e.modelCalls[name]...)
			}
			a := train.Compare(selectByScore(calls, minScore), e.genomes.join(names...).tracks["capseq"])
			cells = append(cells, a.Calls, a.Precision(), a.Recall())
		}
		writeRow(&table, cells...)
	}
	return table.String()
}

func writeHeader(w io.Writer, titles ...string) {
	fmt.Fprintf(w, "| %s |\n", strings.Join(titles, " | "))
	fmt.Fprintf(w, "|%s|\n", strings.Join(slices.Repeat([]string{"---"}, len(titles)), "|"))
}

// writeRow writes one row of a table, with three decimal places for each float64.
func writeRow(w io.Writer, cells ...any) {
	for _, cell := range cells {
		if number, isFloat := cell.(float64); isFloat {
			cell = fmt.Sprintf("%.3f", number)
		}
		fmt.Fprintf(w, "| %v ", cell)
	}
	fmt.Fprintln(w, "|")
}
