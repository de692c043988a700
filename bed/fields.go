package bed

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/cpgscan/cpgscan/internal/decompress"
)

// splitFields appends the fields of line, without the padding and double quotes around them.
// Where tabs separate the fields, they may hold spaces, as UCSC's name "CpG: 111" does.
// Empty fields are dropped until there are three, since tabs may serve as alignment.
func splitFields(fields [][]byte, line []byte) [][]byte {
	cutField := cutAtSpace
	if bytes.Count(bytes.TrimSpace(line), []byte("\t")) >= 2 {
		cutField = cutAtTab
	}
	for more := true; more; {
		var field []byte
		field, line, more = cutField(line)
		if !isBare(field) {
			field = unquote(trimPadding(field))
		}
		if len(field) > 0 || len(fields) >= 3 {
			fields = append(fields, field)
		}
	}
	return fields
}

// isBare reports whether the first and last bytes of field show that it has no padding or quotes.
func isBare(field []byte) bool {
	isOrdinary := func(c byte) bool { return '"' < c && c < utf8.RuneSelf }
	return len(field) > 0 && isOrdinary(field[0]) && isOrdinary(field[len(field)-1])
}

func cutAtTab(line []byte) (field, rest []byte, more bool) {
	for i, c := range line { // Fields are too short to gain from bytes.IndexByte.
		if c == '\t' {
			return line[:i], line[i+1:], true
		}
	}
	return line, nil, false
}

// cutAtSpace cuts the first word off line. A word that starts with a double quote
// includes the spaces before the closing quote, as in the default format of R's write.table.
func cutAtSpace(line []byte) (field, rest []byte, more bool) {
	line = bytes.TrimSpace(line)
	quotedLength := 0
	if len(line) > 0 && line[0] == '"' {
		quotedLength = 1 + bytes.IndexByte(line[1:], '"')
	}
	if space := bytes.IndexFunc(line[quotedLength:], unicode.IsSpace); space >= 0 {
		return line[:quotedLength+space], line[quotedLength+space:], true
	}
	return line, nil, false
}

// trimPadding removes the white space around field, and the byte-order marks before it. A program
// that takes the mark of a file for text saves it inside the quotes of the first field.
func trimPadding(field []byte) []byte {
	for found := true; found; {
		field, found = bytes.CutPrefix(bytes.TrimSpace(field), []byte(decompress.ByteOrderMark))
	}
	return field
}

// unquote removes the double quotes around field, unless it holds further ones.
func unquote(field []byte) []byte {
	if len(field) >= 2 && field[0] == '"' && bytes.IndexByte(field[1:], '"') == len(field)-2 {
		return trimPadding(field[1 : len(field)-1])
	}
	return field
}

// fieldAt returns fields[index], or nil if index is past the end.
func fieldAt(fields [][]byte, index int) []byte {
	if index < len(fields) {
		return fields[index]
	}
	return nil
}

// trimEmptyFields returns fields without the empty ones at the end.
func trimEmptyFields(fields [][]byte) [][]byte {
	for len(fields) > 0 && len(fields[len(fields)-1]) == 0 {
		fields = fields[:len(fields)-1]
	}
	return fields
}

func joinFields(fields [][]byte) []byte { return bytes.Join(fields, []byte("\t")) }
