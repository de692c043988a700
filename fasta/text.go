package fasta

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
)

// scratchSize is the number of bases that pass through a parser's scratch space at a time.
const scratchSize = 16 << 10

// A textParser reads FASTA. It filters the input of biogo's reader: lines of bases are encoded
// in bulk, comments and Unicode spaces are dropped, errors get their line number, and headers
// and sequence lines that hold blanks are passed on.
type textParser struct {
	lookahead
	path    string // of the file; empty for a stream
	table   *bases.Table
	biogo   *biogoParser
	scratch []byte // receives the indices of skipped records

	line        int64  // of the next byte, from 1
	headerLine  int64  // of the current record; 0 before the first
	headerBases []byte // the end of that line, if it looks like the record's bases and none has followed
	lacksHeader bool   // the file began with bases
	isMidLine   bool   // the line so far holds a letter
	isAfterCR   bool   // the last byte was CR
	hasBases    bool   // some record so far is not empty
}

// errMissingHeader ends the search for the first header at a line of bases.
var errMissingHeader = errors.New(
	"bases before the first header; was a header lost? Start the file with a line such as '>chr1'")

func newTextParser(reader *bufio.Reader, path string) *textParser {
	return &textParser{reader: reader, path: path, biogo: newBiogoParser(), scratch: make([]byte, scratchSize), line: 1}
}

func (p *textParser) setCase(lowerCase bases.Case) { p.table = bases.For(lowerCase) }

func (p *textParser) readHeader(h *header) (err error) {
	for err == nil && !p.isAtHeader() {
		_, err = p.Read(p.scratch)
	}
	switch {
	case err != nil && errors.Is(err, errMissingHeader):
		p.headerLine, p.lacksHeader = p.line, true
		*h = header{name: deriveRecordName(p.path), location: fileLocation{"line", p.line}}
		return nil
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case p.headerBases != nil:
		return wrapLineError(p.headerLine, errBasesInHeader)
	case !p.isAtHeader():
		return p.endFile()
	case p.lacksHeader:
		return wrapLineError(p.headerLine, errMissingHeader)
	}
	p.headerLine = p.line
	name, description, err := p.readHeaderLine()
	h.name, h.location = name, fileLocation{"line", p.headerLine}
	h.subsequence = ParseSubsequence(name, description)
	return err
}

// deriveRecordName names the single record of a file that has no header.
func deriveRecordName(path string) string {
	if path == "" {
		return "stdin"
	}
	extensions := regexp.MustCompile(`(?i)(.)(\.[a-z]\w*?)?(\.(gz|bgz|zst|xz|bz2))*$`)
	return strings.Join(strings.Fields(extensions.ReplaceAllString(filepath.Base(path), "$1")), "_")
}

func (p *textParser) isAtHeader() bool {
	return !p.isMidLine && len(p.unread) > 0 && p.unread[0] == '>'
}

// endFile returns io.EOF if the file, now read to its end, held any sequence.
func (p *textParser) endFile() error {
	switch {
	case p.headerLine == 0:
		return errors.New("no sequence: the file is empty; did the step that made it fail?")
	case !p.hasBases:
		return errors.New("no sequence: the file holds only headers; bases go on the lines below a header")
	}
	return io.EOF
}

func (p *textParser) Read(dst []byte) (n int, err error) {
	for n < len(dst) && err == nil && !p.isAtHeader() {
		var written int
		written, err = p.consumeToken(dst[n:])
		n += written
	}
	if n > 0 {
		p.hasBases, p.headerBases = true, nil
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return n, wrapLineError(p.line, err)
	case n == 0 && len(dst) > 0:
		return 0, io.EOF
	}
	return n, nil
}

func wrapLineError(line int64, err error) error { return fmt.Errorf("line %d: %w", line, err) }

// consumeToken consumes some unread bytes of one kind, encodes the letters among them into dst,
// and returns their number. Before the first header no letter is allowed.
func (p *textParser) consumeToken(dst []byte) (int, error) {
	if len(p.unread) == 0 {
		return 0, p.fill(1)
	}
	b, isInRecord := p.unread[0], p.headerLine > 0
	switch {
	case isInRecord && (isLineEnd(b) || p.table.IsLetter(b)):
		return p.encodeLines(dst, p.unread), nil
	case isLineEnd(b):
		return p.encodeLines(dst, p.unread[:1]), nil
	}
	p.isAfterCR = false
	switch {
	case !isBlank(b):
		return 0, p.consumeIgnorable()
	case isInRecord && len(p.unread) > 1 && p.table.IsLetter(p.unread[1]):
		return p.encodeWithBlanks(dst)
	}
	p.unread = p.unread[1:]
	return 0, nil
}

// encodeLines is the fast path: it encodes the letters and line ends at the start of
// src, which is a prefix of p.unread, without biogo.
func (p *textParser) encodeLines(dst, src []byte) int {
	written, read, lineCount := p.table.Lines(dst, src, p.isAfterCR)
	p.unread = p.unread[read:]
	p.line += int64(lineCount)
	p.isMidLine, p.isAfterCR = !isLineEnd(src[read-1]), src[read-1] == '\r'
	return written
}

// encodeWithBlanks passes the next blanks and letters of the line to biogo.
func (p *textParser) encodeWithBlanks(dst []byte) (int, error) {
	end, limit := 0, min(len(p.unread), len(dst))
	for end < limit && (p.table.IsLetter(p.unread[end]) || isBlank(p.unread[end])) {
		end++
	}
	n, err := p.biogo.encodeLine(dst, p.unread[:end], p.table)
	p.unread = p.unread[end:]
	p.isMidLine = p.isMidLine || n > 0
	return n, err
}

// consumeIgnorable consumes a comment or a Unicode space. Anything else is an error.
func (p *textParser) consumeIgnorable() error {
	if p.unread[0] == ';' && !p.isMidLine {
		_, err := p.readRestOfLine()
		return err
	}
	if err := p.fill(utf8.UTFMax); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if size, isSpace := decodeUnicodeSpace(p.unread); isSpace {
		p.unread = p.unread[size:]
		return nil
	}
	// A decompression error takes precedence, since it is the cause of the invalid byte.
	if err := p.fill(sampleSize); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch sample := p.unread[:min(len(p.unread), sampleSize)]; {
	case p.headerLine > 0:
		return diagnoseSequence(sample)
	case isSequenceLine(sample[:findLineEnd(sample)]):
		return errMissingHeader
	default:
		return diagnoseFileStart(sample, p.path)
	}
}

// isSequenceLine reports whether a line is DNA, and not a title such as "Human".
func isSequenceLine(line []byte) bool {
	line = bytes.Join(bytes.Fields(line), nil)
	return len(line) > 0 && 10*countCommonLetters(line) >= 9*len(line)
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\v' || b == '\f' }
