package genes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/internal/ranges"
)

// buildAnnotation groups the nodes into loci, and indexes them. A locus is represented by one of
// its nodes, which is extended over the others and becomes their ancestor.
func (b *builder) buildAnnotation(window Window) (*Annotation, error) {
	if b.unlinkedLine > 0 && !b.hasGeneRows {
		return nil, wrapLineError(b.unlinkedLine,
			errors.New("the row has no Parent, gene_id or transcript_id attribute, so its gene is not known"))
	}
	parents, err := b.linkNodes()
	if err != nil {
		return nil, err
	}
	if b.hasGeneRows {
		b.linkByPosition(parents)
	}
	roots := b.mergeIntoRoots(parents)
	a := &Annotation{nodeTable: b.nodeTable, window: window, starts: make([]tss, 0, len(parents))}
	for index := range int32(len(parents)) {
		if n := b.getNode(index); n.Len() > 0 && !n.isGene() && !n.lacksTranscript {
			n.strand.fillFrom(b.getNode(findRoot(parents, index)).strand)
			a.addStart(index)
		}
	}
	loci := b.groupRoots(roots, parents)
	for i := range a.exons.Len() {
		exon := a.exons.At(i)
		exon.owner = findRoot(parents, exon.owner)
	}
	hasStart := make([]bool, len(parents))
	for i := range a.starts {
		a.starts[i].locus = findRoot(parents, a.starts[i].locus)
		hasStart[a.starts[i].locus] = true
	}
	for _, index := range loci {
		if !hasStart[index] {
			a.addStart(index)
		}
	}
	a.buildIndices(loci)

	switch {
	case len(a.starts) > 0:
		return a, nil
	case len(loci) > 0:
		return nil, errors.New("no gene has a strand, so no transcription start is known")
	}
	return nil, fmt.Errorf("%w: expected gene, transcript or CDS features in GTF, GFF3, BED12 or GenBank", ErrNoGenes)
}

// findRoot returns the highest ancestor of a node, which may be the node itself.
func findRoot(parents []int32, index int32) int32 {
	for parents[index] != none {
		index = parents[index]
	}
	return index
}

// linkByPosition gives each transcript without a parent the smallest gene that contains it on its
// strand. If there is none, it makes the transcript empty, and counts it as an orphan.
func (b *builder) linkByPosition(parents []int32) {
	var genesBySequence []overlapIndex
	for index := range parents {
		n := b.nodes.At(index)
		if parents[index] != none || n.isGene() || n.Len() == 0 {
			continue
		}
		if genesBySequence == nil {
			genesBySequence = b.indexGeneRows()
		}
		best := indexEntry{item: none}
		for gene := range genesBySequence[b.keys.getSequence(n.key)].findOverlaps(n.Range) {
			fits := containsRange(gene.Range, n.Range) && b.getNode(gene.item).strand.isCompatible(n.strand)
			if fits && (best.item == none || gene.Len() < best.Len()) {
				best = gene
			}
		}
		parents[index] = best.item
		if best.item == none {
			n.Range = ranges.Range{}
			b.orphanCount++
		}
	}
}

// indexGeneRows returns an index of the gene nodes of each sequence.
func (b *builder) indexGeneRows() []overlapIndex {
	indices := make([]overlapIndex, b.sequences.Len())
	for index := range int32(b.nodes.Len()) {
		if n := b.getNode(index); n.isGene() {
			sequence := b.keys.getSequence(n.key)
			indices[sequence] = append(indices[sequence], indexEntry{Range: n.Range, item: index})
		}
	}
	for sequence, entries := range indices {
		indices[sequence] = newOverlapIndex(entries)
	}
	return indices
}

// mergeIntoRoots extends each gene over its transcripts, and returns the nodes without a parent.
func (b *builder) mergeIntoRoots(parents []int32) (roots []int32) {
	roots = make([]int32, 0, len(parents))
	for index, parent := range parents {
		switch n := b.nodes.At(index); {
		case n.Len() == 0:
		case parent == none:
			roots = append(roots, int32(index))
		default:
			gene := b.getNode(parent)
			extendRange(&gene.Range, n.Range)
			gene.fillFrom(n)
		}
	}
	return roots
}

// getGeneKey returns the key of the gene of a node that has no parent node.
func (n *node) getGeneKey() int32 {
	if n.parentKey != none {
		return n.parentKey
	}
	return n.key
}

// groupRoots makes loci of the roots, and updates parents. It returns the node of each locus, in
// the memory of roots.
func (b *builder) groupRoots(roots, parents []int32) (loci []int32) {
	compareGenes := func(m, n *node) int {
		return cmp.Or(cmp.Compare(m.getGeneKey(), n.getGeneKey()), cmp.Compare(m.strand, n.strand))
	}
	slices.SortFunc(roots, func(i, j int32) int {
		m, n := b.getNode(i), b.getNode(j)
		return cmp.Or(compareGenes(m, n), cmp.Compare(m.Start, n.Start))
	})
	var clusterLoci []int32
	for loci = roots[:0]; len(roots) > 0; {
		// A cluster is a maximal run of roots with one gene ID and strand that are connected by overlaps.
		first, size := b.getNode(roots[0]), 1
		for end := first.End; size < len(roots); size++ {
			n := b.getNode(roots[size])
			if compareGenes(first, n) != 0 || n.Start >= end {
				break
			}
			end = max(end, n.End)
		}
		clusterLoci = b.appendClusterLoci(clusterLoci[:0], roots[:size], parents)
		loci, roots = append(loci, clusterLoci...), roots[size:]
	}
	return loci
}

// appendClusterLoci appends to an empty slice a locus for each gene name in cluster, or one locus
// if there is no name. An unnamed node joins the locus that it overlaps most.
func (b *builder) appendClusterLoci(loci, cluster, parents []int32) []int32 {
	getName := func(index int32) []byte { return b.getGeneName(b.getNode(index)) }
	slices.SortFunc(cluster, func(i, j int32) int { return bytes.Compare(getName(j), getName(i)) }) // unnamed last
	for _, index := range cluster {
		n, last := b.getNode(index), len(loci)-1
		switch {
		case last < 0 || n.geneName != none && !bytes.Equal(getName(index), getName(loci[last])):
			n.key = n.getGeneKey()
			loci = append(loci, index)
		case n.geneName != none:
			parents[index] = loci[last]
			extendRange(&b.getNode(loci[last]).Range, n.Range)
		default:
			parents[index] = slices.MaxFunc(loci, func(i, j int32) int {
				return cmp.Compare(getOverlap(b.getNode(i).Range, n.Range), getOverlap(b.getNode(j).Range, n.Range))
			})
		}
	}
	// Unnamed nodes extend their loci only now, so that their order does not affect the choices above.
	for _, index := range cluster {
		extendRange(&b.getNode(findRoot(parents, index)).Range, b.getNode(index).Range)
	}
	return loci
}
