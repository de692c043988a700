package methylation

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/internal/seqnames"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// A parser validates each line against every format that all previous lines fit.
type parser struct {
	header     header
	record     record
	candidates []*candidate
	rowCount   int64
}

// A candidate is a format that the file may have, with the calls that the file holds if it does.
type candidate struct {
	format       *format
	names        seqnames.Table
	rows         rowSorter
	hasTotalRows bool   // a row has counted the reads of all haplotypes
	otherCode    []byte // the first modification other than 5mC
}

// newParser returns a parser for the formats called name, or for all if name is empty.
func newParser(name string) *parser {
	p := &parser{}
	for _, f := range formats {
		if name == "" || name == f.name {
			p.candidates = append(p.candidates, &candidate{format: f})
		}
	}
	return p
}

func (p *parser) parseAll(r io.Reader) error {
	lines := decompress.NewLines(r)
	for {
		line, err := lines.Next()
		if err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		if err := p.parseLine(line); err != nil {
			return fmt.Errorf("line %d: %w", lines.Number(), err)
		}
	}
}

func (p *parser) parseLine(line []byte) error {
	r := &p.record
	r.line, r.cells = line, splitLine(r.cells, line)
	if len(r.cells) == 0 {
		return nil
	}
	isFirstRow := p.rowCount == 0
	if mayBeHeader(r) {
		if isHeader, err := p.header.parseLine(r, isFirstRow); isHeader {
			return err
		}
	}
	if isFirstRow {
		if err := checkSeparators(r); err != nil {
			return err
		}
	}
	p.rowCount++
	var nearest *mismatch
	for i := 0; i < len(p.candidates); {
		c := p.candidates[i]
		m := r.validate(c.format)
		if m == nil && isFirstRow {
			m = p.header.validate(c.format)
		}
		if m == nil {
			if err := c.addRow(r); err != nil {
				return err
			}
			i++
			continue
		}
		if nearest == nil || m.distance < nearest.distance {
			nearest = m
		}
		c.rows.reset()
		p.candidates = slices.Delete(p.candidates, i, i+1)
	}
	switch {
	case len(p.candidates) > 0:
		return nil
	case isFirstRow:
		return fmt.Errorf("%.60q is not a row of methylation calls; in the nearest format, %s, %s",
			line, nearest.format.title, nearest.reason)
	}
	return fmt.Errorf("the previous rows are %s, but %s", nearest.format.title, nearest.reason)
}

// checkSeparators rejects a first row whose cells would be miscounted.
func checkSeparators(r *record) error {
	if bytes.Contains(bytes.TrimSpace(r.line), []byte("\t\t")) {
		return errors.New("a cell is empty")
	}
	if first := r.getCellText(0); len(r.cells) <= 2 && bytes.ContainsAny(first, ",;|") {
		return fmt.Errorf("the columns of %.40q are not separated by tabs or spaces; "+
			"save the file as tab-separated text", first)
	}
	return nil
}

// addRow stores the call of a valid row, if it has one.
func (c *candidate) addRow(r *record) error {
	if c.format.hasRole(modificationRole) && !is5mC(r.getText(modificationRole)) {
		if c.otherCode == nil {
			c.otherCode = bytes.Clone(r.getText(modificationRole))
		}
		return nil
	}
	if c.format.hasRole(haplotypeRole) {
		// Total rows include the reads of the haplotypes' rows, which count only in a file without them.
		isTotal := string(r.getText(haplotypeRole)) == allHaplotypes
		if isTotal && !c.hasTotalRows {
			c.rows.reset()
			c.names, c.hasTotalRows = seqnames.Table{}, true
		}
		if c.hasTotalRows && !isTotal {
			return nil
		}
	}
	position, value, ok := r.getCall()
	if !ok {
		return nil
	}
	sequence := c.names.Add(r.getText(sequenceRole))
	if sequence >= maxSequences {
		return fmt.Errorf("the file has more than %d sequences", maxSequences)
	}
	return c.rows.add(row{makeKey(sequence, position), value})
}

// selectCandidate returns the one format that the whole file fits or, of several, that called
// preferredName.
func (p *parser) selectCandidate(preferredName string) (*candidate, error) {
	c := p.candidates[0]
	var names []string
	for _, other := range p.candidates {
		names = append(names, other.format.name)
		if other.format.name == preferredName {
			c = other
		}
	}
	switch {
	case c.names.Len() == 0 && c.otherCode != nil:
		return nil, fmt.Errorf("no calls of 5mC in CpG: the rows have codes such as %.20q, not m or C", c.otherCode)
	case c.names.Len() == 0:
		return nil, errors.New("the file holds no methylation calls")
	case len(names) > 1 && c.format.name != preferredName:
		return nil, fmt.Errorf("%w: every row fits %s", ErrAmbiguousFormat, strings.Join(names, " and "))
	}
	return c, nil
}

// close releases the rows that have not been moved to a [Calls].
func (p *parser) close() {
	for _, c := range p.candidates {
		c.rows.reset()
	}
}
