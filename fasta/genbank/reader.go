// Package genbank streams GenBank flat files: the records, their features and their sequences.
// Its memory does not depend on the length of a sequence or on the number of features.
//
// A file may be compressed, and may have any line ends. Errors begin with a line number.
package genbank

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/cpgscan/cpgscan/internal/decompress"
)

// SignatureSize is the number of bytes that [HasSignature] needs.
const SignatureSize = 64

// HasSignature reports whether decompressed content that starts with head is GenBank.
func HasSignature(head []byte) bool { return hasKeyword(bytes.TrimLeft(head, " \t\r\n"), "LOCUS") }

// A section is a part of a record. The constants are in file order.
type section int

const (
	headerSection section = iota
	featureSection
	trailerSection // the lines between the features and the sequence, such as CONTIG
	sequenceSection
	endOfRecord
)

// A Reader reads records in order. Next advances to a record, Features iterates over its features,
// and Read then returns its sequence. Whatever the caller does not read is skipped.
// After an error other than io.EOF, every method repeats that error.
type Reader struct {
	// MapRegions makes a record that is one REGION of a longer sequence take the name of that
	// sequence, and its features take the coordinates and strands of that sequence. Set it before Next.
	MapRegions bool

	lines    *decompress.Lines
	line     []byte // the current line, without trailing white space
	isUnread bool   // readLine must return line again
	err      error

	record      Record
	region      *Part   // where record lies, if its features are to be mapped
	section     section // of the next line
	letterCount int64   // the letters in the record's sequence lines so far
	letters     []byte  // those of the last sequence line
	pending     []byte  // the suffix of letters that Read has not returned
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader {
	return &Reader{lines: decompress.NewLines(r), section: endOfRecord}
}

// Next advances to the next record, or returns io.EOF after the last. It checks that the previous
// record ends with "//", and that its sequence, if it has one, has the length on its LOCUS line.
func (r *Reader) Next() (Record, error) {
	for r.err == nil && r.section != endOfRecord {
		r.err = r.readSequenceLine()
	}
	if r.err == nil {
		r.pending, r.letterCount, r.region = nil, 0, nil
		r.err = r.readHeader()
	}
	if r.err != nil {
		return Record{}, r.err
	}
	return r.record, nil
}

// readLine advances to the next line that is not blank. It returns io.EOF only between records.
func (r *Reader) readLine() error {
	if r.isUnread {
		r.isUnread = false
		return nil
	}
	for {
		line, err := r.lines.Next()
		if err != nil {
			if errors.Is(err, io.EOF) && r.section != endOfRecord {
				return r.errorf("the file is truncated (record %s does not end with '//'); download or copy it again",
					r.record.Name)
			}
			return err
		}
		for len(line) > 0 && isBlank(line[len(line)-1]) {
			line = line[:len(line)-1]
		}
		if len(line) > 0 {
			r.line = line
			return nil
		}
	}
}

// updateSection changes the section if the current line starts with a keyword.
func (r *Reader) updateSection() error {
	switch {
	case isBlank(r.line[0]):
	case hasKeyword(r.line, "//"):
		r.section = endOfRecord
	case hasKeyword(r.line, "LOCUS"), r.section == sequenceSection:
		return r.errorf("found %.30q, but record %s has not ended with '//'; was a truncated file joined to another?",
			r.line, r.record.Name)
	case hasKeyword(r.line, "ORIGIN"):
		r.section = sequenceSection
	case r.section == headerSection && hasKeyword(r.line, "FEATURES"):
		r.section = featureSection
	case r.section == featureSection:
		if !startsWithTrailerKeyword(r.line) {
			return r.errorf("found %.30q in the feature table, whose lines must be indented", r.line)
		}
		r.section = trailerSection
	}
	return nil
}

// startsWithTrailerKeyword reports whether line starts with a keyword that may follow the feature table.
func startsWithTrailerKeyword(line []byte) bool {
	for _, keyword := range []string{"BASE COUNT", "CONTIG", "COMMENT", "WGS", "TSA", "TLS", "MGA"} {
		if bytes.HasPrefix(line, []byte(keyword)) {
			return true
		}
	}
	return false
}

// errorf formats an error about the current line.
func (r *Reader) errorf(format string, arguments ...any) error {
	return fmt.Errorf("line %d: %w", r.lines.Number(), fmt.Errorf(format, arguments...))
}

// hasKeyword reports whether the first word of line is keyword.
func hasKeyword(line []byte, keyword string) bool {
	rest, found := bytes.CutPrefix(line, []byte(keyword))
	return found && (len(rest) == 0 || isBlank(rest[0]))
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
