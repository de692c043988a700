package genbank

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
)

const (
	// maxKeyIndent separates the first line of a feature, which the format indents by 5 spaces, from
	// its other lines, which it indents by 21.
	maxKeyIndent = 10
	// maxFeatureSize is the limit in bytes on the text of a feature.
	maxFeatureSize = 16 << 20
)

// A Feature is an entry of a record's feature table.
type Feature struct {
	Key        string // such as "gene", "mRNA" or "CDS"
	Location   Location
	Qualifiers []Qualifier // in file order; a name may repeat
	Line       int         // the number of the feature's first line, from 1
}

// A Qualifier is a named attribute of a feature, such as /gene="TP53".
type Qualifier struct {
	Name string // without the slash
	// Value has no enclosing quotes, and is empty for a flag such as /pseudo. Its lines are joined by
	// a space, except in /translation.
	Value string
}

// LookupQualifier returns the value of the first qualifier with the given name.
func (f *Feature) LookupQualifier(name string) (value string, found bool) {
	for _, qualifier := range f.Qualifiers {
		if qualifier.Name == name {
			return qualifier.Value, true
		}
	}
	return "", false
}

// Features iterates over the unread features of the current record whose keys satisfy isSelected, or
// over all of them if it is nil. Other features are not parsed, so their syntax errors are ignored.
// An error ends the iteration. No feature remains after a call of Read.
func (r *Reader) Features(isSelected func(key string) bool) iter.Seq2[Feature, error] {
	return func(yield func(Feature, error) bool) {
		for r.err == nil && r.section == featureSection {
			var feature *Feature
			feature, r.err = r.readFeature(isSelected)
			if feature != nil && !yield(*feature, nil) {
				return
			}
		}
		if r.err != nil {
			yield(Feature{}, r.err)
		}
	}
}

// readFeature reads the next feature. It returns nil if that is not selected, or if the table has ended.
func (r *Reader) readFeature(isSelected func(key string) bool) (*Feature, error) {
	if err := r.readLine(); err != nil {
		return nil, err
	}
	if !isBlank(r.line[0]) {
		return nil, r.updateSection()
	}
	text := strings.TrimLeft(string(r.line), " \t")
	keyEnd := strings.IndexAny(text+" ", " \t")
	if isContinuation(r.line) || text[0] == '/' {
		return nil, r.errorf("found %.30q where a feature key should be, after 5 spaces", text)
	}
	feature := &Feature{Key: text[:keyEnd], Line: r.lines.Number()}
	if isSelected != nil && !isSelected(feature.Key) {
		return nil, r.readContinuations(func([]byte) {})
	}
	lines := []string{strings.TrimSpace(text[keyEnd:])}
	if err := r.readContinuations(func(line []byte) { lines = append(lines, string(line)) }); err != nil {
		return nil, err
	}
	if err := feature.parseLines(lines, r.record); err != nil {
		return nil, fmt.Errorf("line %d: feature %.30q: %w", feature.Line, feature.Key, err)
	}
	if r.region != nil {
		feature.Location.mapThrough(*r.region)
	}
	return feature, nil
}

// readContinuations passes the remaining lines of a feature to visit, without their indentation.
func (r *Reader) readContinuations(visit func(line []byte)) error {
	for size := 0; size <= maxFeatureSize; size += len(r.line) {
		if err := r.readLine(); err != nil {
			return err
		}
		if !isContinuation(r.line) {
			r.isUnread = true
			return nil
		}
		visit(bytes.TrimLeft(r.line, " \t"))
	}
	return r.errorf("the feature is over the limit of %d MiB", maxFeatureSize>>20)
}

// isContinuation reports whether line, which is not blank, is indented further than a feature key.
func isContinuation(line []byte) bool {
	indent := 0
	for line[indent] == ' ' && indent <= maxKeyIndent {
		indent++
	}
	return indent > maxKeyIndent || line[indent] == '\t'
}

// parseLines sets the location and the qualifiers from the lines of the feature's text.
func (f *Feature) parseLines(lines []string, record Record) (err error) {
	end := findQualifier(lines, 0)
	if f.Location, err = parseLocation(strings.Join(lines[:end], ""), record); err != nil {
		return err
	}
	for lines = lines[end:]; len(lines) > 0; lines = lines[end:] {
		name, value, _ := strings.Cut(lines[0][1:], "=")
		value, isQuoted := strings.CutPrefix(value, `"`)
		lines[0] = value
		// Between quotes, a line that starts with a slash is text.
		last := 0
		for isQuoted && !endsWithClosingQuote(lines[last]) {
			last++
			if last == len(lines) {
				return fmt.Errorf("the value of /%.30s has no closing quote", name)
			}
		}
		end = findQualifier(lines, last+1)
		separator := " "
		if name == "translation" {
			separator = ""
		}
		value = strings.Join(lines[:end], separator)
		if isQuoted {
			value = strings.ReplaceAll(strings.TrimSuffix(value, `"`), `""`, `"`)
		}
		f.Qualifiers = append(f.Qualifiers, Qualifier{name, value})
	}
	return nil
}

// findQualifier returns the index of the first line from start on that begins with a slash, or len(lines).
func findQualifier(lines []string, start int) int {
	for start < len(lines) && !strings.HasPrefix(lines[start], "/") {
		start++
	}
	return start
}

// endsWithClosingQuote reports whether text ends with a quote that is not escaped by doubling.
func endsWithClosingQuote(text string) bool {
	return (len(text)-len(strings.TrimRight(text, `"`)))%2 == 1
}
