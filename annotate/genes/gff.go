package genes

import (
	"bytes"
	"fmt"

	"github.com/cpgscan/cpgscan/internal/position"
)

// The column indices of GTF and GFF3.
const (
	gffSequence, gffType, gffStart, gffEnd, gffStrand, gffAttributes = 0, 2, 3, 4, 6, 8

	gffColumnCount = 9
)

// maxCachedTypes exceeds the number of types in an annotation, and bounds the memory for any other table.
const maxCachedTypes = 1000

// lookUpKind is [classifyType] with a cache.
func (p *rowParser) lookUpKind(featureType []byte) kind {
	k, found := p.kinds[string(featureType)]
	if !found {
		k = classifyType(string(featureType))
		if len(p.kinds) < maxCachedTypes {
			p.kinds[string(featureType)] = k
		}
	}
	return k
}

// parseGFFRow appends the features of a row of GTF or GFF3.
func (p *rowParser) parseGFFRow(cells *[gffColumnCount][]byte) error {
	f := feature{line: p.line, kind: p.lookUpKind(cells[gffType])}
	first, isFirstValid := position.ParseCoordinate(cells[gffStart])
	if f.kind == kindUnrelated {
		// A sequence without genes still belongs to the assembly. A header row names no sequence.
		if isFirstValid {
			f.sequence = decodePercent(cells[gffSequence])
			p.features = append(p.features, f)
		}
		return nil
	}
	last, isLastValid := position.ParseCoordinate(cells[gffEnd])
	switch {
	case !isFirstValid || !isLastValid:
		return newPositionError(cells[gffStart], cells[gffEnd])
	case first == 0 || last < first:
		return fmt.Errorf("%d to %d is not a range: expected 1 <= start <= end", first, last)
	}
	strand, err := parseStrand(cells[gffStrand])
	if err != nil {
		return err
	}
	var a attributes
	a.parse(cells[gffAttributes])
	f.Start, f.End, f.strand = first-1, last, strand
	f.sequence, f.geneName = a.decodeText(cells[gffSequence]), a.decodeText(a.geneName)
	f.isFirstExon = f.kind == kindExon && string(a.exonNumber) == "1"
	p.appendGFFFeatures(&f, &a)
	return nil
}

// appendGFFFeatures sets the IDs of f from its attributes and appends it, once for each transcript
// that it is a part of.
func (p *rowParser) appendGFFFeatures(f *feature, a *attributes) {
	hasGTFIDs := len(a.geneID) > 0 || len(a.transcriptID) > 0
	if hasGTFIDs && !a.isGFF3 { // GTF that was converted from GFF3 may keep ID and Parent.
		a.id, a.parents, a.derivesFrom = nil, nil, nil
	}
	if f.kind == kindTranscript && len(a.parents) == 0 && len(a.derivesFrom) > 0 { // as for a mature miRNA
		f.kind, a.parents = kindOtherPart, a.derivesFrom
	}
	a.parents = bytes.Trim(a.parents, ", ")
	switch {
	case f.kind.isPart() && len(a.parents) > 0:
		p.appendPartOfEachParent(f, a)
		return
	case !f.kind.isPart() && (len(a.id) > 0 || len(a.parents) > 0):
		f.setGFF3IDs(a)
	case hasGTFIDs:
		f.setGTFIDs(a)
	case f.kind == kindCDS && len(a.id) > 0: // Bacterial gene finders write only such rows.
		f.id, f.lacksTranscript = a.decodeID(a.id), true
	case f.kind == kindGene:
		f.id, f.geneName = a.bareWord, firstNonEmpty(f.geneName, a.decodeText(a.name))
	case f.kind == kindTranscript && len(a.bareWord) > 0: // The parts of AUGUSTUS's transcripts have the IDs.
		f.kind = kindUnrelated
	case f.kind == kindOtherPart && len(a.id) > 0: // In RefSeq, a UTR may belong to the whole sequence.
		f.kind = kindUnrelated
	default:
		f.kind = kindUnlinked
	}
	p.features = append(p.features, *f)
}

func (p *rowParser) appendPartOfEachParent(f *feature, a *attributes) {
	geneID := a.decodeID(a.geneID)
	for parent := range bytes.SplitSeq(a.parents, []byte(",")) {
		f.id, f.parentID = a.decodeID(bytes.TrimSpace(parent)), geneID
		if bytes.Equal(f.id, geneID) {
			f.parentID = nil
		}
		if len(f.id) > 0 {
			p.features = append(p.features, *f)
		}
	}
}

// setGFF3IDs sets the IDs of a gene or transcript from ID and Parent.
func (f *feature) setGFF3IDs(a *attributes) {
	f.id = a.decodeID(a.id)
	parent, _ := cutAtByte(a.parents, ',')
	geneID := a.decodeID(a.geneID)
	switch {
	case f.kind != kindGene && len(parent) > 0:
		f.kind, f.parentID = kindTranscript, a.decodeID(parent)
		f.isLocalID = bytes.Equal(f.id, f.parentID) // Some files give a gene and its transcript one ID.
	case f.kind == kindTranscript && len(geneID) > 0 && !bytes.Equal(geneID, f.id):
		f.parentID = geneID
	default:
		f.geneName = firstNonEmpty(f.geneName, a.decodeText(a.name))
	}
}

// setGTFIDs sets the IDs of any feature from gene_id and transcript_id.
func (f *feature) setGTFIDs(a *attributes) {
	geneID := a.decodeID(firstNonEmpty(a.geneID, a.transcriptID))
	switch {
	case f.kind.isPart() && len(a.transcriptID) == 0:
		f.id, f.lacksTranscript = geneID, true
	case f.kind == kindGene || len(a.transcriptID) == 0:
		f.id, f.geneName = geneID, firstNonEmpty(f.geneName, a.decodeText(a.name))
	default:
		f.id, f.parentID, f.isLocalID = a.transcriptID, geneID, true
		if f.kind == kindSpecialGene {
			f.kind = kindTranscript
		}
	}
}
