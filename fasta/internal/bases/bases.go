// Package bases turns the letters of DNA into observation indices, one at a
// time or in bulk.
package bases

import (
	"sync"

	"github.com/biogo/biogo/alphabet"

	"github.com/cpgscan/cpgscan/internal/unknown"
)

// The indices of the four bases are those of biogo's alphabet.DNA.
const (
	A = iota
	C
	G
	T

	// Unknown stands for a letter that holds a position but names no single base.
	Unknown = unknown.Index
)

// nonLetter marks the table's entries for bytes that are not letters.
const nonLetter = 0x100

// A Table maps letters to indices. It is immutable.
type Table struct {
	index  [256]uint16 // an index, or nonLetter
	vector vectorTable
}

// A Case specifies how lower-case bases are read: as the index of the upper-case
// base, with these bits set.
type Case byte

// The ways to read lower case.
const (
	Ignored Case = 0
	Marked  Case = 4
	Masked  Case = Unknown
)

// CaseFor returns Masked or Ignored.
func CaseFor(mask bool) Case {
	if mask {
		return Masked
	}
	return Ignored
}

var tables = map[Case]func() *Table{
	Ignored: newLazyTable(Ignored),
	Marked:  newLazyTable(Marked),
	Masked:  newLazyTable(Masked),
}

// For returns the table that reads lower case in the given way.
func For(lowerCase Case) *Table { return tables[lowerCase]() }

func newLazyTable(lowerCase Case) func() *Table {
	return sync.OnceValue(func() *Table { return newTable(lowerCase) })
}

func newTable(lowerCase Case) *Table {
	t := new(Table)
	for b := range t.index {
		l := alphabet.Letter(b)
		base := max(alphabet.DNA.IndexOf(l), alphabet.RNA.IndexOf(l))
		switch {
		case base >= 0 && l < 'a':
			t.index[b] = uint16(base)
		case base >= 0:
			t.index[b] = uint16(base) | uint16(lowerCase)
		case alphabet.DNAredundant.IsValid(l), l == 'X', l == 'x', l == '.', l == '*':
			t.index[b] = Unknown
		default:
			t.index[b] = nonLetter
		}
	}
	t.vector.fill(&t.index, lowerCase)
	return t
}

// IsLetter reports whether b stands for a base, known or not.
func (t *Table) IsLetter(b byte) bool { return t.index[b] != nonLetter }

// Lines encodes the letters at the start of src into dst and drops the line
// ends between them. It stops at any other byte, at the end of src or when dst
// is full, and may use all of dst as scratch space.
//
// It returns the indices written, the bytes read and the line ends among them.
// A line ends with LF, CRLF or CR; afterCR means that the byte before src was CR.
func (t *Table) Lines(dst, src []byte, afterCR bool) (written, read, lines int) {
	written, read, lines = t.vector.lines(dst, src, afterCR)
	if read > 0 {
		afterCR = src[read-1] == '\r'
	}
	w, r, l := t.portableLines(dst[written:], src[read:], afterCR)
	return written + w, read + r, lines + l
}

func (t *Table) portableLines(dst, src []byte, afterCR bool) (written, read, lines int) {
	for read < len(src) && written < len(dst) {
		switch src[read] {
		case '\n':
			if !afterCR {
				lines++
			}
			read++
			afterCR = false
		case '\r':
			lines++
			read++
			afterCR = true
		default:
			n := t.portableLetters(dst[written:], src[read:])
			if n == 0 {
				return written, read, lines
			}
			written += n
			read += n
			afterCR = false
		}
	}
	return written, read, lines
}

func (t *Table) portableLetters(dst, src []byte) int {
	n := min(len(dst), len(src))
	dst, src = dst[:n], src[:n]
	i := 0
	for ; i+4 <= n; i += 4 {
		d, s := dst[i:i+4:i+4], src[i:i+4:i+4]
		w, x, y, z := t.index[s[0]], t.index[s[1]], t.index[s[2]], t.index[s[3]]
		if (w|x|y|z)&nonLetter != 0 {
			break
		}
		d[0], d[1], d[2], d[3] = byte(w), byte(x), byte(y), byte(z)
	}
	for ; i < n && t.index[src[i]] != nonLetter; i++ {
		dst[i] = byte(t.index[src[i]])
	}
	return i
}

// Letters encodes the letters at the start of src, as many as fit in dst, and
// returns their number. It may use all of dst as scratch space.
func (t *Table) Letters(dst, src []byte) int {
	written, read, _ := t.Lines(dst, src, false)
	if written != read {
		return t.portableLetters(dst, src)
	}
	return written
}
