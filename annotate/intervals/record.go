package intervals

import (
	"sort"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A record holds what a scan has found in one sequence or subsequence.
type record struct {
	bed.Interval // its extent; End is set when it is complete
	bases        baseIndex
	islands      []bed.Region                        // sorted and disjoint
	zones        [bed.ZoneOpenSea + 1][]ranges.Range // by kind, each sorted and disjoint
}

// reset empties r for a record that starts at start on chrom.
func (r *record) reset(chrom string, start int64) {
	r.Interval, r.islands = bed.Interval{Chrom: chrom, Start: start}, r.islands[:0]
	r.bases.reset(start)
	for kind := range r.zones {
		r.zones[kind] = r.zones[kind][:0]
	}
}

func (r *record) newInterval(start, end int64) bed.Interval {
	return bed.Interval{Chrom: r.Chrom, Start: start, End: end}
}

// widenEmpty returns the base after interval if interval is empty, and otherwise interval.
func widenEmpty(interval bed.Interval) bed.Interval {
	interval.End = max(interval.End, interval.Start+1)
	return interval
}

// A location relates an interval to the islands of its record.
type location struct {
	context    bed.ZoneKind
	hasContext bool        // false if the interval lies wholly in a gap
	island     *bed.Region // the nearest, or nil if the record has none
	// distance is that from island, as from bedtools closest -d, and is negative if the interval
	// has the lower coordinates.
	distance int64
}

// findLocation returns the location of interval. Of equally near islands it selects the one with
// the lowest coordinates. An empty interval stands for the base after it.
func (r *record) findLocation(interval bed.Interval) (l location) {
	interval = widenEmpty(interval)
	next := sort.Search(len(r.islands), func(i int) bool { return r.islands[i].End > interval.Start })
	if next < len(r.islands) {
		l.island, l.distance = &r.islands[next], min(0, interval.End-1-r.islands[next].Start)
	}
	if next > 0 {
		previous := &r.islands[next-1]
		distance := interval.Start - (previous.End - 1)
		if l.island == nil || distance <= -l.distance {
			l.island, l.distance = previous, distance
		}
	}
	for kind, zones := range r.zones {
		if next := findFirstAfter(zones, interval.Start); next < len(zones) && zones[next].Start < interval.End {
			l.context, l.hasContext = bed.ZoneKind(kind), true
			break
		}
	}
	return l
}

// findFirstAfter returns the index of the first of the sorted, disjoint ranges that ends after position.
func findFirstAfter(list []ranges.Range, position int64) int {
	return sort.Search(len(list), func(i int) bool { return list[i].End > position })
}
