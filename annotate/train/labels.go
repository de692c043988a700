package train

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/names"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// Labels are regions of a genome whose label is known.
//
// A row that is named as one of the model's labels has that label. Shores, shelves and open sea are background, and
// any other row is an island. The bases between the rows of a sequence are background. A sequence without rows is
// taken to be unexamined, and is not trained on.
type Labels struct {
	sequenceNames names.Set
	rowNames      names.Set
	rows          []labelRow // sorted by sequenceIndex
}

type labelRow struct {
	ranges.Range
	sequenceIndex, nameIndex int32
}

// ErrMethylation is the error of [ReadLabels] for a file of methylation calls.
var ErrMethylation = errors.New("its rows are methylation calls at single sites, not islands")

// ReadLabels reads labels from BED. The rows may be in any order, and may overlap.
func ReadLabels(r io.Reader) (*Labels, error) {
	l, reader := &Labels{}, bed.NewReader(r)
	for {
		row, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && len(l.rows) == 0:
			return nil, errors.New("the file holds no regions")
		case errors.Is(err, io.EOF):
			slices.SortFunc(l.rows, func(a, b labelRow) int { return cmp.Compare(a.sequenceIndex, b.sequenceIndex) })
			return l, nil
		case err != nil:
			return nil, err
		case len(l.rows) == 0 && reader.IsMethylation():
			return nil, ErrMethylation
		case row.Len() == 0:
			return nil, fmt.Errorf("the row %s %d %d is empty; in BED the end is one past the last base",
				row.Chrom, row.Start, row.End)
		}
		sequenceIndex, _ := l.sequenceNames.Add(row.Chrom)
		nameIndex, _ := l.rowNames.Add(row.Label)
		bounds := ranges.Range{Start: row.Start, End: row.End}
		l.rows = append(l.rows, labelRow{bounds, int32(sequenceIndex), int32(nameIndex)})
	}
}

// findRows returns the rows of the named sequence.
func (l *Labels) findRows(sequenceName string) []labelRow {
	sequenceIndex, found := l.sequenceNames.Find(sequenceName)
	if !found {
		return nil
	}
	compareSequence := func(row labelRow, index int) int { return int(row.sequenceIndex) - index }
	first, _ := slices.BinarySearchFunc(l.rows, sequenceIndex, compareSequence)
	end, _ := slices.BinarySearchFunc(l.rows, sequenceIndex+1, compareSequence)
	return l.rows[first:end]
}

// A bedLabeller labels a genome from Labels.
type bedLabeller struct {
	*Labels
	classes         classMap
	isMatched       []bool // whether the genome has each sequence of the labels
	firstRecordName string
	skippedCount    int // records without rows

	// These describe the current record.
	recordName string
	segments   []segment
	maxRowEnd  int64
}

func newBEDLabeller(l *Labels, classes classMap) *bedLabeller {
	return &bedLabeller{Labels: l, classes: classes, isMatched: make([]bool, l.sequenceNames.Len())}
}

func (l *bedLabeller) beginRecord(name string) (bool, error) {
	l.firstRecordName = cmp.Or(l.firstRecordName, name)
	rows := l.findRows(name)
	if len(rows) == 0 {
		l.skippedCount++
		return false, nil
	}
	l.isMatched[rows[0].sequenceIndex] = true
	l.recordName, l.maxRowEnd = name, 0
	segments := make([]segment, len(rows))
	for i, row := range rows {
		rowClass, err := l.classifyRow(row)
		if err != nil {
			return false, err
		}
		segments[i] = segment{row.Range, rowClass}
		l.maxRowEnd = max(l.maxRowEnd, row.End)
	}
	segments = mergeSegments(segments)
	for i := 1; i < len(segments); i++ {
		previous, next := segments[i-1], segments[i]
		if next.Start < previous.End {
			return false, fmt.Errorf("%s:%d-%d is labelled both %q and %q", name, next.Start+1,
				min(previous.End, next.End), l.classes.labels[previous.class], l.classes.labels[next.class])
		}
	}
	l.segments = deleteBackground(segments)
	return true, nil
}

func (l *bedLabeller) classifyRow(row labelRow) (class, error) {
	rowName := string(l.rowNames.At(int(row.nameIndex)))
	rowClass, found := l.classes.findClass(rowName)
	switch {
	case found || isBackgroundName(rowName):
		return rowClass, nil
	case l.classes.hasIsland():
		return island, nil
	}
	return background, fmt.Errorf("the row %s:%d-%d is named %q, but the model's labels are %q",
		l.recordName, row.Start+1, row.End, rowName, l.classes.labels[unlabelled+1:])
}

// isBackgroundName reports whether a row's name denotes DNA outside islands, in the vocabulary of cpgscan's outputs
// or of Illumina's manifests.
func isBackgroundName(rowName string) bool {
	rowName = strings.ToLower(rowName)
	contexts := []string{"shore", "shelf", "open_sea", "opensea", "open-sea", "open sea"}
	return rowName == annotate.Undepleted || rowName == annotate.Background ||
		slices.ContainsFunc(contexts, func(context string) bool { return strings.HasSuffix(rowName, context) })
}

func (l *bedLabeller) labelBases(bases []byte, start int64) ([]segment, error) {
	return clipSegments(l.segments, ranges.Range{Start: start, End: start + int64(len(bases))}), nil
}

func (l *bedLabeller) endRecord(length int64) error {
	if l.maxRowEnd > length {
		return fmt.Errorf("a label on %q ends at %d, but the sequence has %d bases; "+
			"are the labels for another assembly?", l.recordName, l.maxRowEnd, length)
	}
	return nil
}

func (l *bedLabeller) validateMatch() (warnings []string, err error) {
	unmatchedCount := 0
	for _, isMatched := range l.isMatched {
		if !isMatched {
			unmatchedCount++
		}
	}
	if unmatchedCount > 0 {
		example := l.sequenceNames.At(slices.Index(l.isMatched, false))
		if unmatchedCount == len(l.isMatched) {
			return nil, fmt.Errorf("the labels match no sequence: they have names like %q, "+
				"but the genome has names like %q; rename one of the two", example, l.firstRecordName)
		}
		warnings = append(warnings, fmt.Sprintf(
			"ignoring the labels of sequences that are not in the genome: %d, such as %q", unmatchedCount, example))
	}
	if l.skippedCount > 0 {
		warnings = append(warnings, fmt.Sprintf("ignoring sequences that have no labels: %d", l.skippedCount))
	}
	return warnings, nil
}
