package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// promoter has one island by UCSC's rule, from 400 to 700.
var promoter = strings.Repeat("AT", 200) + strings.Repeat("CG", 150) + strings.Repeat("AT", 150)

// formatPromoters returns FASTA with the records p0, p1 and so on.
func formatPromoters(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, ">p%d\n%s\n", i, promoter)
	}
	return text.String()
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadModel(t *testing.T, name string) *hmm.Model {
	t.Helper()
	model, err := annotate.Model(name)
	requireNoError(t, err)
	return model
}

func readGenes(t *testing.T, options genes.Options, gff3 string) *genes.Collector {
	t.Helper()
	annotation, err := options.Read(strings.NewReader(gff3))
	requireNoError(t, err)
	return annotation.NewSurvey(nil)
}

func readSample(t *testing.T, name, text string) methylation.Sample {
	t.Helper()
	calls, err := methylation.Read(strings.NewReader(text))
	requireNoError(t, err)
	return methylation.Sample{Name: name, Path: "data/" + name + ".txt", Aggregator: calls.NewAggregator()}
}

// scanGenome scans FASTA text with info.Model or, if that is nil, with UCSC's rule. The Collector has figures.
func scanGenome(t *testing.T, genome string, info Info) *Collector {
	t.Helper()
	return scanGenes(t, genome, info, nil)
}

// scanGenes is scanGenome with [FigureOptions.GeneByRange].
func scanGenes(t *testing.T, genome string, info Info, geneByRange map[bed.Interval]genes.Gene) *Collector {
	t.Helper()
	ucsc, err := rule.Named("ucsc")
	requireNoError(t, err)
	var annotator *annotate.Annotator
	if info.Model == nil {
		info.MethodName, info.Rule = ucsc.Name(), ucsc.String()
		annotator, err = annotate.NewRule(ucsc, info.Options)
	} else {
		annotator, err = annotate.New(info.Model, info.Options)
	}
	requireNoError(t, err)
	options := FigureOptions{Options: info.Options, Model: info.Model, Samples: info.Samples, GeneByRange: geneByRange}
	var sinks []sink.Sink
	if info.Genes != nil {
		options.Genes, sinks = info.Genes.Annotation, append(sinks, info.Genes)
	}
	for _, sample := range info.Samples {
		sinks = append(sinks, sample.Aggregator)
	}
	info.Labels, info.Figures = annotator.Labels(), NewFigures(options)
	c := New(info)
	source := fasta.NewReader(strings.NewReader(genome), fasta.Options{})
	requireNoError(t, annotator.Scan(t.Context(), source, append(sinks, c, info.Figures)...))
	return c
}

func getStats(t *testing.T, c *Collector) *stats {
	t.Helper()
	s, err := c.computeStats()
	requireNoError(t, err)
	return s
}

func render(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var buffer bytes.Buffer
	requireNoError(t, write(&buffer))
	return buffer.String()
}

// assertContains requires each of the texts or, for one that starts with '!', its absence. Each
// run of white space in document counts as one space.
func assertContains(t *testing.T, document string, texts ...string) {
	t.Helper()
	document = strings.Join(strings.Fields(document), " ")
	for _, text := range append(texts, "!NaN", "!Inf", "!ZgotmplZ") {
		text, isForbidden := strings.CutPrefix(text, "!")
		if isFound := strings.Contains(document, text); isFound == isForbidden {
			t.Errorf("%q: found is %t, expected %t", text, isFound, !isForbidden)
		}
	}
}

// formatNonZeroBins lists the bins that are not empty, as "index:count".
func formatNonZeroBins(counts []int64) string {
	var bins []string
	for i, count := range counts {
		if count != 0 {
			bins = append(bins, fmt.Sprintf("%d:%d", i, count))
		}
	}
	return strings.Join(bins, " ")
}
