package pipeline

import (
	"cmp"
	"io"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/report"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/message"
	"github.com/cpgscan/cpgscan/internal/version"
)

// addReports connects the figures, the report and the statistics to the scan.
func (j *job) addReports() error {
	figures := j.addFigures()
	if len(j.outputs.report) == 0 && len(j.outputs.stats) == 0 {
		return nil
	}
	m := j.method
	info := report.Info{
		Version: version.Number(), Command: j.Command, Genomes: j.Genomes,
		MethodName: m.name, Model: m.model, Auto: m.choice != nil, IsAssumed: m.choice != nil && m.choice.IsAssumed(),
		Labels: m.annotator.Labels(), Options: m.options, Masked: j.Mask,
		Genes: j.promoters, GenesFile: j.annotationPath,
		Samples: j.listSamples(), MinCoverage: j.MethylationOptions.MinCoverage,
		Figures: figures, Intervals: j.intervalSummary, IntervalsSource: j.Rows.describe(),
	}
	if m.model == nil {
		info.Rule = m.rule.String()
	}
	collector := report.New(info)
	j.sinks = append(j.sinks, collector)
	j.writeAfterScan(j.outputs.report, collector.WriteHTML)
	j.writeAfterScan(j.outputs.stats, collector.WriteJSON)
	return nil
}

// addFigures returns the figures for the plot and the report, or nil if no output shows them.
// The report on a table of intervals has none.
func (j *job) addFigures() *report.Figures {
	if len(j.outputs.plot) == 0 && (len(j.outputs.report) == 0 || j.intervalSummary != nil) {
		return nil
	}
	options := report.FigureOptions{
		Options: j.method.options, Model: j.method.model, Genes: j.annotation, Samples: j.listSamples(),
		GeneByRange: map[bed.Interval]genes.Gene{},
	}
	options.Options.Selection = cmp.Or(j.rowSelection, j.selection)
	for _, gene := range j.selectedGenes {
		options.GeneByRange[getGeneLocus(gene)] = gene
	}
	figures := report.NewFigures(options)
	j.sinks = append(j.sinks, figures)
	j.writeAfterScan(j.outputs.plot, func(w io.Writer) error {
		for _, warning := range figures.ListWarnings() {
			j.warnf("--plot: %s", warning)
		}
		return figures.WriteSVG(w)
	})
	return figures
}

// getGeneLocus returns the range that [Config.GeneNames] selects for gene.
func getGeneLocus(gene genes.Gene) bed.Interval {
	return bed.Interval{Chrom: gene.Chrom, Start: max(0, gene.Start-geneFlankLength), End: gene.End + geneFlankLength}
}

func (j *job) listSamples() []methylation.Sample {
	if j.samples == nil {
		return nil
	}
	return j.samples.Samples
}

// describe returns the value of [report.Info.IntervalsSource].
func (r TableRows) describe() string {
	switch {
	case r.WindowLength > 0:
		return "windows of " + message.FormatCount(r.WindowLength, "base")
	case r.Intervals == "-":
		return "standard input"
	}
	return cmp.Or(r.Intervals, r.Features)
}
