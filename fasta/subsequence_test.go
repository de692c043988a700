package fasta_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
)

func TestSubsequenceStart(t *testing.T) {
	const tooShort = "too few.*either it was spliced.*or the range runs past the end"
	for _, c := range []struct {
		name          string
		length, start int64
		errorPattern  string
	}{
		{"c:101-200", 100, 100, ""},
		{"c:100-200", 100, 100, ""},
		{"c:101-200", 101, 0, "more than"},
		// Both samtools and bedtools write this form, so the cause of a short record is unknown.
		{"c:101-200", 50, 0, tooShort},
		{"gene::c:100-200(+)", 50, 0, tooShort},
		// Only samtools writes these forms, and it does not splice.
		{"c:101", 50, 100, ""},
		{"c:101-1k", 50, 100, ""},
		{"c:101-200/rc", 50, 100, ""},
	} {
		start, err := fasta.ParseSubsequence(c.name, "").Start(c.length)
		if c.errorPattern != "" {
			expectError(t, err, c.errorPattern)
		} else if err != nil || start != c.start {
			t.Errorf("%s with %d bases starts at %d, error %v; expected %d", c.name, c.length, start, err, c.start)
		}
	}
}

func TestIgnoredPositionsAreReportedBySentinel(t *testing.T) {
	var warnings []error
	options := fasta.Options{Warn: func(warning error) { warnings = append(warnings, warning) }}
	_, err := readAll(fasta.NewReader(strings.NewReader(">c:1-2\nAC\n>c:5-6\nAC\n>c:5-6\nAC\n"), options), 10)
	if len(warnings) != 1 || !errors.Is(warnings[0], fasta.ErrPositionsIgnored) ||
		!errors.Is(err, fasta.ErrPositionsIgnored) {
		t.Errorf("warnings %q, error %v; expected ErrPositionsIgnored once in each", warnings, err)
	}
}

// FuzzParseSubsequence checks that a parsed position names a part of the header, and that its
// coordinates are not negative and do not overflow.
func FuzzParseSubsequence(f *testing.F) {
	for _, name := range []string{
		"chr1:1001-3000", "{chr1}:1k-3k/rc", "x::chr1:1000-3000(-)", "NC_1.1:c3000-1001", "HLA-A*01:01", "chr1:0-2000",
	} {
		f.Add(name, "", uint32(2000))
	}
	f.Add("x", "range=chr1:1001-3000 5'pad=0 strand=-", uint32(2000))
	f.Add("1", "dna:chromosome chromosome:GRCh38:1:1001:3000:-1", uint32(2000))
	f.Fuzz(func(t *testing.T, name, description string, length uint32) {
		s := fasta.ParseSubsequence(name, description)
		if s == (fasta.Subsequence{}) {
			return
		}
		if s.Chrom == "" || !strings.Contains(name, s.Chrom) && !strings.Contains(description, s.Chrom) {
			t.Fatalf("parsed %+v", s)
		}
		if start, err := s.Start(int64(length)); err == nil && (start < 0 || start+int64(length) < start) {
			t.Fatalf("%+v starts at %d", s, start)
		}
	})
}
