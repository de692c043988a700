package methylation

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
)

// getOtherCytosines returns unmethylated calls on each cytosine outside CpGs.
func (d dataset) getOtherCytosines(reads int64) (other dataset) {
	for i := 1; i < len(d.bases)-1; i++ {
		if d.bases[i] == fasta.C && d.bases[i+1] != fasta.G {
			other.calls = append(other.calls, call{int64(i), 0, reads, 0})
		} else if d.bases[i] == fasta.G && d.bases[i-1] != fasta.C {
			other.calls = append(other.calls, call{int64(i - 1), 1, reads, 0})
		}
	}
	return other
}

func TestCheck(t *testing.T) {
	d := newDataset(5, 20_000)
	modkit, bismark := func(c call) string { return c.formatModkit("m") }, call.formatBismark
	shiftRows := func(distance int64, formatRow func(call) string) string {
		return d.formatRows(func(c call) string { c.cpg += distance; return formatRow(c) })
	}
	errorCalls := d.getOtherCytosines(1)
	errorCalls.calls = errorCalls.calls[:len(d.calls)]
	for name, text := range map[string]string{
		"sequencing errors": d.formatRows(modkit) + newDataset(6, 500).formatPastEnd() +
			errorCalls.formatRows(modkit),
		"all contexts":             d.formatRows(modkit) + d.getOtherCytosines(200).formatRows(modkit),
		"all contexts, unstranded": d.formatRows(bismark) + d.getOtherCytosines(200).formatRows(bismark),
	} {
		t.Run(name, func(t *testing.T) { checkSites(t, mustRead(t, Options{}, text), d.bases, d.getSites()) })
	}
	for _, c := range []struct{ name, text, expected string }{
		{"no CpG", d.getOtherCytosines(200).formatRows(bismark), "other contexts"},
		{"1-based BED", shiftRows(1, modkit), "off by one base"},
		{"0-based Bismark", shiftRows(-1, bismark), "off by one base"},
		{"1-based bedGraph", shiftRows(1, bismark), "off by one base"},
		{"another assembly", shiftRows(1000, bismark), "seem to be for another assembly"},
		{"past the end", shiftRows(30_000, bismark), "in a sequence of 20000 bases); they lie past the ends"},
		{"other names", strings.ReplaceAll(d.formatRows(modkit), "chr1", "1"),
			`the file has "1", and the DNA that was read has "chr1"`},
	} {
		_, err := matchSites(mustRead(t, Options{}, c.text), d.bases)
		checkError(t, c.name, err, c.expected)
	}
}

// formatPastEnd returns a modkit row of one read for each call, 30 kb downstream.
func (d dataset) formatPastEnd() string {
	return d.formatRows(func(c call) string { return call{c.cpg + 30_000, 0, 1, 1}.formatModkit("m") })
}

func TestSubsequencesAndMaskedBases(t *testing.T) {
	d := newDataset(7, 400_000)
	m := mustRead(t, Options{}, d.formatRows(call.formatBismark)).NewMatcher()
	copy(d.bases[70_000:], bytes.Repeat([]byte{fasta.Unknown}, 50_000))
	for _, r := range [][2]int64{{130_000, 140_000}, {350_000, 400_000}, {65_000, 125_000}, {0, 100}, {99, 300}} {
		m.Begin("chr1", r[0])
		expected := slices.DeleteFunc(d.getSites(), func(s Site) bool {
			return s.Pos < r[0] || s.Pos+2 > r[1] || max(d.bases[s.Pos], d.bases[s.Pos+1]) == fasta.Unknown
		})
		if actual := m.Append(nil, d.bases[r[0]:r[1]]); !slices.Equal(actual, expected) {
			t.Errorf("%v: the %d sites differ from the %d expected", r, len(actual), len(expected))
		}
	}
	if m.Begin("chrM", 0) {
		t.Error("Begin reports calls on chrM")
	}
	if warning, err := m.Check(); err != nil || warning != `no rows for 1 of the 6 sequences: "chrM"` {
		t.Errorf("got %q, %v", warning, err)
	}
}

func TestMinCoverageAppliesAfterPooling(t *testing.T) {
	d := newDataset(8, 20_000)
	expected := slices.DeleteFunc(d.getSites(), func(s Site) bool { return s.Reads < 10 })
	for _, formatRow := range []func(call) string{call.formatBismark, call.formatModbam2bed} {
		checkSites(t, mustRead(t, Options{MinCoverage: 10}, d.formatRows(formatRow)), d.bases, expected)
	}
}
