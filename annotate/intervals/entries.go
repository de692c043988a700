package intervals

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A listSequence holds the rows of one sequence.
type listSequence struct {
	entries    []entry // sorted by compareEntries
	isDone     []bool  // by entry: a record has contained it
	isInGenome bool
}

// An entry is a row of a [List].
type entry struct {
	ranges.Range
	line int
}

// groupLength is the number of consecutive start positions whose entries form a group.
const groupLength = 1 << 26

// compareEntries orders entries by group and then by end, as Mo's algorithm does. Consecutive
// entries then have nearby starts and nearby ends even if they are long and nested, so they hit
// the caches of the methylation samples.
func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.Start/groupLength, b.Start/groupLength), cmp.Compare(a.End, b.End))
}

// findContained yields, in ascending order, the indices of the entries that lie wholly in extent.
func (s *listSequence) findContained(extent bed.Interval) iter.Seq[int] {
	return func(yield func(int) bool) {
		for group := extent.Start / groupLength; group <= extent.End/groupLength; group++ {
			start := group * groupLength
			first, _ := slices.BinarySearchFunc(s.entries, entry{Start: start, End: extent.Start}, compareEntries)
			end, _ := slices.BinarySearchFunc(s.entries, entry{Start: start, End: extent.End + 1}, compareEntries)
			for i := first; i < end; i++ {
				if s.entries[i].Start >= extent.Start && !yield(i) {
					return
				}
			}
		}
	}
}
