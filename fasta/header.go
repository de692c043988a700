package fasta

import (
	"bytes"
	"errors"
	"slices"
	"unicode"
	"unicode/utf8"
)

// minHeaderBases is the minimum number of bases at the end of a header that may be
// the record's own. Barcodes and primers are shorter.
const minHeaderBases = 50

var errBasesInHeader = errors.New("the record's bases are on the header line; put a line break after its name")

// placeholders replace the bases of an empty record in BioMart's files.
var placeholders = [][]byte{[]byte("Sequence unavailable"), []byte("No UTR is annotated for this transcript")}

// readHeaderLine consumes a header line and returns its two parts.
func (p *textParser) readHeaderLine() (name, description string, err error) {
	line, err := p.readRestOfLine()
	if err != nil {
		return "", "", wrapLineError(p.line, err)
	}
	p.isAfterCR = false
	if name, description, err = p.splitHeader(line); err != nil {
		return "", "", wrapLineError(p.line, err)
	}
	p.headerBases = p.findTrailingBases(line)
	// The second letter of a placeholder is not a base, so most records need no further check.
	next := p.unread
	if p.headerBases == nil && len(next) > 3 && p.table.IsLetter(next[2]) && p.table.IsLetter(next[3]) {
		return name, description, nil
	}
	return name, description, p.checkFirstLine()
}

// splitHeader returns the name and the description in a header line, whose spaces it normalizes in place.
func (p *textParser) splitHeader(line []byte) (name, description string, err error) {
	// A single ASCII word needs no parsing, which would take 40% of the time to read a 300-base scaffold.
	if !slices.ContainsFunc(line, func(b byte) bool { return b <= ' ' || b >= utf8.RuneSelf }) {
		return string(line[1:]), "", nil
	}
	replaceUnicodeSpaces(line)
	// biogo would take blanks after '>' for the end of an empty name.
	for len(line) > 1 && isBlank(line[1]) {
		line = line[1:]
		line[0] = '>'
	}
	return p.biogo.parseHeader(line)
}

// checkFirstLine consumes a placeholder, and checks the first line of bases against the header.
// It ignores read errors, which the lookahead repeats.
func (p *textParser) checkFirstLine() error {
	for p.fill(1) == nil && isLineEnd(p.unread[0]) {
		p.encodeLines(p.scratch, p.unread[:1])
	}
	for _, placeholder := range placeholders {
		_ = p.fill(len(placeholder))
		p.unread = bytes.TrimPrefix(p.unread, placeholder)
	}
	// A lost line end leaves the header with a line of bases as wide as the next.
	if width := len(p.headerBases); width > 0 && width < sampleSize {
		_ = p.fill(width + 1)
		if next := p.unread[:findLineEnd(p.unread)]; len(next) == width && !bytes.EqualFold(next, p.headerBases) {
			return wrapLineError(p.headerLine, errBasesInHeader)
		}
	}
	return nil
}

// findTrailingBases returns a copy of the last word of a header that ends in at least
// minHeaderBases bases, or nil.
func (p *textParser) findTrailingBases(line []byte) []byte {
	start := len(line)
	for start > 0 && (p.table.IsLetter(line[start-1]) || isBlank(line[start-1])) {
		start--
	}
	if len(line)-start < minHeaderBases || countCommonLetters(line[start:]) < minHeaderBases {
		return nil
	}
	return bytes.Clone(line[max(start, bytes.LastIndexAny(line, " \t")+1):])
}

// countCommonLetters counts A, C, G, T, U and N. The other IUPAC codes are rare in DNA,
// but common in words.
func countCommonLetters(text []byte) (count int) {
	for _, b := range text {
		if bytes.IndexByte([]byte("ACGTUNacgtun"), b) >= 0 {
			count++
		}
	}
	return count
}

// replaceUnicodeSpaces overwrites each Unicode space in line with ASCII spaces.
func replaceUnicodeSpaces(line []byte) {
	for i := 0; i < len(line); i++ {
		if line[i] < utf8.RuneSelf {
			continue
		}
		size, isSpace := decodeUnicodeSpace(line[i:])
		if isSpace {
			copy(line[i:i+size], "    ")
		}
		i += size - 1
	}
}

// decodeUnicodeSpace returns the size of the first character of text, and whether it is
// one of the spaces or zero-width characters that web pages and word processors insert.
func decodeUnicodeSpace(text []byte) (size int, isSpace bool) {
	const latin1NoBreakSpace = 0xA0
	r, size := utf8.DecodeRune(text)
	return size, unicode.Is(unicode.Zs, r) || r == '\u200b' || r == '\ufeff' || text[0] == latin1NoBreakSpace
}
