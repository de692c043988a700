package genes

import (
	"bytes"
	"encoding/binary"

	"github.com/cpgscan/cpgscan/annotate/internal/seqnames"
	"github.com/cpgscan/cpgscan/internal/names"
	"github.com/cpgscan/cpgscan/internal/paged"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A nodeTable holds the genes, transcripts and exons of a file, with almost no pointers.
type nodeTable struct {
	sequences   seqnames.Table
	geneNames   names.List
	keys        keyTable
	nodes       paged.List[node]
	exons       paged.List[part] // exons and CDSs
	orphanCount int              // the number of rows and transcripts that belong to no gene
}

func (t *nodeTable) getNode(index int32) *node { return t.nodes.At(int(index)) }

func (t *nodeTable) getSequence(index int32) int32 { return t.keys.getSequence(t.getNode(index).key) }

// getGeneName returns the gene name of n, which may be empty.
func (t *nodeTable) getGeneName(n *node) []byte {
	if n.geneName == none {
		return nil
	}
	return t.geneNames.At(int(n.geneName))
}

// A node is a gene or a transcript. It has a row of its own, or is implied by the parts that name it.
type node struct {
	ranges.Range
	key, parentKey  int32 // parentKey may be none
	geneName        int32 // an index in geneNames, or none
	kind            kind
	strand          Strand
	isImplied       bool
	lacksTranscript bool // as in feature
}

// fillFrom copies the strand and the gene name of other where n has none.
func (n *node) fillFrom(other *node) {
	n.strand.fillFrom(other.strand)
	if n.geneName == none {
		n.geneName = other.geneName
	}
}

func (n *node) isGene() bool { return n.kind != kindTranscript }

// A part is an exon or a similar range. Its owner is a node, which in an [Annotation] is a locus.
type part struct {
	start  int64
	length uint32
	owner  int32
}

func (p *part) getRange() ranges.Range {
	return ranges.Range{Start: p.start, End: p.start + int64(p.length)}
}

// A keyTable numbers IDs. An ID is qualified by its scope: a sequence, or the key of a parent.
type keyTable struct {
	names.Set // Each entry is the index of the scope, the type of the scope, and the ID.
	buffer    []byte
	recent    [2]int32 // by scope type: the last key added, which the next row usually repeats
}

type scopeType byte

const (
	scopeSequence scopeType = iota
	scopeParent

	scopeSize = 5 // the number of bytes before the ID in an entry
)

func (t *keyTable) addKey(scope int32, typ scopeType, id []byte) int32 {
	t.buffer = append(append(binary.BigEndian.AppendUint32(t.buffer[:0], uint32(scope)), byte(typ)), id...)
	if t.Len() == 0 || !bytes.Equal(t.buffer, t.At(int(t.recent[typ]))) {
		key, _ := t.Add(string(t.buffer))
		t.recent[typ] = int32(key)
	}
	return t.recent[typ]
}

func (t *keyTable) getID(key int32) []byte { return t.At(int(key))[scopeSize:] }

// getSequence returns the index of the sequence that key lies on.
func (t *keyTable) getSequence(key int32) int32 {
	entry := t.At(int(key))
	scope := int32(binary.BigEndian.Uint32(entry))
	if scopeType(entry[scopeSize-1]) == scopeParent {
		return t.getSequence(scope)
	}
	return scope
}
