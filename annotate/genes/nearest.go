package genes

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A Class is the location of an interval relative to the genes.
type Class uint8

// The classes. An interval has the first that applies.
const (
	Promoter   Class = iota // It overlaps the promoter [Window] of a transcription start.
	Intragenic              // It overlaps a gene.
	Intergenic
)

func (c Class) String() string { return [...]string{"promoter", "intragenic", "intergenic"}[c] }

// NoDistance is the distance of a [Neighbour] without a transcription start.
const NoDistance = -1

// A Neighbour is the gene that an interval is assigned to.
type Neighbour struct {
	// Gene is the name, or else the ID. It is empty for an intergenic interval on a sequence
	// without a transcription start.
	Gene string
	// Distance is that to the gene's nearest transcription start, as from bedtools closest -d:
	// 0 for a start inside the interval, and 1 for one on the adjacent base. It is [NoDistance]
	// if Gene is empty or has no strand.
	Distance int64
	Class    Class
}

// A match is a [Neighbour] without its allocated name.
type match struct {
	locus    int32 // may be none
	distance int64
	class    Class
}

// Nearest classifies an interval and assigns it a gene. The candidates are the transcription
// starts whose promoters it overlaps or, failing that, those of the genes that it overlaps or,
// failing that, all of the sequence. The candidate nearest to the interval's middle is selected.
// Ties go to the lower position, and then to the lower name. An empty interval stands for the
// base after it.
func (a *Annotation) Nearest(interval bed.Interval) Neighbour {
	m := a.findMatch(a.sequences.Find(interval.Chrom), interval)
	neighbour := Neighbour{Distance: m.distance, Class: m.class}
	if m.locus != none {
		neighbour.Gene = string(a.getName(m.locus))
	}
	return neighbour
}

func (a *Annotation) findMatch(sequence int32, interval bed.Interval) match {
	query := ranges.Range{Start: interval.Start, End: max(interval.End, interval.Start+1)}
	starts := a.getStarts(sequence)
	middleIndex := countStartsBefore(starts, (query.Start+query.End)/2)
	if start := a.findPromoter(starts, middleIndex, query); start != nil {
		return match{start.locus, getDistance(query, start.position), Promoter}
	}
	if m := a.findHostGene(sequence, query); m.locus != none {
		return m
	}
	var below, above *tss
	if middleIndex > 0 {
		first := middleIndex - 1
		for first > 0 && starts[first-1].position == starts[first].position {
			first--
		}
		below = &starts[first]
	}
	if middleIndex < len(starts) {
		above = &starts[middleIndex]
	}
	if start := a.selectNearer(query, below, above); start != nil {
		return match{start.locus, getDistance(query, start.position), Intergenic}
	}
	return match{none, NoDistance, Intergenic}
}

// findPromoter returns the nearest start whose promoter overlaps query, or nil. The starts from
// middleIndex on lie at or after the middle of query.
func (a *Annotation) findPromoter(starts []tss, middleIndex int, query ranges.Range) *tss {
	var below, above *tss
	maxDistance := a.window.getMaxExtent()
	for i := middleIndex - 1; i >= 0 && getDistance(query, starts[i].position) <= maxDistance; i-- {
		if below != nil && starts[i].position < below.position {
			break
		}
		if getOverlap(a.getPromoter(starts[i]), query) > 0 {
			below = &starts[i]
		}
	}
	for i := middleIndex; i < len(starts) && getDistance(query, starts[i].position) <= maxDistance; i++ {
		if getOverlap(a.getPromoter(starts[i]), query) > 0 {
			above = &starts[i]
			break
		}
	}
	return a.selectNearer(query, below, above)
}

// findHostGene returns the gene with the nearest start among those that overlap query.
func (a *Annotation) findHostGene(sequence int32, query ranges.Range) match {
	var nearest *tss
	unstranded := int32(none)
	for body := range a.getBodies(sequence).findOverlaps(query) {
		indices := a.getLocusStarts(body.item)
		if len(indices) == 0 && (unstranded == none || a.compareLoci(body.item, unstranded) < 0) {
			unstranded = body.item
		}
		next := sort.Search(len(indices), func(i int) bool { return a.starts[indices[i]].position >= query.Start })
		for _, index := range indices[max(0, next-1):min(next+1, len(indices))] {
			nearest = a.selectNearer(query, nearest, &a.starts[index])
		}
	}
	if nearest == nil {
		return match{unstranded, NoDistance, Intragenic}
	}
	return match{nearest.locus, getDistance(query, nearest.position), Intragenic}
}

