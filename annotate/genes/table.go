package genes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/cpgscan/cpgscan/internal/decompress"
	"github.com/cpgscan/cpgscan/internal/parallel"
)

// readTable adds the features of GTF, GFF3 or BED12 to b.
func readTable(r io.Reader, b *builder) error {
	reader := batchReader{lines: decompress.NewLines(&sequenceTruncator{source: r})}
	// Adding unsorted rows is dominated by cache misses, so it runs concurrently with parsing.
	return parallel.Ordered(context.Background(), 1, reader.fillBatch, newBatchParser, func(parsed *batch) error {
		for i := range parsed.features {
			if err := b.addFeature(&parsed.features[i]); err != nil {
				return err
			}
		}
		return parsed.err
	})
}

// batchSize is the number of bytes at which a batch is full.
const batchSize = 64 << 10

// A batch holds consecutive lines and their features.
type batch struct {
	text      []byte // Each line ends in LF.
	firstLine int
	features  []feature // of the lines before the first invalid one
	err       error     // from the first invalid line, or from reading the line after the last
}

// A batchReader reads lines into batches.
type batchReader struct {
	lines   *decompress.Lines
	inFASTA bool
	isDone  bool
}

// fillBatch reads the next batch. The lines of a FASTA section become empty. A row with tabs
// ends that section, because GFF3 files are often concatenated.
func (r *batchReader) fillBatch(b *batch) (bool, error) {
	b.text, b.firstLine, b.err = b.text[:0], r.lines.Number()+1, nil
	for !r.isDone && len(b.text) < batchSize {
		line, err := r.lines.Next()
		if err != nil {
			r.isDone = true
			if !errors.Is(err, io.EOF) {
				b.err = err
			}
			break
		}
		isHeader := len(line) > 0 && line[0] == '>'
		r.inFASTA = isHeader || r.inFASTA && bytes.IndexByte(bytes.TrimRight(line, "\t "), '\t') < 0
		if !r.inFASTA {
			b.text = append(b.text, line...)
		}
		b.text = append(b.text, '\n')
	}
	return len(b.text) > 0 || b.err != nil, nil
}

// A sequenceTruncator shortens long runs of letters, so that an unwrapped sequence in the FASTA
// section of GFF3 does not exceed [decompress.MaxLine].
type sequenceTruncator struct {
	source    io.Reader
	runLength int // the number of bytes in consecutive reads that held only letters
}

func (t *sequenceTruncator) Read(p []byte) (int, error) {
	const maxRunLength = decompress.MaxLine / 4
	for {
		n, err := t.source.Read(p[:min(len(p), maxRunLength)])
		if bytes.ContainsFunc(p[:n], func(c rune) bool { return c < 'A' || c > 'z' }) {
			t.runLength = 0
			return n, err
		}
		t.runLength += n
		if t.runLength <= maxRunLength || n == 0 || err != nil {
			return n, err
		}
	}
}

// A rowParser converts rows to features.
type rowParser struct {
	line     int // the number of the current row
	features []feature
	kinds    map[string]kind // by feature type
}

// newBatchParser returns a function that sets the features of a batch.
func newBatchParser() func(*batch) {
	p := rowParser{kinds: map[string]kind{}}
	return func(b *batch) {
		p.line, p.features = b.firstLine, b.features[:0]
		for line := range bytes.Lines(b.text) {
			validCount := len(p.features)
			if err := p.parseRow(line[:len(line)-1]); err != nil {
				p.features, b.err = p.features[:validCount], wrapLineError(p.line, err)
				break
			}
			p.line++
		}
		b.features = p.features
	}
}

func (p *rowParser) parseRow(line []byte) error {
	if isComment(line) {
		return nil
	}
	var cells [gffColumnCount][]byte
	cellCount := splitCells(line, cells[:])
	if isBEDRow(cells[:]) {
		return p.parseBED12Row(line)
	}
	if cellCount < gffAttributes { // The attributes column may be missing.
		return fmt.Errorf("%.60q is not a row of GTF, GFF3 or BED12, which have 9 or 12 columns separated by tabs; "+
			"a title needs a '#' before it", line)
	}
	return p.parseGFFRow(&cells)
}

func newPositionError(start, end []byte) error {
	return fmt.Errorf("%.40q to %.40q are not positions: expected integers", start, end)
}

// isComment reports whether line is empty, a comment or a directive for a genome browser.
func isComment(line []byte) bool {
	line = bytes.TrimLeft(line, " \t\"")
	return len(line) == 0 || line[0] == '#' ||
		bytes.HasPrefix(line, []byte("track ")) || bytes.HasPrefix(line, []byte("browser "))
}

// splitCells fills cells with the trimmed and unquoted cells of line, and returns their number.
// The last element of cells receives the rest of the line, including any tabs.
func splitCells(line []byte, cells [][]byte) (count int) {
	for isLast := false; !isLast; count++ {
		length := bytes.IndexByte(line, '\t')
		isLast = length < 0 || count == len(cells)-1
		cell := line
		if !isLast {
			cell, line = line[:length], line[length+1:]
		}
		if len(cell) > 0 && (mayBePadding(cell[0]) || mayBePadding(cell[len(cell)-1])) {
			cell = unquoteCell(bytes.TrimSpace(cell))
		}
		cells[count] = cell
	}
	return count
}

// mayBePadding reports whether c can be part of white space or a quotation mark around a cell.
func mayBePadding(c byte) bool { return c <= '"' || c >= utf8.RuneSelf }

var quoteUnescaper = strings.NewReplacer(`""`, `"`, `\"`, `"`)

// unquoteCell removes the quoting of a spreadsheet or of R.
func unquoteCell(cell []byte) []byte {
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	return []byte(quoteUnescaper.Replace(string(cell[1 : len(cell)-1])))
}
