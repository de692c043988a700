package bed

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/internal/fieldname"
)

// NewTSVWriter returns a writer of a table with a header line: the first five
// columns of BED, an ID, the statistics, 1 or 0 for [Region.Edge], and the extra
// columns. The header starts with '#', so tabix and bedtools take the table as BED.
// Text, including the names of columns, is written as by [AppendCell], and a missing
// value as [Missing].
func NewTSVWriter(w io.Writer, extra ...Column) *Writer[Region] {
	columns := slices.Concat(standardColumns, extra)
	header := []string{"chrom", "start", "end", "name", "score", "id"}
	names := fieldname.NewSet(header...)
	for _, c := range columns {
		header = append(header, names.Add(string(AppendCell(nil, c.Name))))
	}
	return newWriter(w, "#"+strings.Join(header, "\t")+"\n", func(b []byte, r Region) []byte {
		b = append(AppendCell(b, r.Chrom), '\t')
		b = appendInt(appendInt(b, r.Start), r.End)
		b = append(escapeCell(r.appendName(b), len(b)), '\t')
		b = appendInt(b, int64(r.Score))
		b = escapeCell(r.AppendID(b), len(b))
		for i := range columns {
			b = columns[i].AppendCell(b, r)
		}
		return b
	})
}

// AppendCell appends text as one cell of TSV. Control characters become underscores.
// Text that a spreadsheet would run as a formula, or read as the start of a quotation, is
// written after an apostrophe.
func AppendCell(b []byte, text string) []byte { return escapeCell(append(b, text...), len(b)) }

// escapeCell escapes b[start:] as [AppendCell] describes.
func escapeCell(b []byte, start int) []byte {
	replaceControls(b[start:])
	return escapeFormula(b, start)
}

// escapeFormula inserts an apostrophe before b[start:] if a spreadsheet would not read it as text.
func escapeFormula(b []byte, start int) []byte {
	if start < len(b) && strings.IndexByte(`=+-@"`, b[start]) >= 0 {
		return slices.Insert(b, start, '\'')
	}
	return b
}

// AppendID appends the position as browsers write it, 1-based: chr1:101-200.
// Unlike a serial number, it stays the same whatever else is scanned or filtered.
func (iv Interval) AppendID(b []byte) []byte {
	b = append(append(b, iv.Chrom...), ':')
	b = append(strconv.AppendInt(b, iv.Start+1, 10), '-')
	return strconv.AppendInt(b, iv.End, 10)
}
