package count

import (
	"bytes"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/ranges"
	"github.com/cpgscan/cpgscan/internal/unknown"
)

// A Tally summarizes consecutive bases, so that they need not be stored. The zero value
// is the tally of no bases.
type Tally struct {
	bed.Composition
	// The number of unknown bases: in all, before the first known base, and after the last.
	Unknown, LeadingUnknown, TrailingUnknown int64
	first, last                              byte
}

// Set makes t the tally of one or more bases.
func (t *Tally) Set(bases []byte) {
	*t = Tally{Bases: int64(len(bases)), first: bases[0], last: bases[len(bases)-1]}
	prefix, unknownCount := countSIMD(&t.Composition, bases)
	countPortable(&t.Composition, prefix)
	t.Unknown = unknownCount + UnknownBases(prefix)
	if t.Unknown > 0 {
		t.LeadingUnknown = int64(unknown.CountLeading(bases))
		for i := len(bases) - 1; i >= 0 && bases[i] == fasta.Unknown; i-- {
			t.TrailingUnknown++
		}
	}
}

// UnknownBases returns the number of unknown bases.
func UnknownBases(bases []byte) int64 { return int64(bytes.Count(bases, []byte{fasta.Unknown})) }

// Known returns the number of known bases.
func (t *Tally) Known() int64 { return t.Bases - t.Unknown }

// Trim returns the extent and the composition with which the bases of t, which begin at start, are
// reported. With knownOnly, the extent begins and ends on a known base, and no unknown base is counted.
func (t *Tally) Trim(start int64, knownOnly bool) (ranges.Range, bed.Composition) {
	extent, composition := ranges.Range{Start: start, End: start + t.Bases}, t.Composition
	if knownOnly {
		extent.Start += t.LeadingUnknown
		extent.End -= t.TrailingUnknown
		composition.Bases = t.Known()
	}
	return extent, composition
}

// Extend adds the bases that follow those of t.
func (t *Tally) Extend(next *Tally) {
	if t.Bases == 0 {
		t.first = next.first
	} else if t.SplitsCpG(next) {
		t.CpG++
	}
	if t.Known() == 0 {
		t.LeadingUnknown += next.LeadingUnknown
	}
	if next.Known() > 0 {
		t.TrailingUnknown = 0
	}
	t.TrailingUnknown += next.TrailingUnknown
	t.Unknown += next.Unknown
	t.Add(next.Composition)
	t.last = next.last
}

// SplitsCpG reports whether a CpG lies across the end of t and the start of next.
func (t *Tally) SplitsCpG(next *Tally) bool { return t.last == fasta.C && next.first == fasta.G }
