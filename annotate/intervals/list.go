package intervals

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/message"
)

// A List is the [Source] of the rows of a BED file, which may be unsorted and may overlap. The table
// keeps their order, so none is written before [Writer.Close]. The columns after the fourth follow
// the writer's, and are named from the file's header, or else column5, column6 and so on.
//
// A List holds about 25 bytes for each row in memory, and all text in temporary files.
type List struct {
	sequences  map[string]*listSequence
	extraNames []string
	emptyCount int
	genome     genomeNames

	// Both are keyed by line number, and each value has two parts with partSeparator between them. An
	// input holds the name and the further cells, and a result the coordinates and the writer's cells.
	inputs, results reorderBuffer
}

// partSeparator occurs in no cell.
const partSeparator = '\n'

// ReadList reads BED as [bed.Reader] does. A file without rows is an error. The caller must close the result.
func ReadList(r io.Reader) (*List, error) {
	l := &List{sequences: map[string]*listSequence{}}
	if err := l.readRows(bed.NewReader(r)); err != nil {
		l.Close()
		return nil, err
	}
	for name, s := range l.sequences {
		s.entries = slices.Clone(s.entries) // This releases the spare capacity.
		slices.SortFunc(s.entries, compareEntries)
		s.isDone = make([]bool, len(s.entries))
		l.genome.watchSpelling(name)
	}
	return l, nil
}

// Close deletes the temporary files.
func (l *List) Close() {
	l.inputs.file.Close()
	l.results.file.Close()
}

func (l *List) readRows(reader *bed.Reader) error {
	var input []byte
	extraCount := 0
	for {
		interval, err := reader.ReadInterval()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if i := slices.IndexFunc(reader.ExtraFields(), hasOpenQuote); i >= 0 {
			return fmt.Errorf("line %d: column %d opens a quotation that it does not close; "+
				"remove the tab or line break from that cell", reader.Line(), i+4)
		}
		l.addEntry(interval, reader.Line())
		input = appendInput(input[:0], reader.ExtraFields())
		extraCount = max(extraCount, bytes.Count(input, []byte("\t")))
		if err := l.inputs.addValue(reader.Line(), input); err != nil {
			return err
		}
	}
	if len(l.sequences) == 0 {
		return errors.New("no intervals: the file has no rows; did the step that made it fail?")
	}
	l.extraNames = listExtraNames(reader.Header(), extraCount)
	return nil
}

// hasOpenQuote reports whether field is the first part of a quoted cell that holds a separator.
func hasOpenQuote(field []byte) bool {
	return len(field) > 0 && field[0] == '"' && bytes.Count(field, []byte(`"`))%2 == 1
}

func (l *List) addEntry(interval bed.Interval, line int) {
	s := l.sequences[interval.Chrom]
	if s == nil {
		s = &listSequence{}
		l.sequences[interval.Chrom] = s
	}
	s.entries = append(s.entries, entry{Start: interval.Start, End: interval.End, line: line})
	if interval.Len() == 0 {
		l.emptyCount++
	}
}

// appendInput appends the name, partSeparator, and each further field after a tab. It omits empty
// fields at the end, which may be only trailing blanks.
func appendInput(b []byte, fields [][]byte) []byte {
	if len(fields) == 0 || len(fields[0]) == 0 {
		b = append(b, noName...)
	} else {
		b = appendInputCell(b, fields[0])
	}
	b = append(b, partSeparator)
	for i := 1; i < len(fields); i++ {
		b = appendInputCell(append(b, '\t'), fields[i])
	}
	return bytes.TrimRight(b, "\t")
}

// listExtraNames returns the names of the columns after the fourth: count of them, or all in header.
func listExtraNames(header []string, count int) (names []string) {
	const first = 4
	for i := first; i < max(first+count, len(header)); i++ {
		if i < len(header) && header[i] != "" {
			names = append(names, header[i])
		} else {
			names = append(names, fmt.Sprint("column", i+1))
		}
	}
	return names
}

func (l *List) getExtraNames() []string  { return l.extraNames }
func (l *List) skipSequence(name string) { l.addGenomeSequence(name) }

// addGenomeSequence records that the genome has a sequence, and returns its rows or nil.
func (l *List) addGenomeSequence(name string) *listSequence {
	l.genome.addName(name)
	s := l.sequences[name]
	if s != nil {
		s.isInGenome = true
	}
	return s
}

// writeRecord stores the results of the rows that the current record contains.
func (l *List) writeRecord(w *Writer) error {
	r := &w.record
	s := l.addGenomeSequence(r.Chrom)
	if s == nil {
		return nil
	}
	if !w.options.Subsequences {
		if err := s.checkEnds(r.Interval); err != nil {
			return err
		}
	}
	for i := range s.findContained(r.Interval) {
		interval := r.newInterval(s.entries[i].Start, s.entries[i].End)
		if s.isDone[i] || !w.isSelected(interval) {
			continue
		}
		s.isDone[i] = true
		w.line = append(appendCoordinates(w.line[:0], interval), partSeparator)
		w.line = w.appendCells(w.line, bed.Region{Interval: interval})
		if err := l.results.addValue(s.entries[i].line, w.line); err != nil {
			return err
		}
	}
	return nil
}

func (l *List) finish(w *Writer) (warning string, err error) {
	if err := l.checkAllFound(w); err != nil {
		return "", err
	}
	for index := range l.results.buckets {
		if err := l.writeBucket(w, index); err != nil {
			return "", err
		}
	}
	if l.emptyCount > 0 {
		warning = "start equals end in " + message.FormatCount(l.emptyCount, "row") + ", and such an interval holds " +
			"no base; if the file counts from 1, subtract 1 from each start, since BED counts from 0"
	}
	return warning, nil
}

// writeBucket joins the inputs and results of one bucket, and writes them. Short rows get empty cells.
func (l *List) writeBucket(w *Writer, index int) error {
	inputs, inputErr := l.inputs.loadBucket(index)
	results, resultErr := l.results.loadBucket(index)
	if err := cmp.Or(inputErr, resultErr); err != nil {
		return err
	}
	separator, padding := []byte{partSeparator}, bytes.Repeat([]byte("\t"), len(l.extraNames))
	for i, result := range results {
		if result == nil {
			continue
		}
		coordinates, cells, _ := bytes.Cut(result, separator)
		name, extraCells, _ := bytes.Cut(inputs[i], separator)
		w.line = w.line[:0]
		for _, part := range [][]byte{coordinates, name, cells, extraCells} {
			w.line = append(w.line, part...)
		}
		w.line = append(append(w.line, padding[bytes.Count(extraCells, []byte("\t")):]...), '\n')
		if _, err := w.output.Write(w.line); err != nil {
			return err
		}
	}
	return nil
}
