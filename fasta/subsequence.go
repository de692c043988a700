package fasta

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/internal/position"
)

// maxChromLength keeps a preview from retaining a long description as the name of a sequence.
const maxChromLength = 255

// A Subsequence is the position of a record on the longer sequence that it was extracted from,
// as its header states it. The zero value means that the header holds no position.
type Subsequence struct {
	Chrom   string // the name of the longer sequence
	Reverse bool   // the record is the reverse complement

	from, to       int64 // as written in the header
	mayBeZeroBased bool  // from may be 0-based, as bedtools writes it, and not 1-based
	// mayBeClipped is true if the header can only come from samtools, which keeps the requested end
	// in the header when Chrom ends before it. A short record then still starts at from.
	mayBeClipped bool
}

// ParseSubsequence parses the position in a header of one of these forms:
//
//	samtools  chr1:1001-3000  chr1:1k-3k  chr1:1001  {chr1}:1001-3000  chr1:1001-3000/rc
//	bedtools  chr1:1000-3000  chr1:1000-3000(-)  NAME::chr1:1000-3000(+)
//	NCBI      NC_000001.11:1001-3000  NC_000001.11:c3000-1001
//	UCSC      NAME range=chr1:1001-3000 5'pad=0 3'pad=0 strand=-
//	Ensembl   NAME dna:chromosome chromosome:GRCh38:1:1001:3000:-1
func ParseSubsequence(name, description string) Subsequence {
	// This test keeps the millions of headers without a position from being parsed.
	if strings.IndexByte(name, ':') < 0 && !strings.HasSuffix(name, "/rc") && !strings.HasPrefix(name, "{") &&
		!strings.Contains(description, ":") {
		return Subsequence{}
	}
	for word := range strings.FieldsSeq(description) {
		if s := parseUCSCRange(word, description); s.isValid() {
			return s
		}
		if s := parseEnsemblRange(word); s.isValid() {
			return s
		}
	}
	for _, parse := range []func(string) Subsequence{parseEnsemblRange, parseNCBIReverseRange, parseRegionName} {
		if s := parse(name); s.isValid() {
			return s
		}
	}
	return Subsequence{}
}

func (s Subsequence) isValid() bool {
	return s.Chrom != "" && len(s.Chrom) <= maxChromLength &&
		s.from <= s.to && (s.from > 0 || s.from == 0 && s.mayBeZeroBased)
}

func parseUCSCRange(word, description string) Subsequence {
	region, isRange := strings.CutPrefix(word, "range=")
	if !isRange {
		return Subsequence{}
	}
	chrom, rangeText, _ := position.SplitRegion(region)
	from, to, ok := position.ParseRange(rangeText)
	if !ok || to == position.OpenEnd {
		return Subsequence{}
	}
	isReverse := strings.Contains(description, "strand=-")
	return Subsequence{Chrom: strings.Clone(chrom), Reverse: isReverse, from: from, to: to}
}

func parseEnsemblRange(word string) Subsequence {
	if strings.Count(word, ":") != 5 {
		return Subsequence{}
	}
	fields := strings.Split(word, ":") // coordinate system, assembly, name, from, to, strand
	from, fromErr := strconv.ParseUint(fields[3], 10, 62)
	to, toErr := strconv.ParseUint(fields[4], 10, 62)
	if fromErr != nil || toErr != nil || fields[5] != "1" && fields[5] != "-1" {
		return Subsequence{}
	}
	return Subsequence{Chrom: strings.Clone(fields[2]), Reverse: fields[5] == "-1", from: int64(from), to: int64(to)}
}

func parseNCBIReverseRange(name string) Subsequence {
	chrom, rangeText, _ := position.SplitRegion(name)
	if rangeText, ok := strings.CutPrefix(rangeText, "c"); ok {
		if to, from, ok := position.ParseRange(rangeText); ok {
			return Subsequence{Chrom: chrom, Reverse: true, from: from, to: to}
		}
	}
	return Subsequence{}
}

// parseRegionName parses a name that samtools or bedtools wrote.
func parseRegionName(name string) Subsequence {
	name, hasReverseSuffix := strings.CutSuffix(name, "/rc")
	name, strand := cutStrand(name)
	_, region, hasFeatureName := strings.Cut(name, "::")
	if !hasFeatureName {
		region = name
	}
	chrom, rangeText, _ := position.SplitRegion(region)
	if position.TrimBraces(region) != region || hasReverseSuffix && rangeText == "" { // a whole sequence
		chrom, rangeText = region, "1"
	}
	from, to, ok := position.ParseRange(rangeText)
	// A leading zero marks the name of an allele, such as HLA-A*01:01.
	hasLeadingZero := len(rangeText) > 1 && rangeText[0] == '0' && '0' <= rangeText[1] && rangeText[1] <= '9'
	if !ok || rangeText == "" || hasLeadingZero {
		return Subsequence{}
	}
	isReverse := hasReverseSuffix || strand == "(-)"
	s := Subsequence{Chrom: position.TrimBraces(chrom), Reverse: isReverse, from: from, to: to}
	hasTwoIntegers := to != position.OpenEnd && rangeText[0] != '-' && strings.Trim(rangeText, "0123456789") == "-"
	s.mayBeZeroBased = hasTwoIntegers && !hasReverseSuffix && chrom == s.Chrom
	s.mayBeClipped = !s.mayBeZeroBased
	return s
}

func cutStrand(name string) (rest, strand string) {
	for _, strand := range []string{"(+)", "(-)", "(.)", "()"} {
		if rest, ok := strings.CutSuffix(name, strand); ok {
			return rest, strand
		}
	}
	return name, ""
}

// Start returns the 0-based coordinate on Chrom at which the subsequence begins. The length of its
// record determines whether the header is 0-based or 1-based; a length that fits neither is an error.
func (s Subsequence) Start(length int64) (int64, error) {
	switch {
	case s.mayBeZeroBased && length == s.to-s.from:
		return s.from, nil
	case s.matchesLength(length), s.mayBeClipped && length <= s.to-s.from:
		return s.from - 1, nil
	case length > s.to-s.from:
		return 0, fmt.Errorf("it has %d bases, more than its header's range of %d to %d holds", length, s.from, s.to)
	}
	return 0, fmt.Errorf("it has %d bases, too few for its header's range of %d to %d; either it was spliced, "+
		"as by 'bedtools getfasta -split', or the range runs past the end of the sequence; "+
		"extract the unspliced range, or correct the end in the header", length, s.from, s.to)
}

// matchesLength reports whether length is exactly that of the header's range.
func (s Subsequence) matchesLength(length int64) bool {
	return s.mayBeZeroBased && length == s.to-s.from || s.from > 0 && length-1 == s.to-s.from
}
