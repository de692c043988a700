package genes

import (
	"bytes"
	"cmp"
	"fmt"
	"math"

	"github.com/cpgscan/cpgscan/internal/paged"
)

// A builder stores features until all have been read. It does not assume that an ID is unique:
// every gene or transcript row gets its own node, and references are resolved at the end.
type builder struct {
	nodeTable
	firstNodes   paged.List[int32]    // by key: its first node, or none
	repeats      map[int32][]int32    // by key: all its nodes, if it has several
	variants     map[variantKey]int32 // the implied nodes that are not the first of their key
	hasGeneRows  bool
	unlinkedLine int // the line of the first feature of kindUnlinked, or 0

	otherParts paged.List[part] // the parts other than exons and CDSs that may extend their transcript
	firstExons paged.List[part] // of implied nodes only
}

// A variantKey distinguishes the parts that name one ID but cannot be of one transcript.
type variantKey struct {
	key      int32
	geneName string
	strand   Strand
}

// addFeature stores f.
func (b *builder) addFeature(f *feature) error {
	sequence := b.sequences.Add(f.sequence)
	switch {
	case f.kind == kindUnrelated:
		return nil
	case f.kind == kindUnlinked:
		b.orphanCount++
		b.unlinkedLine = cmp.Or(b.unlinkedLine, f.line)
		return nil
	case f.kind.isPart() && f.Len() > math.MaxUint32:
		return wrapLineError(f.line, fmt.Errorf("an exon of %d bases exceeds the limit of 2^32-1", f.Len()))
	}
	n := node{
		Range: f.Range, parentKey: none, geneName: none, kind: kindTranscript, strand: f.strand,
		isImplied: f.kind.isPart(), lacksTranscript: f.lacksTranscript,
	}
	if len(f.parentID) > 0 {
		n.parentKey = b.keys.addKey(sequence, scopeSequence, f.parentID)
	}
	id := f.id
	if len(id) == 0 {
		id = formatRange(f.Range)
	}
	if f.isLocalID && n.parentKey != none {
		n.key = b.keys.addKey(n.parentKey, scopeParent, id)
	} else {
		n.key = b.keys.addKey(sequence, scopeSequence, id)
	}
	for b.firstNodes.Len() < b.keys.Len() {
		b.firstNodes.Add(none)
	}
	if n.isImplied {
		b.addPart(f, b.findOrAddOwner(&n, f.geneName))
		return nil
	}
	n.kind, n.geneName = f.kind, b.addName(f.geneName)
	b.hasGeneRows = b.hasGeneRows || f.kind == kindGene
	b.addRow(&n)
	return nil
}

// addName returns an index of name in geneNames, or none if it is empty. Consecutive rows usually
// have the same name, and share an index.
func (b *builder) addName(name []byte) int32 {
	if len(name) == 0 {
		return none
	}
	if last := b.geneNames.Len() - 1; last >= 0 && bytes.Equal(name, b.geneNames.At(last)) {
		return int32(last)
	}
	return int32(b.geneNames.Add(string(name)))
}

// addRow stores the node of a row. It replaces the node that earlier parts have implied.
func (b *builder) addRow(row *node) {
	if first := *b.firstNodes.At(int(row.key)); first != none {
		if implied := b.getNode(first); implied.isImplied && implied.strand.isCompatible(row.strand) {
			row.fillFrom(implied)
			*implied = *row
			return
		}
	}
	b.addNode(row)
}

func (b *builder) addNode(n *node) (index int32) {
	index = int32(b.nodes.Len())
	b.nodes.Add(*n)
	first := b.firstNodes.At(int(n.key))
	switch {
	case *first == none:
		*first = index
	case b.repeats[n.key] == nil:
		b.repeats[n.key] = []int32{*first, index}
	default:
		b.repeats[n.key] = append(b.repeats[n.key], index)
	}
	return index
}

// findOrAddOwner returns the provisional owner of a part that implies the given node and gene name.
// If the key has several nodes in the end, assignParts selects one of them by position.
func (b *builder) findOrAddOwner(implied *node, name []byte) int32 {
	first := *b.firstNodes.At(int(implied.key))
	if first == none {
		first = b.addNode(implied)
	}
	if n := b.getNode(first); n.strand.isCompatible(implied.strand) {
		n.strand.fillFrom(implied.strand)
		if n.geneName == none {
			n.geneName = b.addName(name)
		}
		if !n.isImplied || len(name) == 0 || bytes.Equal(name, b.getGeneName(n)) {
			return first
		}
	}
	variant := variantKey{implied.key, string(name), implied.strand}
	index, found := b.variants[variant]
	if !found {
		implied.geneName = b.addName(name)
		index = b.addNode(implied)
		b.variants[variant] = index
	}
	return index
}

// addPart stores f as a part of the node owner, unless it adds nothing to what is stored.
func (b *builder) addPart(f *feature, owner int32) {
	n, p := b.getNode(owner), part{f.Start, uint32(f.Len()), owner}
	if n.isImplied {
		extendRange(&n.Range, f.Range)
		if f.isFirstExon {
			b.firstExons.Add(p)
		}
	}
	if count := b.exons.Len(); count > 0 {
		if last := b.exons.At(count - 1); last.owner == owner && containsRange(last.getRange(), f.Range) {
			return
		}
	}
	switch {
	case f.kind != kindOtherPart:
		b.exons.Add(p)
	case n.isImplied || !containsRange(n.Range, f.Range):
		b.otherParts.Add(p)
	}
}
