package genes

import (
	"fmt"
	"strings"

	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A Strand is the direction in which a gene is transcribed.
type Strand byte

// The strands.
const (
	Forward Strand = '+'
	Reverse Strand = '-'
	Unknown Strand = '.' // Such a gene has no known transcription start.
)

func parseStrand(cell []byte) (Strand, error) {
	switch string(cell) {
	case "+":
		return Forward, nil
	case "-":
		return Reverse, nil
	case ".", "?":
		return Unknown, nil
	}
	return 0, fmt.Errorf("%.40q is not a strand: expected '+', '-' or '.'", cell)
}

// isCompatible reports whether s and other can be the strand of one gene.
func (s Strand) isCompatible(other Strand) bool {
	return s == other || s == Unknown || other == Unknown
}

// fillFrom sets s to other if s is unknown.
func (s *Strand) fillFrom(other Strand) {
	if *s == Unknown {
		*s = other
	}
}

// A kind is the class of a feature's type.
type kind uint8

const (
	kindUnrelated kind = iota // a feature that is no part of a gene, such as a repeat
	kindUnlinked              // a part of a gene whose row does not say of which gene

	kindGene        // the type "gene"
	kindSpecialGene // a type such as pseudogene or ncRNA_gene, which some files also use for transcripts
	kindTranscript  // a transcript, or a gene if other transcripts name it as their parent

	kindExon
	kindCDS
	kindOtherPart // a UTR, a codon or a processed product
)

// isPart reports whether features of kind k are parts of a transcript.
func (k kind) isPart() bool { return k >= kindExon }

// classifyType returns the kind of a Sequence Ontology term or a GenBank feature key.
func classifyType(featureType string) kind {
	lowerType := strings.ToLower(featureType)
	hasSuffix := func(suffixes ...string) bool {
		for _, suffix := range suffixes {
			if strings.HasSuffix(lowerType, suffix) {
				return true
			}
		}
		return false
	}
	switch {
	case lowerType == "gene":
		return kindGene
	case lowerType == "cds":
		return kindCDS
	case hasSuffix("gene"):
		return kindSpecialGene
	case hasSuffix("exon"):
		return kindExon
	case hasSuffix("utr", "start_codon", "stop_codon"):
		return kindOtherPart
	case hasSuffix("gene_segment", "rna", "transcript", "transcript_variant", "ribozyme"):
		return kindTranscript
	}
	return kindUnrelated
}

// A feature is a gene, a transcript or a part of one, in a form that is independent of the
// file's format. Its slices may point into the input.
type feature struct {
	ranges.Range
	line     int
	sequence []byte
	// id identifies the gene or transcript that the feature is, or is a part of. parentID, which
	// may be empty, identifies the parent of that gene or transcript.
	id, parentID []byte
	geneName     []byte
	kind         kind
	strand       Strand
	// isLocalID is true if id is unique only among the children of parentID, as in GTF.
	isLocalID bool
	// lacksTranscript is true for a part that names no transcript, such as a CDS that names only
	// its gene. The 5' end of such parts is not a transcription start.
	lacksTranscript bool
	isFirstExon     bool // true for an exon with the number 1
}

// firstNonEmpty returns a, or b if a is empty.
func firstNonEmpty(a, b []byte) []byte {
	if len(a) > 0 {
		return a
	}
	return b
}

// wrapLineError prefixes err with a line number.
func wrapLineError(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }
