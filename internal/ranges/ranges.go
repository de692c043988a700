// Package ranges provides half-open ranges of coordinates on one sequence.
package ranges

import (
	"cmp"
	"slices"
)

// A Range holds the coordinates from Start up to, but not including, End.
type Range struct{ Start, End int64 }

// Len returns the number of coordinates in r.
func (r Range) Len() int64 { return r.End - r.Start }

// Contains reports whether position lies in r.
func (r Range) Contains(position int64) bool { return r.Start <= position && position < r.End }

// Merge sorts list in place, and joins the ranges that overlap or are at most
// maxDistance apart. The result shares the memory of list.
func Merge(list []Range, maxDistance int64) []Range {
	slices.SortFunc(list, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	merged := list[:0]
	for _, r := range list {
		if last := len(merged) - 1; last >= 0 && r.Start-maxDistance <= merged[last].End {
			merged[last].End = max(merged[last].End, r.End)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}
