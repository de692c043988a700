package genbank

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// ErrNoSequence is wrapped by the error of [Reader.Read] for a record that omits its sequence, such as
// one that only lists its components in a CONTIG line.
var ErrNoSequence = errors.New("no sequence")

// Read fills p with the next letters of the current record's sequence, without position numbers and
// white space. It does not check that they are bases. After the last letter it returns io.EOF.
func (r *Reader) Read(p []byte) (n int, err error) {
	for r.err == nil {
		copied := copy(p[n:], r.pending)
		r.pending = r.pending[copied:]
		n += copied
		switch {
		case n == len(p):
			return n, nil
		case r.section != endOfRecord:
			r.err = r.readSequenceLine()
		case r.letterCount < r.record.Length:
			r.err = fmt.Errorf("line %d: record %s has %w; download it from NCBI as 'GenBank (full)', "+
				"which is rettype=gbwithparts in efetch, or as FASTA", r.record.Line, r.record.Name, ErrNoSequence)
		default:
			return n, io.EOF
		}
	}
	return n, r.err
}

// readSequenceLine reads a line of any section. If it holds letters, they become r.pending.
func (r *Reader) readSequenceLine() error {
	if err := r.readLine(); err != nil {
		return err
	}
	if r.section == sequenceSection && (isBlank(r.line[0]) || isDigit(r.line[0])) {
		r.letters = appendLetters(r.letters[:0], r.line)
		r.pending = r.letters
		r.letterCount += int64(len(r.letters))
		return nil
	}
	if err := r.updateSection(); err != nil {
		return err
	}
	if r.section == endOfRecord && r.letterCount > 0 && r.letterCount != r.record.Length {
		return r.errorf("record %s has %d bases, but its LOCUS line states %d; was the file edited or damaged?",
			r.record.Name, r.letterCount, r.record.Length)
	}
	return nil
}

// appendLetters appends a sequence line to letters, without its position number and white space.
func appendLetters(letters, line []byte) []byte {
	start := 0
	for start < len(line) && isBlank(line[start]) {
		start++
	}
	for start < len(line) && isDigit(line[start]) {
		start++
	}
	line = line[start:]
	// This loop takes the standard groups of a space and ten letters, as two overlapping words.
	const letterBits = 0x4040404040404040 // Bit 6 is set in every letter, and in no blank.
	le, count := binary.LittleEndian, len(letters)
	letters = slices.Grow(letters, len(line))[:count+len(line)]
	for ; len(line) >= 11 && line[0] == ' '; line = line[11:] {
		first, last := le.Uint64(line[1:]), le.Uint64(line[3:])
		if first&last&letterBits != letterBits {
			break
		}
		group := letters[count : count+10]
		le.PutUint64(group, first)
		le.PutUint64(group[2:], last)
		count += 10
	}
	letters = letters[:count]
	for _, b := range line {
		if !isBlank(b) {
			letters = append(letters, b)
		}
	}
	return letters
}
