package locus

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"sort"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/position"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// ErrRange is wrapped by the error for a range that cannot be parsed, is empty or starts before 1.
var ErrRange = errors.New("a range is FROM-TO, counted from 1, with FROM not after TO")

// A Selection names parts of a genome. A nil Selection selects everything.
type Selection struct {
	specs           []string
	interpretations map[string][]interpretation // by sequence name, sorted
	merged          map[string][]ranges.Range   // their ranges, sorted and disjoint
	invalidRanges   map[string][]int            // by sequence name: the specs in which an invalid range follows it
}

// An interpretation is one way to parse a spec, which is ambiguous if a name contains a colon.
type interpretation struct {
	ranges.Range
	spec   int   // index in Selection.specs
	maxEnd int64 // the highest End of this and the preceding interpretations
}

// Select returns a Selection of region specs written as for samtools, and of intervals.
func Select(specs []string, intervals []bed.Interval) *Selection {
	s := &Selection{
		specs:           slices.Clone(specs),
		interpretations: map[string][]interpretation{},
		merged:          map[string][]ranges.Range{},
		invalidRanges:   map[string][]int{},
	}
	add := func(spec int, name string, start, end int64) {
		s.interpretations[name] = append(s.interpretations[name], interpretation{spec: spec, Start: start, End: end})
	}
	for i, spec := range specs {
		add(i, position.TrimBraces(spec), 0, position.OpenEnd)
		name, rangeText, hasRange := position.SplitRegion(spec)
		if !hasRange {
			continue
		}
		name = position.TrimBraces(name)
		if from, to, ok := position.ParseRange(rangeText); ok && 0 < from && from <= to {
			add(i, name, from-1, to)
		} else {
			s.invalidRanges[name] = append(s.invalidRanges[name], i)
		}
	}
	for _, interval := range intervals {
		add(len(s.specs), interval.Chrom, interval.Start, max(interval.End, interval.Start+1))
		s.specs = append(s.specs, interval.Chrom)
	}
	for name, interpretations := range s.interpretations {
		slices.SortFunc(interpretations, func(a, b interpretation) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
		})
		list, maxEnd := make([]ranges.Range, len(interpretations)), int64(0)
		for i := range interpretations {
			maxEnd = max(maxEnd, interpretations[i].End)
			list[i], interpretations[i].maxEnd = interpretations[i].Range, maxEnd
		}
		s.merged[name] = ranges.Merge(list, 0)
	}
	return s
}

// WholeSequences returns a Selection with the specs of s, each of which selects its whole sequence.
func (s *Selection) WholeSequences() *Selection {
	if s == nil {
		return nil
	}
	widened := *s
	widened.interpretations, widened.merged = map[string][]interpretation{}, map[string][]ranges.Range{}
	for name, interpretations := range s.interpretations {
		for _, i := range interpretations {
			i.Range, i.maxEnd = everything[0], position.OpenEnd
			widened.interpretations[name] = append(widened.interpretations[name], i)
		}
		widened.merged[name] = everything
	}
	return &widened
}

// Clusters returns the selected ranges among the first length positions of chrom, merged where
// they are at most maxDistance apart.
func (s *Selection) Clusters(chrom string, length, maxDistance int64) (clusters []ranges.Range) {
	for part := range s.Intersect(bed.Interval{Chrom: chrom, End: length}) {
		clusters = append(clusters, ranges.Range{Start: part.Start, End: part.End})
	}
	return ranges.Merge(clusters, maxDistance)
}

// Intersect yields the selected parts of interval.
func (s *Selection) Intersect(interval bed.Interval) iter.Seq[bed.Interval] {
	return func(yield func(bed.Interval) bool) {
		for _, r := range s.getRangesAfter(interval.Chrom, interval.Start) {
			part := bed.Interval{Chrom: interval.Chrom, Start: max(interval.Start, r.Start),
				End: min(interval.End, r.End)}
			if r.Start >= interval.End || !yield(part) {
				return
			}
		}
	}
}

// CountSelected returns the number of positions of interval that are selected.
func (s *Selection) CountSelected(interval bed.Interval) (count int64) {
	for part := range s.Intersect(interval) {
		count += part.Len()
	}
	return count
}

// Overlaps reports whether any position of interval is selected.
func (s *Selection) Overlaps(interval bed.Interval) bool {
	list := s.getRangesAfter(interval.Chrom, interval.Start)
	return len(list) > 0 && list[0].Start < interval.End
}

// OriginalRanges yields the ranges that overlap interval, sorted but neither merged nor clipped.
func (s *Selection) OriginalRanges(interval bed.Interval) iter.Seq[bed.Interval] {
	return func(yield func(bed.Interval) bool) {
		if s == nil {
			return
		}
		list := s.interpretations[interval.Chrom]
		first := sort.Search(len(list), func(i int) bool { return interval.Start < list[i].maxEnd })
		for _, r := range list[first:] {
			if r.Start >= interval.End {
				return
			}
			if r.End > interval.Start && !yield(bed.Interval{Chrom: interval.Chrom, Start: r.Start, End: r.End}) {
				return
			}
		}
	}
}

var everything = []ranges.Range{{End: position.OpenEnd}}

// getRangesAfter returns the merged ranges of chrom that end after coordinate.
func (s *Selection) getRangesAfter(chrom string, coordinate int64) []ranges.Range {
	if s == nil {
		return everything
	}
	list := s.merged[chrom]
	return list[sort.Search(len(list), func(i int) bool { return coordinate < list[i].End }):]
}
