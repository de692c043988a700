package fasta

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/cpgscan/cpgscan/internal/decompress"
	"github.com/cpgscan/cpgscan/internal/position"
)

// maxLineOverhead is the limit on the bytes that follow the bases of each line of indexed FASTA.
const maxLineOverhead = 63

// A faiRow is a line of a .fai index, which gives the offsets of a record's bases in the text.
type faiRow struct {
	name                 string
	length, offset       int64
	lineBases, lineBytes int64
	previousEnd          int64 // the offset after the last base of the previous record
	isSelected           bool
}

// parseFaiRow accepts only values for which baseOffset cannot overflow.
func parseFaiRow(line []byte) (row faiRow, ok bool) {
	name, line, _ := bytes.Cut(line, []byte("\t"))
	row.name = string(name)
	for _, value := range []*int64{&row.length, &row.offset, &row.lineBases, &row.lineBytes} {
		var field []byte
		field, line, _ = bytes.Cut(line, []byte("\t"))
		if *value, ok = position.ParseCoordinate(bytes.TrimSpace(field)); !ok {
			return row, false
		}
	}
	overhead := row.lineBytes - row.lineBases
	return row, row.length == 0 || row.lineBases > 0 && 0 <= overhead && overhead <= maxLineOverhead
}

// baseOffset returns the offset in the text of the base with a 0-based position.
func (r *faiRow) baseOffset(base int64) int64 {
	return r.offset + base/r.lineBases*r.lineBytes + base%r.lineBases
}

// endOffset returns the offset of the line end after the last base, or after the header.
func (r *faiRow) endOffset() int64 {
	if r.length == 0 {
		return r.offset - 1
	}
	return r.baseOffset(r.length-1) + 1
}

// readFai checks that the rows of an index ascend without overlap and lie within textSize bytes. It
// returns those that must be compared with the text: the selected rows, the row after each, which
// shows where that one ends, and the last. More than maxSelected selected rows give errNoIndex.
//
// biogo/hts's fai.ReadFrom is not used because it stores every row in a map: for a million
// scaffolds it takes nine times as long as this function, and 170 MB.
func readFai(fai io.Reader, textSize int64, isSelected func(string) bool, maxSelected int64) ([]faiRow, error) {
	var rows []faiRow
	var previous faiRow
	isKept := true // previous is in rows, or there is none
	for lines := decompress.NewLines(fai); maxSelected >= 0; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) && lines.Number() > 0 {
			if !isKept {
				rows = append(rows, previous)
			}
			return rows, nil
		}
		row, ok := parseFaiRow(line)
		row.previousEnd = max(0, previous.endOffset())
		if !ok || row.offset <= row.previousEnd {
			return nil, fmt.Errorf("line %d of the .fai index is not valid", max(1, lines.Number()))
		}
		if row.endOffset() > textSize {
			return nil, fmt.Errorf("line %d of the .fai index points past the end of the file", lines.Number())
		}
		row.isSelected = isSelected(row.name)
		if row.isSelected {
			maxSelected--
		}
		isKept = row.isSelected || previous.isSelected
		if isKept {
			rows = append(rows, row)
		}
		previous = row
	}
	return nil, errNoIndex
}
