package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/gap"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

var decoderDescriptions = map[annotate.Decoder]string{
	annotate.Viterbi:   "the Viterbi algorithm",
	annotate.Posterior: "posterior decoding",
	annotate.Greedy:    "greedy decoding",
}

// A methodsWriter builds the paragraph for the methods section of a paper. Each of its sentences
// is written only if the scan did what it states.
type methodsWriter struct {
	text strings.Builder
	info *Info
	page *page
	noun string // "island", or "region" for a model that reports no islands
}

func describeMethods(info *Info, p *page) string {
	w := &methodsWriter{info: info, page: p, noun: "island"}
	if !p.ReportsIslands {
		w.noun = "region"
	}
	if p.IsAllUndepleted {
		w.writeUndepleted()
	} else {
		w.writeSearch()
	}
	if info.Masked {
		w.printf(" Soft-masked (lower-case) bases were treated as unknown.")
	}
	if !p.IsAllUndepleted {
		w.writeCallingCriteria()
		w.writeFilter()
		w.writeResult()
	}
	switch {
	case info.Intervals != nil:
		w.writeContext()
		w.writeGeneAssignment("interval")
		w.writeMethylation("interval")
	case p.RegionCount > 0:
		w.writeGeneAssignment(w.noun)
		w.writeMethylation(w.noun)
	}
	return w.text.String()
}

func (w *methodsWriter) printf(format string, args ...any) { fmt.Fprintf(&w.text, format, args...) }

// describeInput describes baseCount bases of the input.
func (w *methodsWriter) describeInput(baseCount int64) string {
	text, name := formatLength(baseCount)+" of DNA", formatGenomeName(w.info.Genomes)
	selection := "selected regions"
	if w.info.Intervals != nil { // The scan for a table covers whole sequences.
		selection = "selected sequences"
	}
	switch {
	case w.page.HasSelection && name != "":
		return text + " (" + selection + " of " + name + ")"
	case w.page.HasSelection:
		return text + " (" + selection + ")"
	case name != "":
		return text + " (" + name + ")"
	}
	return text
}

func (w *methodsWriter) writeUndepleted() {
	input := w.describeInput(w.page.LengthWithoutGaps)
	if w.info.Auto {
		w.printf("From its composition, cpgscan %s classified %s as not depleted of CpG.", w.info.Version, input)
	} else {
		w.printf("cpgscan %s was run on %s with the model “%s”, which assumes that the DNA is not depleted of CpG.",
			w.info.Version, input, w.page.Model)
	}
	w.printf(" A CpG island is a region that escapes such depletion, so no search for islands was made.")
}

func (w *methodsWriter) writeSearch() {
	p, searchedBases := w.page, w.page.LengthWithoutGaps
	var undepleted modelStats
	if i := slices.IndexFunc(p.Models, modelStats.IsUndepleted); i >= 0 {
		undepleted = p.Models[i]
		searchedBases -= undepleted.Bases
	}
	action := "CpG islands were identified in"
	switch {
	case !p.ReportsIslands:
		action = "Regions were labelled in"
	case p.Islands == 0:
		action = "CpG islands were searched for in"
	}
	w.printf("%s %s with cpgscan %s", action, w.describeInput(searchedBases), w.info.Version)
	if p.Rule != "" {
		w.printf(", by its rule “%s”: islands are %s.", p.Model, p.Rule)
		return
	}
	w.printf(", using %s and %s.", decoderDescriptions[w.info.Options.Decoder], w.describeModels())
	if i := slices.IndexFunc(p.Models, func(m modelStats) bool { return m.IsAssumed }); i >= 0 {
		w.printf(" The input was too short to determine the kind of genome, so “%s” was assumed.", p.Models[i].Model)
	}
	if undepleted.Sequences > 0 {
		w.printf(" A further %s in %s was classified as not depleted of CpG, and was not searched for islands.",
			formatLength(undepleted.Bases), formatCount(undepleted.Sequences, "sequence"))
	}
}

// listSearchModels returns the models that can call regions.
func (w *methodsWriter) listSearchModels() []modelStats {
	return slices.DeleteFunc(slices.Clone(w.page.Models), modelStats.IsUndepleted)
}

func (w *methodsWriter) describeModels() string {
	models := w.listSearchModels()
	if len(models) == 1 {
		text := "the hidden Markov model “" + formatFileName(models[0].Model) + "”"
		if w.info.Auto && !models[0].IsAssumed {
			text += ", which the program selected from the composition of the DNA"
		}
		return text
	}
	var phrases []string
	for _, m := range models {
		phrases = append(phrases,
			fmt.Sprintf("“%s” for %s (%s)", m.Model, formatCount(m.Sequences, "sequence"), formatLength(m.Bases)))
	}
	return "a hidden Markov model that the program selected for each sequence: " + joinList(phrases)
}

// writeCallingCriteria names the models only if their criteria differ.
func (w *methodsWriter) writeCallingCriteria() {
	models := w.listSearchModels()
	differsFromFirst := func(m modelStats) bool { return m.calling != models[0].calling }
	if len(models) > 0 && !slices.ContainsFunc(models, differsFromFirst) {
		w.writeCriteria("The model", models[0].calling)
		return
	}
	for _, m := range models {
		w.writeCriteria("The model “"+m.Model+"”", m.calling)
	}
}

