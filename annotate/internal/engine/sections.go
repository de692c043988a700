package engine

import (
	"context"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// Under a selection, a scan reads only sections of a record, and decodes each as if it were a whole
// record. A section begins and ends with the overlaps of a cut between chunks that the decoders
// have proved to be synchronizing: after them, a decoder's state is independent of earlier bases,
// and the reverse. Between those overlaps every base therefore gets the same result as in a whole
// scan. A row may still extend into them, which a trial scan detects; the
// section is then enlarged.

// maxClusterChunks is the distance, in chunks, up to which decoding the bases between two selected
// ranges costs less than the trials for separate sections.
const maxClusterChunks = 4

// A planner finds the sections of one record after another.
type planner struct {
	scan                       *scan
	trials                     *trialRunner
	chunkLength, overlapLength int64

	record   *seekableRecord
	method   int
	decoders *decoderSet
	// The section of the last successful trial, and the positions whose rows it gave exactly.
	lastSection, lastExact ranges.Range
}

func newPlanner(ctx context.Context, s *scan) *planner {
	return &planner{
		scan: s, trials: newTrialRunner(ctx, s.config, s.emitter.tracks),
		chunkLength: int64(s.config.Size.Chunk), overlapLength: int64(s.config.Size.Overlap),
	}
}

// planSections returns the sections of record that the scan needs: at least one, sorted and disjoint.
func (p *planner) planSections(record *seekableRecord, method int) (records []batch.Record, err error) {
	p.record, p.method, p.lastExact = record, method, ranges.Range{}
	if p.decoders, err = p.scan.getDecoderSet(method); err != nil {
		return nil, err
	}
	var sections []ranges.Range
	for _, cluster := range p.findClusters(record.name, record.length+maxDependencyDistance) {
		section := ranges.Range{End: record.length}
		if start := min(cluster.Start, record.length-1); start > p.chunkLength {
			section.Start = p.findExactSection(start, min(cluster.End, start+p.chunkLength)).Start
		}
		if cluster.End < record.length-p.chunkLength {
			section.End = p.findExactSection(cluster.End-1, cluster.End).End
		}
		sections = append(sections, section)
	}
	if len(sections) == 0 {
		sections = []ranges.Range{{Start: record.length, End: record.length}}
	}
	sections = ranges.Merge(sections, 0)
	for i, section := range sections {
		records = append(records, record.getSection(section, method))
		records[i].Section.IsFirst, records[i].Section.IsLast = i == 0, i == len(sections)-1
	}
	return records, nil
}

// findClusters returns the selected ranges among the first length positions of a sequence, with
// nearby ones merged.
func (p *planner) findClusters(name string, length int64) []ranges.Range {
	return p.scan.config.Selection.Clusters(name, length, maxClusterChunks*p.chunkLength)
}

// findExactSection returns a section that gives exactly the rows at position. It tries to make the
// same section serve the positions up to end.
func (p *planner) findExactSection(position, end int64) ranges.Range {
	wholeRecord := ranges.Range{End: p.record.length}
	if p.lastExact.Contains(position) {
		return p.lastSection
	}
	section := ranges.Range{Start: p.findStart(position - maxDependencyDistance),
		End: p.findEnd(end + maxDependencyDistance)}
	for section != wholeRecord {
		trial := p.record.getSection(section, p.method)
		exact, err := p.trials.findExactRange(trial, section.Len(), p.decoders.getMinGap())
		if err != nil { // Unless the cut caused the error, the scan of the whole record reports it.
			break
		}
		if exact.Contains(position) {
			p.lastSection, p.lastExact = section, exact
			return section
		}
		length := section.Len()
		if position < exact.Start {
			section.Start = p.findStart(section.Start - length)
		}
		if position >= exact.End {
			section.End = p.findEnd(section.End + length)
		}
	}
	p.lastSection, p.lastExact = wholeRecord, wholeRecord
	return wholeRecord
}

// findStart returns the start of a section in which the bases from position on are decoded exactly.
func (p *planner) findStart(position int64) int64 {
	cut := (position - p.overlapLength) / p.chunkLength * p.chunkLength
	for step := p.chunkLength; cut > 0; cut, step = cut-step, 2*step {
		if p.isSynchronizing(cut) {
			return cut - p.overlapLength
		}
	}
	return 0
}

// findEnd returns the end of a section in which the bases before position are decoded exactly.
func (p *planner) findEnd(position int64) int64 {
	cut := (position + p.overlapLength + p.chunkLength - 1) / p.chunkLength * p.chunkLength
	for step := p.chunkLength; cut+p.overlapLength < p.record.length; cut, step = cut+step, 2*step {
		if p.isSynchronizing(cut) {
			return cut + p.overlapLength
		}
	}
	return p.record.length
}

// isSynchronizing reports whether no decoder's results depend on bases across the overlaps of a cut.
func (p *planner) isSynchronizing(cut int64) bool {
	overlaps := make([]byte, 2*p.overlapLength)
	_, err := p.record.ReadAt(overlaps, cut-p.overlapLength)
	return err == nil && p.decoders.isSynchronizing(overlaps)
}
