package bed

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/internal/fieldname"
	"github.com/cpgscan/cpgscan/internal/spill"
)

// NewGFF3Writer returns a writer of GFF3. Islands have the Sequence Ontology type
// CpG_island and other regions biological_region. The attributes are ID, Name,
// the statistics, edge and the extra columns, as in [NewTSVWriter]. GFF3 reserves tags that
// start with a capital, so the name of a column gets the prefix x_ unless it starts with a
// lower-case letter.
//
// Each sequence that has rows gets a ##sequence-region directive from [Writer.EndSequence].
// The directives precede all rows, because tabix 1.16 fails on a comment between rows. So the
// rows are written by Close, and until then all but a few mebibytes are held in a temporary file.
func NewGFF3Writer(w io.Writer, extra ...Column) *Writer[Region] {
	columns := slices.Concat(standardColumns, extra)
	tags := formatTags(columns)
	output := &gff3Output{file: newStreamOutput(w, "##gff-version 3\n").Writer, rows: spill.Buffer{Memory: 4 << 20}}
	var text []byte
	return &Writer[Region]{output: output, appendRow: func(b []byte, r Region) []byte {
		b = appendEscaped(b, r.Chrom, isSafeInSeqID)
		if r.Label == Island {
			b = append(b, "\tcpgscan\tCpG_island\t"...)
		} else {
			b = append(b, "\tcpgscan\tbiological_region\t"...)
		}
		b = appendInt(appendInt(appendInt(b, r.Start+1), r.End), int64(r.Score))
		text = r.AppendID(text[:0])
		b = appendEscaped(append(b, ".\t.\tID="...), text, isSafeInAttribute)
		text = r.appendName(text[:0])
		b = appendEscaped(append(b, ";Name="...), text, isSafeInAttribute)
		for i := range columns {
			text = columns[i].Append(text[:0], r)
			if len(text) > 0 {
				b = appendEscaped(append(b, tags[i]...), text, isSafeInAttribute)
			}
		}
		return b
	}}
}

// formatTags returns the text that precedes the value of each column: ";tag=".
func formatTags(columns []Column) []string {
	names := fieldname.NewSet("ID", "Name")
	tags := make([]string, len(columns))
	for i, c := range columns {
		name := string(appendEscaped(nil, c.Name, isSafeInAttribute))
		if name == "" || name[0] < 'a' || name[0] > 'z' {
			name = "x_" + name
		}
		tags[i] = ";" + names.Add(name) + "="
	}
	return tags
}

// A gff3Output writes directives at once, and holds the rows until Flush.
type gff3Output struct {
	file      *bufio.Writer
	rows      spill.Buffer
	lastSeqID []byte // the first column of the last row, until its sequence ends
	seqID     []byte // scratch space
}

func (o *gff3Output) Write(line []byte) (int, error) {
	seqID, _, _ := bytes.Cut(line, []byte("\t"))
	o.lastSeqID = append(o.lastSeqID[:0], seqID...)
	return o.rows.Write(line)
}

func (o *gff3Output) endSequence(name string, length int64) error {
	o.seqID = appendEscaped(o.seqID[:0], name, isSafeInSeqID)
	if !bytes.Equal(o.seqID, o.lastSeqID) {
		return nil
	}
	o.lastSeqID = o.lastSeqID[:0]
	line := append(append(o.file.AvailableBuffer(), "##sequence-region "...), o.seqID...)
	line = strconv.AppendInt(append(line, " 1 "...), length, 10)
	_, err := o.file.Write(append(line, '\n'))
	return err
}

func (o *gff3Output) Flush() error {
	defer o.rows.Reset()
	if err := o.rows.Err(); err != nil {
		return err
	}
	if _, err := io.Copy(o.file, io.NewSectionReader(&o.rows, 0, o.rows.Size())); err != nil {
		return err
	}
	return o.file.Flush()
}

// appendEscaped appends text, percent-encoding each byte for which isSafe is false.
func appendEscaped[T string | []byte](b []byte, text T, isSafe func(byte) bool) []byte {
	const hex = "0123456789ABCDEF"
	for i := range len(text) {
		if c := text[i]; isSafe(c) {
			b = append(b, c)
		} else {
			b = append(b, '%', hex[c>>4], hex[c&15])
		}
	}
	return b
}

func isSafeInSeqID(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		strings.IndexByte(".:^*$@!+_?-|", c) >= 0
}

func isSafeInAttribute(c byte) bool {
	switch c {
	case '%', ';', '=', '&', ',', 0x7f:
		return false
	}
	return c >= ' '
}
