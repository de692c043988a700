package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

func TestPageShowsTheStatistics(t *testing.T) {
	assertContains(t, render(t, collectMegabase(t, testLabels).WriteHTML),
		"<b>4</b> islands", "<b>5.0</b> islands per Mb", "<b>400</b> median", "Fraction of each 4 kb",
		"full height is 25.00%", "<td>a<td>1,000,000<td>800,000<td>37.6<td>0.27<td>4<td>5.0<td>0.25%",
		"<td>empty<td>0<td>0<td>–<td>–<td>0<td>–<td>–")
	assertContains(t, render(t, New(Info{}).WriteHTML), "No island was found")
}

func TestPageSuitsItsInput(t *testing.T) {
	long := ">long\n" + promoter + strings.Repeat("A", MaxRecord) + "\n"
	for name, test := range map[string]struct {
		genome      string
		regions     []string
		figureCount int
		texts       []string
	}{
		"one promoter": {formatPromoters(1), nil, 1,
			[]string{"401–700", "one island, of 300", "!per Mb", "!Histogram", "!without an island"}},
		"500 promoters": {formatPromoters(499) + ">bare\nACGT\n", nil, MaxFigures,
			[]string{"499 of 500", "<td>p498<", "first 50 of the 500 loci", "Histogram", "<td>bare<", "!per Mb"}},
		"scaffolds": {formatPromoters(maxTableRows + 1), nil, 0, []string{"per Mb", "Histogram", "!401–700"}},
		"a genome":  {formatPromoters(2) + long, nil, 0, []string{"per Mb", "Island density", "!401–700"}},
		"regions": {long, []string{"long:1-1000", "long:301-5000", "long:999999"}, 2,
			[]string{"2 regions", "long:301–5,000", "(selected regions)", "!per Mb"}},
		"inside an island": {long, []string{"long:501-600"}, 1,
			[]string{"100 bp in 1 region", "<b>100.00%</b> of bases", "401–700", "counted whole"}},
		"a long region": {long, []string{"long"}, 1, []string{"per Mb", "long:1–101,000", "401–700"}},
		"no bases": {">empty\n>unknown\nNNNNNNNNNNNN\n>one\nC\n", nil, 2,
			[]string{"No island was found", "grey: unknown"}},
	} {
		t.Run(name, func(t *testing.T) {
			var info Info
			if test.regions != nil {
				info.Options.Selection = annotate.Select(test.regions...)
			}
			page := render(t, scanGenome(t, test.genome, info).WriteHTML)
			assertContains(t, page, append(test.texts, "Methods, to paste")...)
			if actual := strings.Count(page, `class="locus"`); actual != test.figureCount {
				t.Errorf("%d figures, expected %d", actual, test.figureCount)
			}
		})
	}
}

// readTwoStateModel returns a model whose CpG-rich state has the given label, with further top-level keys.
func readTwoStateModel(t *testing.T, label, keys string) *hmm.Model {
	t.Helper()
	model, err := hmm.Read(strings.NewReader(fmt.Sprintf(`{%s, "alphabet": "ACGT", "states": [
		{"name": "a", "label": "background", "start": 1, "transitions": {"a": 0.99, "b": 0.01},
			"emissions": {"": [0.4, 0.1, 0.1, 0.4]}},
		{"name": "b", "label": %q, "transitions": {"a": 0.01, "b": 0.99}, "emissions": {"": [0.1, 0.4, 0.4, 0.1]}}]}`,
		keys, label)))
	requireNoError(t, err)
	return model
}

func TestPageStatesOnlyWhatWasDone(t *testing.T) {
	const criteria = `"version": 3, "report": ["island"],
		"calling": {"minGap": 200, "maxRepeatFraction": 0.5, "minScore": 30}`
	durbin := loadModel(t, "durbin")
	for name, test := range map[string]struct {
		info  Info
		texts []string
	}{
		"a rule": {Info{}, []string{"the rule ucsc<", "by its rule “ucsc”", "!checksum", "!Markov", "!Viterbi"}},
		"a decoder": {
			Info{MethodName: "durbin", Model: durbin, Options: annotate.Options{Decoder: annotate.Posterior}},
			[]string{"using posterior decoding and the hidden Markov model “durbin”.",
				"checksum", "!Viterbi", "!tandem"},
		},
		"a filter that removes all": {
			Info{Options: annotate.Options{Filter: annotate.Filter{Length: 301}}},
			[]string{"No island passed the filters", "No island met these thresholds", "!was found", "!identified"},
		},
		"undepleted": {
			Info{MethodName: "undepleted", Model: loadModel(t, "undepleted")},
			[]string{"assumes that the DNA is not depleted", "no search for islands", "!Viterbi", "!was found"},
		},
		"no island label": {
			Info{Model: readTwoStateModel(t, "gc", `"version": 1, "report": ["gc"]`)},
			[]string{"<h1>Labelled regions", "This gave 1 region.", "gc: 401–700",
				"!islands in", "!No island", "!Island"},
		},
		"an island label that is not reported": {
			Info{Model: readTwoStateModel(t, "island", `"version": 1, "report": ["background"]`)},
			[]string{"<h1>Labelled regions", "This gave 2 regions.", "!No island"},
		},
		"calling criteria": {
			Info{Model: readTwoStateModel(t, "island", criteria)},
			[]string{"fewer than 200 unknown bases", "a score below 30", "over 50% duplicated"},
		},
		"a minimum coverage": {
			Info{Samples: []methylation.Sample{readSample(t, "a", "p0 401 401 0 0 10\n")}, MinCoverage: 5},
			[]string{"CpGs with fewer than 5 reads"},
		},
		"a gene without a strand": {
			Info{Genes: readGenes(t, genes.Options{},
				"p0\t.\tgene\t500\t900\t.\t.\t.\tID=a\np1\t.\tgene\t1\t9\t.\t+\t.\tID=b\n")},
			[]string{`<i>a</i><td>–<td class="left">intragenic`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assertContains(t, render(t, scanGenome(t, formatPromoters(1), test.info).WriteHTML), test.texts...)
		})
	}
}

