package fasta

import "github.com/cpgscan/cpgscan/fasta/internal/bases"

// A replay delivers again what a preview has read, and releases its memory as it does.
// Its last record continues in the files.
type replay struct {
	segments []segment
	marks    []bases.Marks // the lower-case bases that have yet to be masked in the segments
}

// A segment is a run of unknown bases and the bases after it. Either may be empty.
type segment struct {
	header       *header // of the record that starts here, if one does
	unknownCount int64
	bases        []byte
}

func (r *replay) isEmpty() bool { return len(r.segments) == 0 }

// readHeader advances to the next record, and reports whether the replay has one.
func (r *replay) readHeader(h *header) bool {
	for _, marks := range r.marks {
		marks.Mask()
	}
	r.marks = nil
	for ; len(r.segments) > 0; r.dropSegment() {
		if s := &r.segments[0]; s.header != nil {
			*h, s.header = *s.header, nil
			return true
		}
	}
	return false
}

// readBases fills p from the current record. If p is not full and the record has not
// ended, the replay is empty.
func (r *replay) readBases(p []byte) (n int, hasEnded bool) {
	for ; len(r.segments) > 0; r.dropSegment() {
		s := &r.segments[0]
		if s.header != nil {
			return n, true
		}
		unknownCount := min(s.unknownCount, int64(len(p)-n))
		bases.SetBits(p[n:][:unknownCount], Unknown)
		s.unknownCount -= unknownCount
		n += int(unknownCount)

		knownCount := copy(p[n:], s.bases)
		s.bases = s.bases[knownCount:]
		n += knownCount
		if n == len(p) {
			break
		}
	}
	return n, false
}

func (r *replay) dropSegment() {
	r.segments[0] = segment{}
	r.segments = r.segments[1:]
	if len(r.segments) == 0 {
		r.segments = nil
	}
}
