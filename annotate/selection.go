package annotate

import (
	"iter"

	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/bed"
)

// A Selection names parts of a genome. A scan gives exactly those rows of a whole scan
// that overlap them, and fails if a name is not in the genome. From a Source with the
// method [fasta.Reader.Lookup] it reads, where there is an index, only as far around
// them as can matter; otherwise it reads the whole file.
type Selection locus.Selection

// ErrRange is wrapped by the error for a range that cannot be parsed, is empty or starts before 1.
var ErrRange = locus.ErrRange

// Select parses regions written as for samtools: NAME, NAME:FROM or NAME:FROM-TO,
// 1-based and inclusive, with numbers such as 1500, 1,500, 1.5k or 15e2. A name may
// contain colons; where the genome makes that ambiguous, write it as {NAME}.
func Select(specs ...string) *Selection { return SelectIntervals(nil, specs...) }

// SelectIntervals is [Select] with intervals too, such as the rows of a BED file. An
// empty interval selects the base after it.
func SelectIntervals(intervals []bed.Interval, specs ...string) *Selection {
	return (*Selection)(locus.Select(specs, intervals))
}

// Ranges yields the selected ranges that overlap interval as they were given, but sorted.
// One without an end ends at [math.MaxInt64].
func (s *Selection) Ranges(interval bed.Interval) iter.Seq[bed.Interval] {
	return (*locus.Selection)(s).OriginalRanges(interval)
}

// Overlaps reports whether any position of interval is selected. A nil Selection selects everything.
func (s *Selection) Overlaps(interval bed.Interval) bool {
	return (*locus.Selection)(s).Overlaps(interval)
}

// WholeSequences returns the selection of all of each sequence that s names.
func (s *Selection) WholeSequences() *Selection {
	return (*Selection)((*locus.Selection)(s).WholeSequences())
}