func TestPageStatesHowTheModelWasSelected(t *testing.T) {
	for _, test := range []struct {
		info  Info
		texts []string
	}{
		{Info{MethodName: "fish"}, []string{"the model fish, which was selected automatically", "!assumed"}},
		{Info{MethodName: "mammal", IsAssumed: true}, []string{"“mammal” was assumed", "!selected"}},
		{Info{MethodName: "undepleted"}, []string{"classified 100 bp of DNA as not depleted", "!Viterbi"}},
	} {
		c := collectModels(t, test.info, []string{test.info.MethodName}, 100)
		assertContains(t, render(t, c.WriteHTML), test.texts...)
		assertJSON(t, c, map[string]any{"model": test.info.MethodName, "modelAssumed": test.info.IsAssumed})
	}
}

func TestIslandLengthIncludesUnknownBases(t *testing.T) {
	c := New(Info{Figures: NewFigures(FigureOptions{})})
	island := newIsland(100, 400, 7)
	island.Bases, island.RepeatFraction = 250, 0.25
	requireNoError(t, errors.Join(c.Region(island), c.Sequence(&sink.Sequence{Length: 500})))
	assertContains(t, render(t, c.WriteHTML), "101–400<td>300<td>27<td>72.0<td>0.83<td>25%<td>7")
}

func TestPageOnIntervals(t *testing.T) {
	summary := &intervals.Summary{
		Intervals: intervals.Counts{Total: 10, ByContext: [...]int64{5, 0, 1, 3}, ByGeneClass: [...]int64{2, 0, 8}},
		CpGs: intervals.Counts{
			Total: 200, ByContext: [...]int64{20, 30, 0, 150}, ByGeneClass: [...]int64{10, 0, 190},
		},
		HasGenes: true, Samples: make([]intervals.Profile, len(sampleColors)+1),
	}
	profile := &summary.Samples[0]
	profile.Name = "<q>"
	for bin, methylated := range map[int]float64{0: 1, 1: 4, 3: 8} {
		profile.ByDistance[bin] = methylation.Level{Covered: 1, Reads: 10, Methylated: methylated}
	}
	page := render(t, New(Info{Intervals: summary, IntervalsSource: "data/dmrs.bed"}).WriteHTML)
	assertContains(t, page, "<h1>Intervals (dmrs.bed)", "Each of 10 intervals", "!<q>",
		"island<td>5<td>50.0%<td>20<td>10.0%<td>5.00", "shelf<td>1<td>10.0%<td>0<td>0.0%<td>–", "in a gap<td>1<",
		"promoter<td>2<td>20.0%<td>10<td>5.0%<td>4.00", `d="M3 90 9.25 60M14.25 20"`)
	if actual := strings.Count(page, `class="profile"`); actual != 2 {
		t.Errorf("%d charts of %d samples, expected 2", actual, len(summary.Samples))
	}
	assertContains(t, render(t, New(Info{Intervals: &intervals.Summary{}}).WriteHTML), "!Gene class", "!by distance")
}

func TestNamesStayText(t *testing.T) {
	const name = "<q>'\xff"
	c := New(Info{
		Version: name, MethodName: name, Genomes: []string{name}, Command: []string{"cpgscan", name},
		Labels: []string{name, bed.Island}, Samples: []methylation.Sample{readSample(t, name, "a 1 1 0 0 1\n")},
	})
	requireNoError(t, errors.Join(c.Region(newIsland(0, 200, 0)), c.Sequence(&sink.Sequence{Name: name, Length: 200})))
	assertContains(t, render(t, c.WriteHTML), "!<q>", "<td>&lt;q&gt;&#39;\ufffd<td>")
	assertJSON(t, c, map[string]any{"model": "<q>'\ufffd"})
}
