package genes

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/cpgscan/cpgscan/internal/ranges"
)

// An Annotation holds the genes of a file. It is immutable, and safe for concurrent use.
type Annotation struct {
	nodeTable // A locus index is the index of the node that represents the locus.
	window    Window

	// bodies, which has an entry for each locus, and starts are sorted by sequence and position.
	// The elements of sequence i are those from offsets[i] up to offsets[i+1].
	bodies                    []indexEntry
	starts                    []tss
	bodyOffsets, startOffsets []int32
	// locusStarts holds indices in starts, sorted by locus and position, and divided by locusOffsets.
	locusStarts, locusOffsets []int32
}

// A tss is a transcription start site: the first base of a transcript.
type tss struct {
	position        int64
	sequence, locus int32
}

// addStart appends the 5' end of a node to a.starts, unless the node has no strand.
func (a *Annotation) addStart(index int32) {
	switch n := a.getNode(index); n.strand {
	case Forward:
		a.starts = append(a.starts, tss{n.Start, a.getSequence(index), index})
	case Reverse:
		a.starts = append(a.starts, tss{n.End - 1, a.getSequence(index), index})
	}
}

// buildIndices sorts a.starts, and derives the other search structures from it and from loci.
func (a *Annotation) buildIndices(loci []int32) {
	slices.SortFunc(a.starts, func(s, t tss) int {
		switch {
		case s.sequence != t.sequence:
			return cmp.Compare(s.sequence, t.sequence)
		case s.position != t.position:
			return cmp.Compare(s.position, t.position)
		}
		return a.compareLoci(s.locus, t.locus)
	})
	a.starts = slices.Compact(a.starts)
	startCount, sequenceCount := len(a.starts), a.sequences.Len()
	a.startOffsets = sortByGroup(startCount, sequenceCount,
		func(i int) int32 { return a.starts[i].sequence },
		func(int, int32) {}) // They are in that order already.

	a.locusStarts = make([]int32, startCount)
	a.locusOffsets = sortByGroup(startCount, a.nodes.Len(),
		func(i int) int32 { return a.starts[i].locus },
		func(i int, sortedIndex int32) { a.locusStarts[sortedIndex] = int32(i) })

	a.bodies = make([]indexEntry, len(loci))
	a.bodyOffsets = sortByGroup(len(loci), sequenceCount,
		func(i int) int32 { return a.getSequence(loci[i]) },
		func(i int, sortedIndex int32) {
			a.bodies[sortedIndex] = indexEntry{Range: a.getNode(loci[i]).Range, item: loci[i]}
		})
	for sequence := range int32(sequenceCount) {
		newOverlapIndex(a.getBodies(sequence))
	}
}

// sortByGroup is a stable counting sort. It calls store with the sorted index of each item, and
// returns the index at which each group begins, followed by itemCount.
func sortByGroup(itemCount, groupCount int, getGroup func(item int) int32, store func(item int, index int32)) []int32 {
	offsets := make([]int32, groupCount+1)
	for item := range itemCount {
		offsets[getGroup(item)]++
	}
	for group := range groupCount {
		offsets[group+1] += offsets[group]
	}
	for item := itemCount - 1; item >= 0; item-- {
		offset := &offsets[getGroup(item)]
		*offset--
		store(item, *offset)
	}
	return offsets
}

// compareLoci orders loci by name, ID and extent, so that no tie depends on the order of the rows.
func (a *Annotation) compareLoci(i, j int32) int {
	if i == j {
		return 0
	}
	g, h := a.getNode(i), a.getNode(j)
	return cmp.Or(bytes.Compare(a.getName(i), a.getName(j)), bytes.Compare(a.getID(i), a.getID(j)),
		cmp.Compare(g.Start, h.Start), cmp.Compare(g.End, h.End), cmp.Compare(g.strand, h.strand))
}

func (a *Annotation) getID(locusIndex int32) []byte { return a.keys.getID(a.getNode(locusIndex).key) }

// getName returns the name of a locus, or its ID if it has none.
func (a *Annotation) getName(locusIndex int32) []byte {
	if name := a.getGeneName(a.getNode(locusIndex)); len(name) > 0 {
		return name
	}
	return a.getID(locusIndex)
}

// getPromoter returns the window around start, on the strand of its gene, clipped at coordinate 0.
func (a *Annotation) getPromoter(start tss) ranges.Range {
	below, above := a.window.Upstream, a.window.Downstream
	if below != above && a.getNode(start.locus).strand == Reverse {
		below, above = above, below
	}
	return ranges.Range{Start: max(0, start.position-below), End: start.position + above + 1}
}

// getBodies returns the index of the loci of a sequence, which may be none.
func (a *Annotation) getBodies(sequence int32) overlapIndex {
	if sequence == none {
		return nil
	}
	return a.bodies[a.bodyOffsets[sequence]:a.bodyOffsets[sequence+1]]
}

// getStarts returns the sorted transcription starts of a sequence, which may be none.
func (a *Annotation) getStarts(sequence int32) []tss {
	if sequence == none {
		return nil
	}
	return a.starts[a.startOffsets[sequence]:a.startOffsets[sequence+1]]
}

// getLocusStarts returns the indices in a.starts of a locus, in ascending order of position.
func (a *Annotation) getLocusStarts(locusIndex int32) []int32 {
	return a.locusStarts[a.locusOffsets[locusIndex]:a.locusOffsets[locusIndex+1]]
}

// countStartsBefore returns the number of sorted starts that lie before position.
func countStartsBefore(starts []tss, position int64) int {
	return sort.Search(len(starts), func(i int) bool { return starts[i].position >= position })
}

// PromoterWindow returns the extent of a promoter.
func (a *Annotation) PromoterWindow() Window { return a.window }

// CountGenes returns the number of genes that have a transcription start, and the number that
// have none because they lack a strand.
func (a *Annotation) CountGenes() (stranded, unstranded int) {
	for _, body := range a.bodies {
		if a.getNode(body.item).strand == Unknown {
			unstranded++
		}
	}
	return len(a.bodies) - unstranded, unstranded
}

// CountOrphans returns the number of transcripts and single rows that were ignored because they
// belong to no gene.
func (a *Annotation) CountOrphans() int { return a.orphanCount }
