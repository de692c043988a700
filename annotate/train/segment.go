package train

import (
	"cmp"
	"slices"

	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A segment is a range of bases of one class. A list of segments is sorted and disjoint, and the bases between its
// segments are background.
type segment struct {
	ranges.Range
	class class
}

func newSegment(start, end int64, c class) segment {
	return segment{ranges.Range{Start: start, End: end}, c}
}

// mergeSegments returns the non-empty segments in order, with those of one class joined where they overlap or abut.
func mergeSegments(segments []segment) []segment {
	byClass := map[class][]ranges.Range{}
	for _, s := range segments {
		if s.Len() > 0 {
			byClass[s.class] = append(byClass[s.class], s.Range)
		}
	}
	var merged []segment
	for c, list := range byClass {
		for _, r := range ranges.Merge(list, 0) {
			merged = append(merged, segment{r, c})
		}
	}
	slices.SortFunc(merged, func(a, b segment) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.class, b.class))
	})
	return merged
}

// findOverlapping returns the subslice of segments that overlap r.
func findOverlapping(segments []segment, r ranges.Range) []segment {
	compareEnd := func(s segment, position int64) int { return cmp.Compare(s.End, position) }
	first, _ := slices.BinarySearchFunc(segments, r.Start+1, compareEnd)
	end := first
	for end < len(segments) && segments[end].Start < r.End {
		end++
	}
	return segments[first:end]
}

// clipSegments returns a copy of the parts of segments inside r, with coordinates relative to r.Start.
func clipSegments(segments []segment, r ranges.Range) []segment {
	clipped := slices.Clone(findOverlapping(segments, r))
	for i, s := range clipped {
		clipped[i].Start = max(s.Start, r.Start) - r.Start
		clipped[i].End = min(s.End, r.End) - r.Start
	}
	return clipped
}

// countOverlap returns the number of bases of r that lie in segments of class c.
func countOverlap(r ranges.Range, segments []segment, c class) (baseCount int64) {
	for _, s := range findOverlapping(segments, r) {
		if s.class == c {
			baseCount += min(r.End, s.End) - max(r.Start, s.Start)
		}
	}
	return baseCount
}

// selectIslands returns a copy of the segments that are islands.
func selectIslands(segments []segment) []segment {
	return slices.DeleteFunc(slices.Clone(segments), func(s segment) bool { return s.class != island })
}

// overlaySegments returns the segments of top, together with the parts of bottom that top does not cover.
func overlaySegments(bottom, top []segment) []segment {
	all := slices.Clone(top)
	for _, remainder := range bottom {
		for _, s := range findOverlapping(top, remainder.Range) {
			all = append(all, newSegment(remainder.Start, s.Start, remainder.class))
			remainder.Start = s.End
		}
		all = append(all, remainder)
	}
	return mergeSegments(all)
}

// deleteBackground removes, in place, the background segments, which a list of segments leaves implicit.
func deleteBackground(segments []segment) []segment {
	return slices.DeleteFunc(segments, func(s segment) bool { return s.class == background })
}
