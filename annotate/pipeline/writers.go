package pipeline

import (
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/bed/bbi"
)

// A rowWriter is a writer of package bed or package bbi.
type rowWriter[T any] interface {
	Write(row T) error
	EndSequence(name string, length int64) error
	Close() error
}

// jobOutputs holds the outputs for each field of [Outputs].
type jobOutputs struct{ regions, table, context, posterior, promoters, report, stats, plot []output }

// createOutputs starts all outputs. It precedes reading the genome, so that a wrong path fails at once.
func (j *job) createOutputs() (err error) {
	paths, outputs := &j.Outputs, &j.outputs
	if outputs.regions, err = j.files.createAll(parseRegionDestinations(paths.Regions, paths.Format)); err != nil {
		return err
	}
	for _, kind := range []struct {
		outputs *[]output
		flag    string
		paths   []string
		formats []string
	}{
		{&outputs.table, "--output", paths.Table, []string{formatTSV}},
		{&outputs.context, "--context", paths.Context, []string{formatBED, formatBigBed}},
		{&outputs.posterior, "--posterior", paths.Posterior, []string{formatBedGraph, formatBigWig}},
		{&outputs.promoters, "--promoters", paths.Promoters, []string{formatTSV}},
		{&outputs.report, "--report", paths.Report, []string{formatHTML}},
		{&outputs.stats, "--stats", paths.Stats, []string{formatJSON}},
		{&outputs.plot, "--plot", paths.Plot, []string{formatSVG}},
	} {
		*kind.outputs, err = j.files.createAll(parseDestinations(kind.flag, kind.paths, kind.formats...))
		if err != nil {
			return err
		}
	}
	return nil
}

// showsColumns reports whether any output can show genes and methylation.
func (o *jobOutputs) showsColumns() bool {
	return slices.ContainsFunc(o.regions, output.hasColumns) ||
		len(slices.Concat(o.table, o.promoters, o.plot, o.report, o.stats)) > 0
}

func newRegionWriter(o output, columns ...bed.Column) rowWriter[bed.Region] {
	switch o.format {
	case formatBigBed:
		return bbi.NewRegionWriter(o.binary, columns...)
	case formatTSV:
		return bed.NewTSVWriter(o.text, columns...)
	case formatGFF3:
		return bed.NewGFF3Writer(o.text, columns...)
	case formatCpGIslandExt:
		return bed.NewCpGIslandExtWriter(o.text)
	}
	return bed.NewWriter(o.text)
}

func newZoneWriter(o output) rowWriter[bed.Zone] {
	if o.isIndexed() {
		return bbi.NewZoneWriter(o.binary)
	}
	return bed.NewZoneWriter(o.text)
}

func newPosteriorWriter(o output) rowWriter[bed.Value] {
	if o.isIndexed() {
		return bbi.NewValueWriter(o.binary)
	}
	return bed.NewBedGraphWriter(o.text)
}

// A writerSink passes one kind of row, and the length of each sequence, to a writer.
type writerSink struct {
	annotate.Output
	tracks sink.Tracks
}

func (s *writerSink) Tracks() sink.Tracks { return s.tracks }

// addWriter connects the writer of o to the scan. One function of rows must write to it.
func addWriter[T any](j *job, o output, writer rowWriter[T], rows annotate.Output) {
	s := &writerSink{Output: rows, tracks: rows.Tracks()}
	if !o.hasColumns() {
		s.tracks &^= sink.RepeatFractions
	}
	// A subsequence does not show the length of its sequence. The indexed formats need one anyway,
	// and take the highest end.
	if o.isIndexed() || !j.OffsetFromName {
		s.Sequence = func(s *sink.Sequence) error { return writer.EndSequence(s.Name, s.Length) }
	}
	j.sinks, j.finishers = append(j.sinks, s), append(j.finishers, writer.Close)
}

// addWriters connects the outputs for regions, zones and posteriors to the scan.
func (j *job) addWriters() error {
	for _, o := range j.outputs.regions {
		writer := newRegionWriter(o, j.getColumns()...)
		addWriter(j, o, writer, annotate.Output{Region: writer.Write})
	}
	for _, o := range j.outputs.context {
		writer := newZoneWriter(o)
		addWriter(j, o, writer, annotate.Output{Zone: writer.Write})
	}
	for _, o := range j.outputs.posterior {
		writer := newPosteriorWriter(o)
		addWriter(j, o, writer, annotate.Output{Posterior: writer.Write})
	}
	expectsColumns := j.Genes != "" && len(j.GeneNames) == 0 || j.samples != nil
	if expectsColumns && len(j.outputs.regions) > 0 && !j.outputs.showsColumns() {
		j.warnf("BED has no columns for genes or methylation; " +
			"to see them, add -f tsv or name an output .tsv, .gff3 or .bb")
	}
	return nil
}

// writeAfterScan has write fill the outputs, if there are any, once the scan has ended.
func (j *job) writeAfterScan(outputs []output, write func(io.Writer) error) {
	if len(outputs) > 0 {
		j.finishers = append(j.finishers, func() error { return write(newMultiWriter(outputs)) })
	}
}
