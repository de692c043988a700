package species

import (
	"bytes"
	"errors"
	"io"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/unknown"
)

const (
	// spanLength is the number of known bases that are tested together. The local variation of a mammal's DNA
	// exceeds the difference between human and mouse on any much shorter scale.
	spanLength = 2 << 20
	readLength = 32 << 10
)

// A spanReader splits the known bases of a sequence into spans. It drops unknown bases and joins their
// neighbors, which adds only ProfileOrder spurious k-mers for each gap.
type spanReader struct {
	source io.Reader // nil after io.EOF
	buffer []byte    // the last span, followed by the known bases that were read beyond it
}

// reset makes the next span start at the next base of source.
func (r *spanReader) reset(source io.Reader) {
	if r.buffer == nil {
		r.buffer = make([]byte, 0, spanLength+readLength)
	}
	r.source, r.buffer = source, r.buffer[:0]
}

// readSpan returns the next spanLength known bases, or fewer at the end of the sequence. They are valid until
// the next call.
func (r *spanReader) readSpan() ([]byte, error) {
	r.buffer = append(r.buffer[:0], r.buffer[min(len(r.buffer), spanLength):]...)
	for r.source != nil && len(r.buffer) < spanLength {
		chunk := r.buffer[len(r.buffer):][:readLength]
		n, err := r.source.Read(chunk)
		r.buffer = r.buffer[:len(r.buffer)+removeUnknownBases(chunk[:n])]
		if errors.Is(err, io.EOF) {
			r.source = nil
		} else if err != nil {
			return nil, err
		}
	}
	return r.buffer[:min(len(r.buffer), spanLength)], nil
}

// removeUnknownBases moves the known bases to the start of bases, and returns their number.
func removeUnknownBases(bases []byte) (knownCount int) {
	knownCount = bytes.IndexByte(bases, fasta.Unknown)
	if knownCount < 0 {
		return len(bases)
	}
	for rest := bases[knownCount:]; len(rest) > 0; {
		var known []byte
		known, rest, _ = bytes.Cut(rest[unknown.CountLeading(rest):], []byte{fasta.Unknown})
		knownCount += copy(bases[knownCount:], known)
	}
	return knownCount
}
