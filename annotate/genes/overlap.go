package genes

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/cpgscan/cpgscan/internal/ranges"
)

// none is the index of an item that does not exist.
const none = -1

// extendRange extends r over other. An empty range has no position.
func extendRange(r *ranges.Range, other ranges.Range) {
	switch {
	case r.Len() == 0:
		*r = other
	case other.Len() > 0:
		r.Start, r.End = min(r.Start, other.Start), max(r.End, other.End)
	}
}

// getOverlap returns the number of bases that a and b share or, if they are disjoint, the
// negated number of bases between them.
func getOverlap(a, b ranges.Range) int64 { return min(a.End, b.End) - max(a.Start, b.Start) }

func containsRange(outer, inner ranges.Range) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// formatRange returns the ID of a gene that has none: its 1-based, inclusive coordinates.
func formatRange(r ranges.Range) []byte { return fmt.Appendf(nil, "%d-%d", r.Start+1, r.End) }

// An overlapIndex finds the entries that overlap a range, in logarithmic time plus time
// proportional to the number of results and to the depth at which entries nest.
type overlapIndex []indexEntry

type indexEntry struct {
	ranges.Range
	item int32 // the caller's identifier
	// previousLonger is the index of the last earlier entry with a greater End, or none.
	previousLonger int32
}

// newOverlapIndex sorts entries by start, in place, and indexes them.
func newOverlapIndex(entries []indexEntry) overlapIndex {
	slices.SortFunc(entries, func(a, b indexEntry) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.item, b.item))
	})
	for i := range entries {
		previous := int32(i - 1)
		for previous != none && entries[previous].End <= entries[i].End {
			previous = entries[previous].previousLonger
		}
		entries[i].previousLonger = previous
	}
	return entries
}

// countBefore returns the number of entries that start before position.
func (x overlapIndex) countBefore(position int64) int {
	return sort.Search(len(x), func(i int) bool { return x[i].Start >= position })
}

// findOverlaps iterates over the entries that overlap query, in descending order of start.
func (x overlapIndex) findOverlaps(query ranges.Range) iter.Seq[indexEntry] {
	return func(yield func(indexEntry) bool) {
		for i := x.countBefore(query.End) - 1; i != none; {
			switch {
			case x[i].End <= query.Start:
				i = int(x[i].previousLonger)
			case yield(x[i]):
				i--
			default:
				return
			}
		}
	}
}
