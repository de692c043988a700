package locus

import (
	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A Clipper computes the composition of the selected part of each region, whose bases are no
// longer available when the region is known. It keeps one cumulative composition of the bases
// as they are read, with a checkpoint at each boundary of a selected range, and another of the
// regions. Both exclude gaps.
type Clipper struct {
	selected  []ranges.Range
	knownOnly bool // compositions exclude all unknown bases

	boundaryCount int // boundaries that have been read, two for each range
	read          bed.Composition
	checkpoints   []checkpoint // the boundaries that have been read, but that no region has passed

	labelled   bed.Composition
	isSelected bool // the last region ended in a selected range
}

type checkpoint struct {
	position int64
	before   bed.Composition
	inCpG    bool
	isStart  bool
}

// BeginSequence starts a record that lies on chrom from start on. With knownOnly, compositions
// count no unknown base.
func (c *Clipper) BeginSequence(s *Selection, chrom string, start int64, knownOnly bool) {
	*c = Clipper{selected: s.getRangesAfter(chrom, start), knownOnly: knownOnly, checkpoints: c.checkpoints[:0]}
}

// AddSegment takes the bases of each segment, before any region that ends in them.
func (c *Clipper) AddSegment(s *batch.Segment) {
	for from := s.From; c.boundaryCount < 2*len(c.selected); c.boundaryCount++ {
		r, isStart := c.selected[c.boundaryCount/2], c.boundaryCount%2 == 0
		position := r.End
		if isStart {
			position = r.Start
		}
		to := s.From + int(min(max(position, s.Start), s.End())-s.Start)
		c.read.Add(count.Bases(s.Bases[from:to]))
		if c.knownOnly {
			c.read.Bases -= count.UnknownBases(s.Bases[from:to])
		}
		if from < to && isInCpG(s.Bases, from) {
			c.read.CpG++
		}
		if position >= s.End() {
			return
		}
		c.checkpoints = append(c.checkpoints, checkpoint{position, c.read, isInCpG(s.Bases, to), isStart})
		from = to
	}
}

// isInCpG reports whether the boundary before bases[index] splits a CpG.
func isInCpG(bases []byte, index int) bool {
	return index > 0 && bases[index-1] == fasta.C && bases[index] == fasta.G
}

// Clip takes each region in turn, with its composition and whether its start splits a CpG, and
// returns the composition of its selected parts.
func (c *Clipper) Clip(region ranges.Range, total bed.Composition, startsInCpG bool) (selected bed.Composition) {
	if startsInCpG {
		c.labelled.CpG++
	}
	from := c.labelled
	addUntil := func(to bed.Composition) {
		if c.isSelected {
			selected.Add(to)
			selected.Add(bed.Composition{Bases: -from.Bases, C: -from.C, G: -from.G, CpG: -from.CpG})
		}
	}
	for ; len(c.checkpoints) > 0 && c.checkpoints[0].position < region.End; c.checkpoints = c.checkpoints[1:] {
		next := &c.checkpoints[0]
		if next.position > region.Start {
			addUntil(next.before)
			from = next.before
			if next.inCpG {
				from.CpG++
			}
		}
		c.isSelected = next.isStart
	}
	c.labelled.Add(total)
	addUntil(c.labelled)
	return selected
}
