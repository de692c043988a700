// Package gap finds the runs of unknown bases that interrupt decoding.
package gap

import (
	"bytes"
	"cmp"
	"iter"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/unknown"
)

// DefaultMinLength is the minimum length of a gap under a rule, or under a model that declares none.
const DefaultMinLength = 10

// GetMinLength returns the minimum length of a gap under a model's calling criteria.
func GetMinLength(calling hmm.Calling) int { return cmp.Or(calling.MinGap, DefaultMinLength) }

// PlaceholderLength is the number of Ns that stand for a gap of unknown size in an INSDC assembly.
// Such a run is a gap under any minimum length, since the bases beside it may be far apart.
const PlaceholderLength = 100

// UngappedIntervals yields the start and end of each interval of bases between gaps, which are the
// runs of at least minLength unknown bases, and those of exactly [PlaceholderLength].
func UngappedIntervals(bases []byte, minLength int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(bases); {
			gapStart, gapEnd := findGap(bases, start, minLength)
			if start < gapStart && !yield(start, gapStart) {
				return
			}
			start = gapEnd
		}
	}
}

// Contains reports whether bases hold a gap, as in [UngappedIntervals].
func Contains(bases []byte, minLength int) bool {
	start, end := findGap(bases, 0, minLength)
	return start < end
}

// findGap returns the first gap in bases[from:], or an empty one at the end of bases.
func findGap(bases []byte, from, minLength int) (start, end int) {
	for end = from; ; {
		i := bytes.IndexByte(bases[end:], fasta.Unknown)
		if i < 0 {
			return len(bases), len(bases)
		}
		start = end + i
		end = start + unknown.CountLeading(bases[start:])
		if end-start >= minLength || end-start == PlaceholderLength {
			return start, end
		}
	}
}
