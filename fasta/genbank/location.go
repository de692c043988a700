package genbank

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	maxPosition = 1<<62 - 1
	maxNesting  = 16 // operators inside one another; the format needs 2
)

// A Location lists the ranges of bases that a feature covers.
type Location struct {
	// Parts is never empty, and is in the feature's 5' to 3' order. The parts of
	// complement(join(1..5,11..15)) are therefore 11..15 and then 1..5, both reverse.
	Parts []Part
	// IsOrder is true for order(...), whose parts are not joined into one molecule.
	IsOrder bool
}

// A Part is a range of bases. A range across the origin of a circular record is two parts.
type Part struct {
	// Accession names the record that a remote part lies in. It is empty for the current record.
	Accession string
	// Start and End are 0-based and half-open. They are equal for a site between two bases, as in 5^6.
	Start, End int64
	IsReverse  bool
	// IsStartPartial and IsEndPartial report that the feature extends below Start ('<') or
	// beyond End ('>'), on either strand.
	IsStartPartial, IsEndPartial bool
}

// mapThrough converts the local parts to the coordinates of the sequence on which their record is region.
func (l *Location) mapThrough(region Part) {
	for i := range l.Parts {
		switch p := &l.Parts[i]; {
		case p.Accession != "":
		case region.IsReverse:
			p.Start, p.End = region.End-p.End, region.End-p.Start
			p.IsStartPartial, p.IsEndPartial = p.IsEndPartial, p.IsStartPartial
			p.IsReverse = !p.IsReverse
		default:
			p.Start, p.End = region.Start+p.Start, region.Start+p.End
		}
	}
}

var errLocationSyntax = errors.New("invalid syntax")

// A locationParser parses section 3.4 of the INSDC feature table definition by recursive descent.
type locationParser struct {
	Location
	rest   string // the unparsed text
	record Record
}

// parseLocation parses the location of a feature of record.
func parseLocation(text string, record Record) (Location, error) {
	p := locationParser{rest: strings.ReplaceAll(text, " ", ""), record: record}
	err := p.parseExpression(0)
	if err == nil && p.rest != "" {
		err = errLocationSyntax
	}
	if err != nil {
		return Location{}, fmt.Errorf("location %.80q: %w", text, err)
	}
	return p.Location, nil
}

// consume removes prefix from the unparsed text, and reports whether it was there.
func (p *locationParser) consume(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// parseExpression appends the parts of an operator or a range that lies inside depth operators.
func (p *locationParser) parseExpression(depth int) error {
	isComplement := false
	switch {
	case depth > maxNesting:
		return errLocationSyntax
	case p.consume("complement("):
		isComplement = true
	case p.consume("order("):
		p.IsOrder = true
	case !p.consume("join("):
		return p.parseRange()
	}
	first := len(p.Parts)
	for hasOperand := true; hasOperand; hasOperand = p.consume(",") {
		if err := p.parseExpression(depth + 1); err != nil {
			return err
		}
	}
	if !p.consume(")") {
		return errLocationSyntax
	}
	if isComplement {
		slices.Reverse(p.Parts[first:])
		for i := first; i < len(p.Parts); i++ {
			p.Parts[i].IsReverse = !p.Parts[i].IsReverse
		}
	}
	return nil
}

// parseRange appends a range, a single base or a site, with an optional accession before it.
func (p *locationParser) parseRange() error {
	var part Part
	if i := strings.IndexAny(p.rest, ":,()"); i > 0 && p.rest[i] == ':' {
		part.Accession, p.rest = p.rest[:i], p.rest[i+1:]
	}
	part.IsStartPartial = p.consume("<")
	part.IsEndPartial = p.consume(">")
	first := p.parsePosition()
	last := first
	isSite := p.consume("^")
	if isSite || p.consume("..") || p.consume(".") {
		part.IsEndPartial = p.consume(">")
		last = p.parsePosition()
	}
	isLocal := part.Accession == ""
	part.Start, part.End = first-1, last
	switch {
	case first == 0 || last == 0:
		return errLocationSyntax
	case isLocal && max(first, last) > p.record.Length:
		return fmt.Errorf("position %d is past the end of the record, which has %d bases",
			max(first, last), p.record.Length)
	case isSite:
		part.Start, part.End = first, first
	case first > last && isLocal && p.record.IsCircular:
		p.Parts = append(p.Parts, Part{Start: part.Start, End: p.record.Length, IsStartPartial: part.IsStartPartial})
		part.Start, part.IsStartPartial = 0, false
	case first > last:
		return fmt.Errorf("the start %d is after the end %d", first, last)
	}
	p.Parts = append(p.Parts, part)
	return nil
}

// parsePosition consumes a 1-based position. It returns 0 if there is no valid one.
func (p *locationParser) parsePosition() int64 {
	rest := strings.TrimLeft(p.rest, "0123456789")
	position, err := strconv.ParseUint(p.rest[:len(p.rest)-len(rest)], 10, 62)
	if err != nil {
		return 0
	}
	p.rest = rest
	return int64(position)
}
