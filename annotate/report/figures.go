package report

import (
	"fmt"
	"io"
	"math"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

const (
	// MaxFigures is the limit on the figures of one scan. The first loci get them.
	MaxFigures = 50
	// MaxRecord is the length in bases up to which a record is a locus.
	MaxRecord = 100_000
	// MaxStates is the size of model up to which figures show probabilities. Those of a larger
	// one need whole records, cost far more than its scan, and may be rejected.
	MaxStates = 512
	// MaxSampleTracks is the limit on the methylation tracks of a figure. The first samples get them.
	MaxSampleTracks = 12
)

// FigureOptions select what [Figures] draw. All are optional.
type FigureOptions struct {
	Options annotate.Options // those of the scan
	// Model is that of the scan or, if the scan selects one for each sequence, its prior. It
	// determines which tracks there are; the probabilities come from [sink.Header.Model].
	Model   *hmm.Model
	Genes   *genes.Annotation
	Samples []methylation.Sample // They must receive the same scan.
	// GeneByRange maps a range of the selection to the gene for which it was selected. The figure
	// of that range is titled by the gene, and has a second axis from its transcription start.
	GeneByRange map[bed.Interval]genes.Gene
}

// Figures are a [sink.Sink] that draws the loci of a scan: the ranges of its selection or, without
// one, its records of up to [MaxRecord] bases. Their sink methods never fail.
type Figures struct {
	sink.Nop
	options          FigureOptions
	selection        *annotate.Selection
	reportsIslands   bool
	showsProbability bool

	loci            []*locus // those to draw, of the sequences that have ended
	locusCount      int64    // drawn or not
	longRecordCount int64    // of records that are too long to be loci

	// These describe the current sequence.
	header   sink.Header
	openLoci []*locus
}

// NewFigures returns Figures that have received no sequence.
func NewFigures(options FigureOptions) *Figures {
	model := options.Model
	return &Figures{
		options:          options,
		selection:        options.Options.Selection,
		reportsIslands:   reportsIslands(model, options.Options.AllLabels),
		showsProbability: model != nil && model.NumStates() <= MaxStates && annotate.HasPosterior(model),
	}
}

// Tracks requests the posteriors only under a selection, because those of a range depend on the
// bases around it. They cost several times a scan, so those of a record are computed when it is drawn.
func (f *Figures) Tracks() sink.Tracks {
	if f.showsProbability && f.selection != nil {
		return sink.Posteriors
	}
	return 0
}

// BeginSequence records the origin and the model of a sequence.
func (f *Figures) BeginSequence(header sink.Header) error {
	f.header, f.openLoci = header, nil
	return nil
}

// AddBases opens the loci that start in chunk, and adds chunk to all open loci.
func (f *Figures) AddBases(chunk sink.Chunk) error {
	span := bed.Interval{Chrom: chunk.Chrom, Start: chunk.Start, End: chunk.Start + int64(len(chunk.Bases))}
	switch {
	case span.Len() == 0:
		return nil
	case f.selection != nil:
		for selected := range f.selection.Ranges(span) {
			if max(selected.Start, f.header.Start) >= span.Start {
				f.openLocus(selected)
			}
		}
	case span.Start == f.header.Start:
		f.openLocus(bed.Interval{Chrom: chunk.Chrom, End: math.MaxInt64})
	}
	if f.isLongRecord(span.End) {
		f.openLoci = nil
	}
	for _, l := range f.openLoci {
		l.addBases(chunk)
		if f.showsProbability && f.selection == nil {
			l.undecodedBases = append(l.undecodedBases, chunk.Bases...)
		}
	}
	return nil
}

// openLocus begins the locus for the part of bounds that lies in the current record.
func (f *Figures) openLocus(bounds bed.Interval) {
	f.locusCount++
	if len(f.loci)+len(f.openLoci) == MaxFigures {
		return
	}
	l := newLocus(bounds.Chrom, max(bounds.Start, f.header.Start), bounds.End)
	l.model = f.header.Model
	if gene, ok := f.options.GeneByRange[bounds]; ok {
		l.gene = &gene
	}
	f.openLoci = append(f.openLoci, l)
}

// isLongRecord reports whether the current record, if it extends to end, is too long to be a locus.
func (f *Figures) isLongRecord(end int64) bool {
	return f.selection == nil && end-f.header.Start > MaxRecord
}

// AddRegion adds an island to the loci that it overlaps. Under a model that reports no islands,
// it adds a region of any label.
func (f *Figures) AddRegion(region bed.Region) error {
	if f.reportsIslands && region.Label != bed.Island {
		return nil
	}
	for _, l := range f.openLoci {
		if l.overlaps(region.Interval) {
			l.regions = append(l.regions, labelledInterval{region.Interval, region.Label})
		}
	}
	return nil
}

// AddPosterior adds a probability to the loci that it overlaps.
func (f *Figures) AddPosterior(value bed.Value) error {
	for _, l := range f.openLoci {
		l.addProbability(value)
	}
	return nil
}

// EndSequence adds the methylation to the open loci, and closes them.
func (f *Figures) EndSequence(sequence *sink.Sequence) error {
	if f.isLongRecord(sequence.Length) {
		f.locusCount--
		f.longRecordCount++
	}
	samples := f.options.Samples
	for _, l := range f.openLoci {
		l.selectedModelName = sequence.Model
		for _, sample := range samples[:min(len(samples), MaxSampleTracks)] {
			l.addMethylation(sample.Aggregator)
		}
	}
	f.loci = append(f.loci, f.openLoci...)
	return nil
}

// ListWarnings says what [Figures.WriteSVG] omits.
func (f *Figures) ListWarnings() (warnings []string) {
	if len(f.loci) == 0 {
		return []string{"nothing to draw, since " + f.explainEmptyImage()}
	}
	if f.longRecordCount > 0 {
		warnings = append(warnings, fmt.Sprintf("no figure for %s of over %s; name regions to draw",
			formatCount(f.longRecordCount, "record"), formatLength(MaxRecord)))
	}
	if f.locusCount > MaxFigures {
		warnings = append(warnings, fmt.Sprintf(
			"only the first %d of the %s loci are drawn, which is the limit; name regions to draw others",
			MaxFigures, formatInteger(f.locusCount)))
	}
	if sampleCount := len(f.options.Samples); sampleCount > MaxSampleTracks {
		warnings = append(warnings, fmt.Sprintf(
			"only the first %d of the %d methylation samples have a track, which is the limit",
			MaxSampleTracks, sampleCount))
	}
	return warnings
}

func (f *Figures) explainEmptyImage() string {
	if f.longRecordCount > 0 {
		return "every record is over " + formatLength(MaxRecord) + "; name a region or a gene"
	}
	return "no region or record has any bases"
}

// WriteSVG writes the figures as one image, each below the previous one. If there is no locus,
// the image states the reason.
func (f *Figures) WriteSVG(w io.Writer) error {
	figures, err := f.drawAll()
	if err != nil {
		return err
	}
	if len(figures) == 0 {
		notice := &figure{title: "Nothing to draw", height: 40}
		notice.drawText(figureWidth/2, 24, anchorMiddle, "Nothing to draw, since "+f.explainEmptyImage()+".")
		figures = append(figures, notice)
	}
	_, err = io.WriteString(w, `<?xml version="1.0" encoding="UTF-8"?>`+"\n"+renderSVG(figures...))
	return err
}

func (f *Figures) drawAll() (figures []*figure, err error) {
	for _, l := range f.loci {
		if err := l.decodeProbabilities(); err != nil {
			return nil, err
		}
		figures = append(figures, f.drawLocus(l))
	}
	return figures, nil
}
