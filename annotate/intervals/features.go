package intervals

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/message"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// noName is the name of a row that has none, as in BED.
const noName = "."

// A sourceFunc is a [Source] whose rows depend only on the current record.
type sourceFunc func(w *Writer) error

func (sourceFunc) getExtraNames() []string        { return nil }
func (sourceFunc) skipSequence(string)            {}
func (f sourceFunc) writeRecord(w *Writer) error  { return f(w) }
func (sourceFunc) finish(*Writer) (string, error) { return "", nil }

// Islands returns the source of the scan's islands, with the names and statistics of the island table.
func Islands() Source {
	return sourceFunc(func(w *Writer) error {
		for _, island := range w.record.islands {
			name, _, _ := strings.Cut(string(island.AppendFields(nil)), "\t")
			if err := w.writeRow(island, name); err != nil {
				return err
			}
		}
		return nil
	})
}

// Zones returns the source of the scan's islands, shores, shelves and open sea, named by their kinds.
func Zones() Source {
	return sourceFunc(func(w *Writer) error {
		var zones []bed.Zone
		for kind, list := range w.record.zones {
			for _, r := range list {
				interval := w.record.newInterval(r.Start, r.End)
				zones = append(zones, bed.Zone{Interval: interval, Kind: bed.ZoneKind(kind)})
			}
		}
		slices.SortFunc(zones, func(a, b bed.Zone) int { return cmp.Compare(a.Start, b.Start) })
		for _, zone := range zones {
			if err := w.writeRow(bed.Region{Interval: zone.Interval}, zone.Kind.String()); err != nil {
				return err
			}
		}
		return nil
	})
}

// Windows returns the source of windows that start at the multiples of length, and are clipped to
// their record. It panics if length is not positive.
func Windows(length int64) Source {
	if length <= 0 {
		panic(fmt.Sprintf("intervals: window length %d is not positive", length))
	}
	return sourceFunc(func(w *Writer) error {
		for start := w.record.Start; start < w.record.End; {
			end := start + min(length-start%length, w.record.End-start)
			if err := w.writeRow(bed.Region{Interval: w.record.newInterval(start, end)}, noName); err != nil {
				return err
			}
			start = end
		}
		return nil
	})
}

// Genes returns the source of the genes of annotation, sorted by start on each sequence. A gene is
// clipped to its record, and one that overlaps no record is left out.
func Genes(annotation *genes.Annotation) Source {
	s := &featureSource{noun: "gene", sequences: map[string]*featureList{}}
	for gene := range annotation.All() {
		s.addFeature(gene.Interval, gene.Name)
	}
	return s
}

// Promoters is like [Genes] for the intervals of [genes.Annotation.AllPromoters], each named for its gene.
func Promoters(annotation *genes.Annotation) Source {
	s := &featureSource{noun: "promoter", sequences: map[string]*featureList{}}
	for gene, promoter := range annotation.AllPromoters() {
		s.addFeature(promoter, gene.Name)
	}
	for _, list := range s.sequences {
		slices.SortStableFunc(list.features, func(a, b feature) int { return cmp.Compare(a.Start, b.Start) })
	}
	return s
}

// A featureSource is a [Source] of named intervals from a gene annotation.
type featureSource struct {
	noun      string // for warnings
	sequences map[string]*featureList
}

type featureList struct {
	features  []feature // sorted by start
	maxLength int64
}

type feature struct {
	ranges.Range
	name                 string
	isWritten, isClipped bool
}

func (s *featureSource) addFeature(interval bed.Interval, name string) {
	list := s.sequences[interval.Chrom]
	if list == nil {
		list = &featureList{}
		s.sequences[interval.Chrom] = list
	}
	list.features = append(list.features, feature{Start: interval.Start, End: interval.End, name: name})
	list.maxLength = max(list.maxLength, interval.Len())
}

func (*featureSource) getExtraNames() []string { return nil }
func (*featureSource) skipSequence(string)     {}

func (s *featureSource) writeRecord(w *Writer) error {
	list, r := s.sequences[w.record.Chrom], &w.record
	if list == nil {
		return nil
	}
	minStart := r.Start - list.maxLength // No feature that starts before it can overlap r.
	first := sort.Search(len(list.features), func(i int) bool { return list.features[i].Start >= minStart })
	for i := first; i < len(list.features) && list.features[i].Start < r.End; i++ {
		f := &list.features[i]
		clipped := r.newInterval(max(f.Start, r.Start), min(f.End, r.End))
		if clipped.Len() <= 0 || !w.isSelected(clipped) {
			continue
		}
		f.isWritten, f.isClipped = true, clipped.Len() < f.Len()
		if err := w.writeRow(bed.Region{Interval: clipped}, f.name); err != nil {
			return err
		}
	}
	return nil
}

// finish warns of the selected features that have no row, or a clipped one.
func (s *featureSource) finish(w *Writer) (warning string, err error) {
	var omittedCount, clippedCount int
	for chrom, list := range s.sequences {
		for _, f := range list.features {
			if f.isClipped {
				clippedCount++
			} else if !f.isWritten && w.isSelected(bed.Interval{Chrom: chrom, Start: f.Start, End: f.End}) {
				omittedCount++
			}
		}
	}
	var clauses []string
	if omittedCount > 0 {
		omitted := message.FormatCount(omittedCount, s.noun)
		clauses = append(clauses, "left out "+omitted+" outside the genome's sequences")
	}
	if clippedCount > 0 {
		clauses = append(clauses, "clipped "+message.FormatCount(clippedCount, s.noun)+" at the end of a sequence")
	}
	return strings.Join(clauses, "; "), nil
}
