package bed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unique"

	"github.com/cpgscan/cpgscan/internal/decompress"
	"github.com/cpgscan/cpgscan/internal/position"
)

// A Reader reads BED of three or more columns, plain or compressed. Columns are
// separated by tabs or spaces, and may be in double quotes. Positions may be written as
// R writes them, such as 2e+04. Blank lines, comments, track and browser lines and lines of
// column names are skipped. So is an index column before the sequence name: the bin of UCSC's
// tables, such as cpgIslandExt.txt, or the row names of R and pandas.
type Reader struct {
	lines  *decompress.Lines
	fields [][]byte // of the last row, without the index column
	last   Interval
	err    error

	header          []string
	mayHaveRowNames bool // the header is not a comment, so R or pandas may have written it
	started         bool // a row has been read
	hasIndex        bool // the rows start with an index column, as the header or the first row showed
}

// NewReader returns a Reader that reads from r.
func NewReader(r io.Reader) *Reader { return &Reader{lines: decompress.NewLines(r)} }

// Read is like [Reader.ReadInterval], but returns a Region. Beside the Interval it sets only
// the Label, to the fourth column unless that is missing or ".".
func (r *Reader) Read() (Region, error) {
	interval, err := r.ReadInterval()
	if err != nil {
		return Region{}, err
	}
	region := Region{Interval: interval}
	if name := fieldAt(r.fields, 3); string(name) != "." {
		region.Label = string(name)
	}
	return region, nil
}

// ReadInterval returns the interval of the next row, or [io.EOF] after the last. It allocates
// only for a new sequence name. An error gives the line, and is returned again by every later call.
func (r *Reader) ReadInterval() (Interval, error) {
	for r.err == nil {
		var line []byte
		line, r.err = r.lines.Next()
		if r.err != nil {
			break
		}
		r.fields = splitFields(r.fields[:0], line)
		if !isRow(r.fields) {
			r.readHeader(line)
			continue
		}
		if err := r.parseRow(); err != nil {
			r.err = fmt.Errorf("line %d: %w", r.Line(), err)
			break
		}
		return r.last, nil
	}
	return Interval{}, r.err
}

// ExtraFields returns the columns of the last row from the fourth on, without the padding and
// double quotes around them. They are valid until the next row is read.
func (r *Reader) ExtraFields() [][]byte { return r.fields[min(3, len(r.fields)):] }

// Line returns the line number of the last row, counted from 1.
func (r *Reader) Line() int { return r.lines.Number() }

// Header returns the column names, from that of the sequence on and without a leading '#',
// or nil if no line before the first row gives them. It is valid once a row or [io.EOF] has been read.
func (r *Reader) Header() []string { return r.header }

// IsMethylation reports whether the last row gives the methylation of one C or CpG,
// as those of bedMethyl, Bismark's coverage files and bedGraph do. Such files are
// valid BED, but their rows are not regions.
func (r *Reader) IsMethylation() bool {
	// Older versions of modkit put spaces between the last columns.
	columns := bytes.Fields(joinFields(r.fields))
	isNumber := func(column int) bool {
		_, err := strconv.ParseFloat(string(fieldAt(columns, column-1)), 64)
		return err == nil
	}
	return r.last.Len() <= 2 && (isNumber(10) && isNumber(11) || isNumber(4) && (isNumber(6) || len(columns) == 4))
}

var (
	trackLine = regexp.MustCompile(`^(track|browser)(\s|$)`)
	// columnNames matches a header such as "chrom start end", after an optional bin column.
	columnNames = regexp.MustCompile(`(?i)^(bin\t)?[^\d\t]+\t[^\d\t]*start[^\d\t]*\t[^\d\t]*(end|stop)`)
	// indexedRow matches a row with a number before the sequence name. If that name is a
	// number too, only the island name in the fifth column identifies the bin.
	indexedRow = regexp.MustCompile(`^\d+\t([A-Za-z][^\t]*\t\d[^\t]*\t\d|[^\t]+\t\d+\t\d+\tCpG:)`)
)

// gRangesColumn is the first column name in the tables that R makes of genomic ranges.
const gRangesColumn = "seqnames"

