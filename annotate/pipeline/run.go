// Package pipeline runs a whole job as the cpgscan command does: it opens the inputs, selects the
// model, connects genes, methylation, writers and reports to the scan, and reports warnings.
// The output files of a job appear together and complete, or not at all.
package pipeline

import (
	"context"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// A job is the state of one call of [Run].
type job struct {
	*Config
	ctx     context.Context
	files   outputFiles
	outputs jobOutputs
	genome  *fasta.Reader
	method  *method

	// These are nil unless the Config asks for them.
	selection      *annotate.Selection // of the scan
	rowSelection   *annotate.Selection // of the rows of table
	annotation     *genes.Annotation
	annotationPath string
	selectedGenes  []genes.Gene
	promoters      *genes.Collector
	samples        *methylation.SampleSet
	intervalList   *intervals.List
	table          *intervals.Writer
	// intervalSummary is set before addReports if the job writes both a table of intervals and a
	// report. It is complete when the scan has ended.
	intervalSummary *intervals.Summary

	sinks     []sink.Sink
	finishers []func() error // run after the scan; none depends on another
}

// Run scans a genome and writes the outputs that config names. An error in config itself is a
// [*ConfigError].
func Run(ctx context.Context, config Config) (*Result, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	j := newJob(ctx, config)
	defer j.close()
	if err := j.prepare(); err != nil {
		return nil, addGenomeAdvice(err)
	}
	return j.run()
}

func newJob(ctx context.Context, config Config) *job {
	return &job{Config: &config, ctx: ctx, sinks: slices.Clone(config.Sinks)}
}

// prepare opens the inputs and the outputs, selects the model, and registers the sinks.
func (j *job) prepare() error {
	j.files.protectInputs(j.Genomes, j.getInputs())
	steps := []func() error{
		j.loadMethod, j.openGenome, j.createOutputs,
		j.loadIntervals, j.loadGenes, j.loadSelection, j.loadMethylation, j.createAnnotator,
		j.addWriters, j.addPromoterCollector, j.addTable, j.addReports,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// run scans the genome, and commits the outputs.
func (j *job) run() (*Result, error) {
	diagnostics := &diagnostics{job: j}
	j.sinks = append(j.sinks, diagnostics)

	if err := j.scan(); err != nil {
		return nil, addGenomeAdvice(j.addIntervalsPath(err))
	}
	if err := j.files.commit(j.finishers...); err != nil {
		return nil, err
	}
	diagnostics.warn()
	return j.newResult(diagnostics.Totals), nil
}

// getColumns returns the columns that follow the standard ones in TSV, GFF3 and bigBed.
func (j *job) getColumns() []bed.Column {
	return slices.Concat(
		j.getGeneColumns(),
		j.getMethylationColumns(),
		[]bed.Column{bed.RepeatFractionColumn()},
		j.Columns,
	)
}

func (j *job) scan() error {
	if !j.files.hasTerminal { // A progress bar would overwrite the rows.
		defer j.startProgress(j.genome.Progress)()
	}
	return j.method.annotator.Scan(j.ctx, j.genome, j.sinks...)
}

func (j *job) close() {
	j.files.Discard()
	if j.genome != nil {
		_ = j.genome.Close() // The files were only read.
	}
	if j.intervalList != nil {
		j.intervalList.Close()
	}
	if j.samples != nil {
		_ = j.samples.Close() // Nothing depends on its temporary files any more.
	}
}
