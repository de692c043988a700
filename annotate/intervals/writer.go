package intervals

import (
	"bufio"
	"errors"
	"io"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A Source supplies the rows of one [Writer]. It is a [*List], or the result of [Islands],
// [Zones], [Promoters], [Genes] or [Windows].
type Source interface {
	// getExtraNames returns the names of the columns that follow those of the writer.
	getExtraNames() []string
	// skipSequence receives the name of a sequence of the genome that is not scanned.
	skipSequence(name string)
	// writeRecord is called when w.record is complete.
	writeRecord(w *Writer) error
	// finish is called after the last record.
	finish(w *Writer) (warning string, err error)
}

// Options configure a [Writer]. The zero value gives the columns that need only the genome.
type Options struct {
	// Genes, unless nil, adds the columns of [genes.Annotation.Columns].
	Genes *genes.Annotation
	// Samples, unless nil, adds the columns of [methylation.SampleSet.Columns]. It must be a sink
	// of the same scan. For these columns an interval of one base stands for the CpG that holds it.
	Samples *methylation.SampleSet
	// Columns follow those. Their regions have an interval and a composition.
	Columns []bed.Column
	// Selection, unless nil, keeps only the rows that overlap it. The scan's own selection must
	// consist of whole sequences, because the nearest island may lie anywhere on a sequence.
	Selection *annotate.Selection
	// Subsequences must equal [annotate.Options.OffsetFromName]. A row is then computed from the
	// one record that contains it.
	Subsequences bool
	// Summary, unless nil, is overwritten with the totals. It is complete when the scan has ended.
	Summary *Summary
}

// ErrPartialSequence is the error of a scan that selects only part of a sequence.
var ErrPartialSequence = errors.New("a table of intervals needs a scan of whole sequences")

// A Writer is a [sink.Sink] that writes TSV with a header line and a row for each interval of a
// [Source]. It serves one scan. The columns are those of BED4; cpgNum, perGc and obsExp, which
// count known bases only; context; island and islandDistance; and those that the [Options] add.
// An undefined value is written as [bed.Missing].
//
// A Writer holds a third of a byte for each base of the longest sequence.
type Writer struct {
	sink.Nop
	source     Source
	options    Options
	columns    []bed.Column
	summarizer *summarizer // nil unless the options have a Summary
	output     *bufio.Writer

	record   record
	location location // of the current row
	line     []byte
	rowCount int64
}

// NewWriter returns a Writer of the intervals of source. Call [Writer.Close] after the scan.
func NewWriter(output io.Writer, source Source, options Options) *Writer {
	w := &Writer{source: source, options: options, output: bufio.NewWriterSize(output, 64<<10)}
	w.columns = w.newColumns()
	if options.Summary != nil {
		w.summarizer = newSummarizer(options)
	}
	_, _ = w.output.WriteString(formatHeader(w.columns, source.getExtraNames())) // Flush repeats the error.
	return w
}

// Tracks requests the zones.
func (w *Writer) Tracks() sink.Tracks { return sink.Zones }

// BeginSequence discards the results of the previous sequence.
func (w *Writer) BeginSequence(header sink.Header) error {
	w.record.reset(header.Name, header.Start)
	return nil
}

// AddBases indexes the bases of chunk.
func (w *Writer) AddBases(chunk sink.Chunk) error {
	w.record.bases.addBases(chunk.Bases)
	return nil
}

// AddRegion stores an island, and ignores any other region.
func (w *Writer) AddRegion(region bed.Region) error {
	if region.Label == bed.Island {
		w.record.islands = append(w.record.islands, region)
	}
	return nil
}

// AddZone stores a zone.
func (w *Writer) AddZone(zone bed.Zone) error {
	zones := &w.record.zones[zone.Kind]
	*zones = append(*zones, ranges.Range{Start: zone.Start, End: zone.End})
	return nil
}

// EndSequence computes the rows of the sequence.
func (w *Writer) EndSequence(sequence *sink.Sequence) error {
	w.record.End = sequence.Length
	if selectedLength := sequence.Gaps + sequence.WithoutGaps().Bases; selectedLength != w.record.Len() {
		return ErrPartialSequence
	}
	w.record.bases.finish()
	if w.summarizer != nil {
		w.summarizer.addRecord(&w.record)
	}
	return w.source.writeRecord(w)
}

// SkipSequence records that the genome has a sequence of that name.
func (w *Writer) SkipSequence(name string) error {
	w.source.skipSequence(name)
	return nil
}

// Close writes the remaining rows, after a scan that has succeeded. The warning, unless empty,
// describes intervals of the source that were empty, clipped or left out. Close does not close
// the underlying writer.
func (w *Writer) Close() (warning string, err error) {
	if warning, err = w.source.finish(w); err != nil {
		return "", err
	}
	return warning, w.output.Flush()
}

// CountRows returns the number of rows that have been computed.
func (w *Writer) CountRows() int64 { return w.rowCount }

func (w *Writer) isSelected(interval bed.Interval) bool {
	return w.options.Selection.Overlaps(widenEmpty(interval))
}

// appendCells appends the cells of w.columns, each after a tab, and counts the row. Unless row is
// an island, only its interval is read.
func (w *Writer) appendCells(b []byte, row bed.Region) []byte {
	if row.Label != bed.Island {
		row.Composition = w.record.bases.getComposition(row.Start, row.End)
	}
	w.location = w.record.findLocation(row.Interval)
	for i := range w.columns {
		b = w.columns[i].AppendCell(b, row)
	}
	w.rowCount++
	if w.summarizer != nil {
		w.summarizer.addRow(row.Interval, w.location)
	}
	return b
}

// writeRow writes a row of the current record, if it is selected.
func (w *Writer) writeRow(row bed.Region, name string) error {
	if !w.isSelected(row.Interval) {
		return nil
	}
	w.line = bed.AppendCell(appendCoordinates(w.line[:0], row.Interval), name)
	w.line = append(w.appendCells(w.line, row), '\n')
	_, err := w.output.Write(w.line)
	return err
}
