package bed

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NewWriter returns a writer of strict BED6, with no track line. Like the writers of
// the other kinds of BED, it rejects a row that readers would skip as a header.
func NewWriter(w io.Writer) *Writer[Region] {
	return newBEDWriter(w, func(b []byte, r Region) []byte { return r.AppendFields(b) })
}

// NewBedGraphWriter returns a writer of bedGraph, with no track line. Values
// have the precision of a float32, as in bigWig.
func NewBedGraphWriter(w io.Writer) *Writer[Value] {
	return newBEDWriter(w, func(b []byte, v Value) []byte { return strconv.AppendFloat(b, v.Value, 'f', -1, 32) })
}

// newBEDWriter returns a writer of the three columns of BED3, and then the fields.
func newBEDWriter[T interface{ interval() Interval }](w io.Writer, appendFields func([]byte, T) []byte) *Writer[T] {
	writer := newWriter(w, "", func(b []byte, row T) []byte {
		iv := row.interval()
		b = append(append(b, iv.Chrom...), '\t')
		return appendFields(appendInt(appendInt(b, iv.Start), iv.End), row)
	})
	writer.check = func(row T) error {
		if name := row.interval().Chrom; startsHeader(name) {
			return fmt.Errorf("bedtools and others would skip a BED row of the sequence %q as a header; "+
				"rename it, or write bigBed or bigWig", name)
		}
		return nil
	}
	return writer
}

func (iv Interval) interval() Interval { return iv }

// startsHeader reports whether bedtools skips a line that has this first word.
func startsHeader(word string) bool {
	return strings.HasPrefix(word, "#") || strings.HasPrefix(word, "track") || strings.HasPrefix(word, "browser") ||
		slices.ContainsFunc([]string{"track", "browser", "chrom", "visibility"}, func(header string) bool {
			return len(word) == len(header) && strings.EqualFold(word, header)
		})
}

// AppendFields appends the region's BED columns 4 to 6, name, score and strand,
// separated by tabs.
func (r Region) AppendFields(b []byte) []byte {
	b = append(r.appendName(b), '\t')
	return append(appendInt(b, int64(r.Score)), '.')
}

// appendName appends the name of the region's row. It is always one word, since
// many readers of BED split a line at any white space.
func (r Region) appendName(b []byte) []byte {
	switch r.Label {
	case Island:
		return strconv.AppendInt(append(b, "CpG:"...), r.CpG, 10)
	case "":
		return append(b, '.')
	}
	for _, c := range r.Label {
		if unicode.IsSpace(c) || unicode.IsControl(c) {
			c = '_'
		}
		b = utf8.AppendRune(b, c)
	}
	return b
}
