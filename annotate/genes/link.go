package genes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/internal/paged"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A linker resolves the references among the nodes and parts of a builder.
type linker struct {
	*builder
	candidates map[int32]overlapIndex // by repeated key: its rows or, if it has none, its implied nodes
	parents    []int32                // by node: its parent, or none
}

// linkNodes assigns each part to a node, and returns the parent of each node.
func (b *builder) linkNodes() ([]int32, error) {
	b.splitCopies()
	l := linker{builder: b, candidates: make(map[int32]overlapIndex, len(b.repeats))}
	for key, nodes := range b.repeats {
		hasRow := slices.ContainsFunc(nodes, func(index int32) bool { return !b.getNode(index).isImplied })
		var entries []indexEntry
		for _, index := range nodes {
			if n := b.getNode(index); n.isImplied != hasRow {
				entries = append(entries, indexEntry{Range: n.Range, item: index})
			}
		}
		l.candidates[key] = newOverlapIndex(entries)
	}
	l.assignParts()
	l.parents = make([]int32, b.nodes.Len())
	for index := range l.parents {
		l.parents[index] = l.findParent(b.nodes.At(index))
	}
	return l.parents, l.flattenHierarchy()
}

// splitCopies splits each implied transcript that has several disjoint first exons into one node
// for each: they are copies of a gene that share an ID.
func (b *builder) splitCopies() {
	counts := make([]uint8, b.nodes.Len()) // saturated at 2
	for i := range b.firstExons.Len() {
		owner := b.firstExons.At(i).owner
		counts[owner] = min(2, counts[owner]+1)
	}
	exonsByNode := map[int32][]ranges.Range{}
	var owners []int32
	for i := range b.firstExons.Len() {
		if exon := b.firstExons.At(i); counts[exon.owner] > 1 && b.getNode(exon.owner).isImplied {
			if exonsByNode[exon.owner] == nil {
				owners = append(owners, exon.owner)
			}
			exonsByNode[exon.owner] = append(exonsByNode[exon.owner], exon.getRange())
		}
	}
	for _, owner := range owners {
		exons, lowest := ranges.Merge(exonsByNode[owner], 0), b.getNode(owner)
		// On the reverse strand, some programs number exons from the 5' end and others by coordinate.
		isFirstExonHighest := lowest.strand == Reverse && exons[len(exons)-1].End == lowest.End
		for i := len(exons) - 1; i > 0; i-- {
			boundary := exons[i].Start
			if isFirstExonHighest {
				boundary = exons[i-1].End
			}
			highest := *lowest
			highest.Start, lowest.End = boundary, boundary
			b.addNode(&highest)
		}
	}
	b.firstExons = paged.List[part]{}
}

// assignParts gives each part its final owner, and extends each node over its parts. An implied
// node that is left without parts becomes empty.
func (l *linker) assignParts() {
	for i := range l.nodes.Len() {
		if n := l.nodes.At(i); n.isImplied {
			n.Range = ranges.Range{}
		}
	}
	for _, parts := range []*paged.List[part]{&l.exons, &l.otherParts} {
		for i := range parts.Len() {
			p := parts.At(i)
			provisional := l.getNode(p.owner)
			if candidates, isRepeated := l.candidates[provisional.key]; isRepeated {
				if owner := l.selectNode(candidates, p.getRange(), provisional.strand); owner != none {
					p.owner = owner
				}
			}
			extendRange(&l.getNode(p.owner).Range, p.getRange())
		}
	}
	l.otherParts = paged.List[part]{}
}

// findParent returns the row that n names as its parent, or none.
func (l *linker) findParent(n *node) int32 {
	if n.parentKey == none || n.Len() == 0 {
		return none
	}
	first := *l.firstNodes.At(int(n.parentKey))
	if first == none {
		return none
	}
	candidates, isRepeated := l.candidates[n.parentKey]
	if !isRepeated {
		candidates = overlapIndex{{Range: l.getNode(first).Range, item: first, previousLonger: none}}
	}
	parent := l.selectNode(candidates, n.Range, n.strand)
	if parent == none || l.getNode(parent).isImplied {
		return none
	}
	return parent
}

// selectNode returns the candidate that a feature with the given extent and strand belongs to.
// It prefers the same strand, then the greatest overlap or the shortest distance, and then the
// shortest candidate. It returns none rather than a disjoint candidate on the opposite strand.
func (l *linker) selectNode(candidates overlapIndex, extent ranges.Range, strand Strand) int32 {
	best, isBestCompatible := indexEntry{item: none}, false
	consider := func(entry indexEntry) {
		overlap := getOverlap(entry.Range, extent)
		isCompatible := l.getNode(entry.item).strand.isCompatible(strand)
		if !isCompatible && (isBestCompatible || overlap <= 0) {
			return
		}
		order := cmp.Or(cmp.Compare(getOverlap(best.Range, extent), overlap), cmp.Compare(entry.Len(), best.Len()))
		if best.item == none || isCompatible != isBestCompatible || order < 0 {
			best, isBestCompatible = entry, isCompatible
		}
	}
	for entry := range candidates.findOverlaps(extent) {
		consider(entry)
	}
	if best.item == none {
		next := candidates.countBefore(extent.End)
		for _, entry := range candidates[max(0, next-1):min(next+1, len(candidates))] {
			consider(entry)
		}
	}
	return best.item
}

// maxDepth exceeds the nesting of any annotation: gene, primary transcript, miRNA.
const maxDepth = 16

// flattenHierarchy leaves two levels, genes and transcripts. A node below a transcript, such as a
// mature miRNA, becomes a part of it: it extends the transcript, and is then made empty.
func (l *linker) flattenHierarchy() error {
	for _, parent := range l.parents {
		if parent == none {
			continue
		}
		if n := l.getNode(parent); n.kind == kindTranscript && n.parentKey == none {
			n.kind = kindSpecialGene // Older Ensembl files give genes types such as processed_transcript.
		}
	}
	for index := range int32(len(l.parents)) {
		transcript := index
		for depth := 0; l.parents[transcript] != none && !l.getNode(l.parents[transcript]).isGene(); depth++ {
			if depth == maxDepth {
				return fmt.Errorf("the Parent attributes above %.60q form a cycle", l.keys.getID(l.getNode(index).key))
			}
			transcript = l.parents[transcript]
		}
		if transcript != index {
			n := l.getNode(index)
			extendRange(&l.getNode(transcript).Range, n.Range)
			n.Range = ranges.Range{}
		}
	}
	return nil
}
