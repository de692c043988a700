package intervals

import (
	"sort"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/bed"
)

// A summarizer fills a [Summary].
type summarizer struct {
	*Summary
	annotation *genes.Annotation // may be nil
	samples    []methylation.Sample
	// classRanges caches [genes.Annotation.ListClassRanges], since a sequence may have many subsequences.
	classRanges map[string][]genes.ClassRange
}

func newSummarizer(options Options) *summarizer {
	s := &summarizer{Summary: options.Summary, annotation: options.Genes, classRanges: map[string][]genes.ClassRange{}}
	*s.Summary = Summary{HasGenes: options.Genes != nil}
	if options.Samples != nil {
		s.samples = options.Samples.Samples
	}
	for _, sample := range s.samples {
		s.Samples = append(s.Samples, Profile{Name: sample.Name})
	}
	return s
}

func (s *summarizer) addRow(interval bed.Interval, l location) {
	s.Intervals.Total++
	if l.hasContext {
		s.Intervals.ByContext[l.context]++
	}
	if s.HasGenes {
		s.Intervals.ByGeneClass[s.annotation.Nearest(interval).Class]++
	}
}

func (s *summarizer) addRecord(r *record) {
	s.CpGs.Total += r.bases.countCpGs(r.Start, r.End)
	for kind, zones := range r.zones {
		for _, zone := range zones {
			s.CpGs.ByContext[kind] += r.bases.countCpGs(zone.Start, zone.End)
		}
	}
	if s.HasGenes {
		s.countCpGsByGeneClass(r)
	}
	for i, sample := range s.samples {
		s.Samples[i].addRecord(r, sample.Aggregator)
	}
}

func (s *summarizer) countCpGsByGeneClass(r *record) {
	list, isCached := s.classRanges[r.Chrom]
	if !isCached {
		list = s.annotation.ListClassRanges(r.Chrom)
	}
	if len(list) > 0 {
		s.classRanges[r.Chrom] = list
	}
	counts := &s.CpGs.ByGeneClass
	for _, class := range list[sort.Search(len(list), func(i int) bool { return list[i].End > r.Start }):] {
		if class.Start >= r.End {
			break
		}
		counts[class.Class] += r.bases.countCpGs(max(class.Start, r.Start), min(class.End, r.End))
	}
	counts[genes.Intergenic] = s.CpGs.Total - counts[genes.Promoter] - counts[genes.Intragenic]
}

// addRecord adds the CpGs of r. Each island takes the positions up to halfway to its neighbours.
func (p *Profile) addRecord(r *record, sample *methylation.Aggregator) {
	addCpGs := func(level *methylation.Level, start, end int64) {
		if start < end {
			level.Add(sample.Level(r.newInterval(start, end+1))) // The G of the last CpG may lie at end.
		}
	}
	if len(r.islands) == 0 {
		addCpGs(&p.Distant, r.Start, r.End)
	}
	start := r.Start
	for i, island := range r.islands {
		end := r.End
		if i+1 < len(r.islands) {
			end = (island.End + r.islands[i+1].Start) / 2
		}
		addCpGs(&p.Distant, start, island.Start-MaxProfileDistance)
		addCpGs(&p.ByDistance[0], island.Start, island.End)
		for bin := int64(1); bin < DistanceBinCount; bin++ {
			near, far := (bin-1)*DistanceBinWidth, bin*DistanceBinWidth
			addCpGs(&p.ByDistance[bin], max(start, island.Start-far), island.Start-near)
			addCpGs(&p.ByDistance[bin], island.End+near, min(end, island.End+far))
		}
		addCpGs(&p.Distant, island.End+MaxProfileDistance, end)
		start = end
	}
}