func (w *methodsWriter) writeCriteria(subject string, calling hmm.Calling) {
	var phrases []string
	if calling.MinGap > 0 {
		phrase := fmt.Sprintf("treated runs of fewer than %d unknown bases as missing data", calling.MinGap)
		if calling.MinGap > gap.PlaceholderLength {
			phrase += fmt.Sprintf(" (except assembly gaps of exactly %d)", gap.PlaceholderLength)
		}
		phrases = append(phrases, phrase)
	}
	if calling.MinScore > 0 && w.page.ReportsIslands {
		phrases = append(phrases, fmt.Sprintf("rejected candidate islands with a score below %d", calling.MinScore))
	}
	if calling.MinLength > 0 && w.page.ReportsIslands {
		phrases = append(phrases, fmt.Sprintf("rejected candidates of under %d\u00a0bp", calling.MinLength))
	}
	if calling.MaxRepeatFraction > 0 && w.page.ReportsIslands {
		phrases = append(phrases, fmt.Sprintf("rejected tandem arrays (candidates over %.4g%% duplicated, "+
			"without a unique CpG-rich core)", 100*calling.MaxRepeatFraction))
	}
	if len(phrases) > 0 {
		w.printf(" %s %s.", subject, joinList(phrases))
	}
}

func (w *methodsWriter) writeFilter() {
	filter := w.info.Options.Filter
	var phrases []string
	addThreshold := func(value float64, format string) {
		if value > 0 {
			phrases = append(phrases, fmt.Sprintf(format, formatFloat(value)))
		}
	}
	addThreshold(float64(filter.Length), "a length of at least %s\u00a0bp")
	addThreshold(filter.PercentGC, "at least %s%% G+C")
	addThreshold(filter.ObsExp, "a ratio of observed to expected CpG of at least %s")
	addThreshold(float64(filter.Score), "a score of at least %s")
	if len(phrases) > 0 {
		w.printf(" Only %ss with %s were kept.", w.noun, joinList(phrases))
	}
}

func (w *methodsWriter) writeResult() {
	p := w.page
	switch length := formatFixed(0, p.IslandMedianLength); {
	case p.RegionCount == 0 && p.FilteredCount > 0:
		w.printf(" No %s met these thresholds.", w.noun)
	case p.RegionCount == 0:
		w.printf(" No %s was found.", w.noun)
	case !p.ReportsIslands:
		w.printf(" This gave %s.", formatCount(p.RegionCount, w.noun))
	case p.Islands == 1:
		w.printf(" This gave one island, of %s\u00a0bp.", length)
	default:
		w.printf(" This gave %s islands, with a median length of %s\u00a0bp.", formatInteger(p.Islands), length)
	}
	if p.HasSelection && p.RegionCount > 0 && w.info.Intervals == nil {
		w.printf(" Each %s that overlaps the selection was counted whole.", w.noun)
	}
}

func (w *methodsWriter) writeContext() {
	w.printf(" Each of %s%s was assigned the first of these contexts that it overlapped: "+
		"island, shore (up to %s from an island), shelf (up to %s) and open sea.",
		formatCount(w.info.Intervals.Intervals.Total, "interval"), parenthesizeFileName(w.info.IntervalsSource),
		formatLength(bed.MaxShoreDistance), formatLength(bed.MaxShelfDistance))
}

func (w *methodsWriter) writeGeneAssignment(noun string) {
	g := w.page.Genes
	if g == nil {
		return
	}
	w.printf(" Each %s was classed as promoter if it overlapped the window from %s\u00a0bp upstream to %s\u00a0bp "+
		"downstream of the start of any transcript%s, otherwise as intragenic if it overlapped a gene, and otherwise "+
		"as intergenic. It was assigned to the gene with the transcription start nearest to its middle, among "+
		"the promoters or else the genes that it overlapped or, if intergenic, among all genes of its sequence.",
		noun, formatInteger(g.PromoterUpstream), formatInteger(g.PromoterDownstream), parenthesizeFileName(g.File))
}

func (w *methodsWriter) writeMethylation(noun string) {
	var withReads, withoutReads []string
	for _, sample := range w.info.Samples {
		source := fmt.Sprintf("%s, read as %s", formatFileName(sample.Path), sample.Format())
		if sample.HasReads() {
			withReads = append(withReads, source)
		} else {
			withoutReads = append(withoutReads, source)
		}
	}
	writeLevel := func(definition string, sources []string) {
		if len(sources) > 0 {
			w.printf(" The methylation of each %s is %s (%s).", noun, definition, strings.Join(sources, "; "))
		}
	}
	writeLevel("the percentage of methylated reads at its CpGs, with both strands pooled", withReads)
	writeLevel("the mean of the levels at its CpGs", withoutReads)
	if w.info.MinCoverage > 1 {
		w.printf(" CpGs with fewer than %d reads on both strands together were ignored.", w.info.MinCoverage)
	}
}

// parenthesizeFileName returns a space and the file's name in parentheses, or "" if path is empty.
func parenthesizeFileName(path string) string {
	if path == "" {
		return ""
	}
	return " (" + formatFileName(path) + ")"
}