// isRow reports whether a line is meant as data.
func isRow(fields [][]byte) bool {
	if len(fields) == 0 || fields[0][0] == '#' {
		return false
	}
	// A sequence may be named "track"; then a position follows.
	if isPosition(fieldAt(fields, 1)) || string(fields[0]) == gRangesColumn {
		return true
	}
	// A row with an index column has a position in its third column, and a header has none.
	if isPosition(fieldAt(fields, 2)) {
		return true
	}
	line := joinFields(fields)
	return !trackLine.Match(line) && !columnNames.Match(line)
}

// readHeader saves the column names, if line precedes the rows and gives them.
func (r *Reader) readHeader(line []byte) {
	if r.started || len(r.fields) == 0 {
		return
	}
	names := joinFields(trimEmptyFields(splitFields(nil, bytes.TrimLeft(line, "# "))))
	match := columnNames.FindSubmatch(names)
	if match == nil {
		return
	}
	bin := match[1]
	r.header = strings.Split(strings.TrimPrefix(string(names[len(bin):]), "#"), "\t")
	r.hasIndex = len(bin) > 0
	r.mayHaveRowNames = r.fields[0][0] != '#'
}

// detectIndex reports whether the first row starts with an index column. Neither R nor pandas
// gives the column of row names a name, so such a row has one field more than the header.
func (r *Reader) detectIndex() bool {
	fields := trimEmptyFields(r.fields)
	exceedsHeader := r.mayHaveRowNames && len(fields) == len(r.header)+1
	if exceedsHeader && isPosition(fields[2]) && isPosition(fields[3]) {
		return isPosition(fields[0]) || !isPosition(fields[1])
	}
	return indexedRow.Match(joinFields(fields))
}

// parseRow sets r.last from r.fields.
func (r *Reader) parseRow() (err error) {
	if !r.started {
		r.started, r.hasIndex = true, r.hasIndex || r.detectIndex()
	}
	if r.hasIndex {
		r.fields = append(r.fields[:0], r.fields[1:]...)
	}
	if len(r.fields) < 3 {
		return fmt.Errorf("%.40q is not BED: expected a name, a start and an end, separated by tabs or spaces",
			joinFields(r.fields))
	}
	r.last.Start, err = parsePosition("start", r.fields[1])
	if err != nil {
		return explainFormat(r.fields, err)
	}
	r.last.End, err = parsePosition("end", r.fields[2])
	if err != nil {
		return err
	}
	if r.last.End < r.last.Start {
		return fmt.Errorf("end %d is before start %d", r.last.End, r.last.Start)
	}
	if string(r.fields[0]) != r.last.Chrom {
		r.last.Chrom = unique.Make(string(r.fields[0])).Value()
	}
	return nil
}

// explainFormat replaces err, the error of the start column, if the fields are of a known other format.
func explainFormat(fields [][]byte, err error) error {
	switch {
	case string(fields[0]) == gRangesColumn:
		return errors.New("a table from R's GRanges counts from 1, and BED from 0; " +
			"save it with rtracklayer::export.bed")
	case len(fields) >= 8 && isPosition(fields[3]) && isPosition(fields[4]) && !isPosition(fields[2]):
		return errors.New(`this looks like GFF3 or GTF, not BED; ` +
			`convert it: awk -F'\t' -v OFS='\t' 'NF > 7 {print $1, $4 - 1, $5}'`)
	}
	return err
}

// isPosition reports whether field is meant as a position, even if [parsePosition] rejects its notation.
func isPosition(field []byte) bool {
	_, err := strconv.ParseFloat(string(field), 64)
	return err == nil && '0' <= field[0] && field[0] <= '9'
}

func parsePosition(column string, field []byte) (int64, error) {
	coordinate, ok := position.ParseCoordinate(field)
	switch {
	case ok:
		return coordinate, nil
	case isPosition(field) && bytes.IndexByte(field, 'E') >= 0:
		return 0, fmt.Errorf("%s %.40q is not a position: a spreadsheet has rounded it; "+
			"format the column as a number and save the file again", column, field)
	case bytes.HasSuffix(field, []byte(".000")):
		return 0, fmt.Errorf("%s %.40q is not a position: the point may be a thousands separator; "+
			"save the file with digits only", column, field)
	}
	return 0, fmt.Errorf("%s %.40q is not a position: "+
		"expected an integer >= 0, and '#' before a line that is not a row", column, field)
}