// selectNearer returns whichever of s and t is nearer to the middle of query. Either may be nil.
func (a *Annotation) selectNearer(query ranges.Range, s, t *tss) *tss {
	if s == nil || t == nil {
		return cmp.Or(s, t)
	}
	getTwiceOffset := func(start *tss) int64 {
		offset := 2*start.position - (query.Start + query.End - 1)
		return max(offset, -offset)
	}
	order := cmp.Or(cmp.Compare(getTwiceOffset(s), getTwiceOffset(t)), cmp.Compare(s.position, t.position))
	if order < 0 || order == 0 && a.compareLoci(s.locus, t.locus) <= 0 {
		return s
	}
	return t
}

// getDistance returns the distance from position to the nearest base of r.
func getDistance(r ranges.Range, position int64) int64 {
	return max(0, r.Start-position, position-(r.End-1))
}

// Columns returns the columns gene, geneDistance and geneClass, which hold the result of
// [Annotation.Nearest]. They share one search for each interval, and allocate no memory. They are
// not safe for concurrent use: each goroutine must call Columns for its own set.
func (a *Annotation) Columns() []bed.Column {
	var cachedInterval bed.Interval
	sequence := a.sequences.Find(cachedInterval.Chrom)
	cached := a.findMatch(sequence, cachedInterval)
	getMatch := func(interval bed.Interval) match {
		if interval != cachedInterval {
			if interval.Chrom != cachedInterval.Chrom {
				sequence = a.sequences.Find(interval.Chrom)
			}
			cachedInterval, cached = interval, a.findMatch(sequence, interval)
		}
		return cached
	}
	return []bed.Column{{
		Name: "gene", Description: "Gene of the promoter, else overlapping gene, else nearest gene",
		Type: bed.Text, Optional: true,
		Append: func(b []byte, r bed.Region) []byte {
			if m := getMatch(r.Interval); m.locus != none {
				return append(b, a.getName(m.locus)...)
			}
			return b
		},
	}, {
		Name: "geneDistance", Description: "Bases to its nearest transcription start", Type: bed.Uint32, Optional: true,
		Append: func(b []byte, r bed.Region) []byte {
			if m := getMatch(r.Interval); m.distance != NoDistance {
				return strconv.AppendInt(b, m.distance, 10)
			}
			return b
		},
	}, {
		Name: "geneClass", Description: "promoter, intragenic or intergenic", Type: bed.Text,
		Append: func(b []byte, r bed.Region) []byte { return append(b, getMatch(r.Interval).class.String()...) },
	}}
}

// A ClassRange is a maximal run of positions of one class, 0-based and half-open.
type ClassRange struct {
	Start, End int64
	Class      Class
}

// ListClassRanges returns the promoter and intragenic ranges of a sequence, sorted and disjoint.
// All other positions are intergenic. Each position has the class that [Annotation.Nearest] gives
// its base. A range may extend past the end of the sequence.
func (a *Annotation) ListClassRanges(chrom string) []ClassRange {
	sequence := a.sequences.Find(chrom)
	var promoters, covered []ranges.Range
	for _, start := range a.getStarts(sequence) {
		promoters = append(promoters, a.getPromoter(start))
	}
	promoters = ranges.Merge(promoters, 0)
	covered = slices.Clone(promoters)
	for _, body := range a.getBodies(sequence) {
		covered = append(covered, body.Range)
	}
	var classRanges []ClassRange
	appendRange := func(start, end int64, class Class) {
		if start < end {
			classRanges = append(classRanges, ClassRange{start, end, class})
		}
	}
	for _, r := range ranges.Merge(covered, 0) {
		for ; len(promoters) > 0 && promoters[0].Start < r.End; promoters = promoters[1:] {
			appendRange(r.Start, promoters[0].Start, Intragenic)
			appendRange(promoters[0].Start, promoters[0].End, Promoter)
			r.Start = promoters[0].End
		}
		appendRange(r.Start, r.End, Intragenic)
	}
	return classRanges
}
