package methylation

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
)

func TestInputNames(t *testing.T) {
	for argument, expected := range map[string]Input{
		"data/colon-1.cov.gz":   {"colon-1", "data/colon-1.cov.gz"},
		"liver.hap1.bed.gz":     {"liver.hap1", "liver.hap1.bed.gz"},
		"a.CpG_report.txt":      {"a", "a.CpG_report.txt"},
		"tumor 1=x=y.cov":       {"tumor 1", "x=y.cov"},
		"./a=b.bedGraph":        {"a=b", "./a=b.bedGraph"},
		"runs/id=7/calls.bed":   {"calls", "runs/id=7/calls.bed"},
		".cov":                  {".cov", ".cov"},
		"-":                     {"stdin", "-"},
		"normal=data/first.cov": {"normal", "data/first.cov"},
	} {
		in := ParseInput(argument)
		if actual := (Input{in.GetName(), in.Path}); actual != expected {
			t.Errorf("%s: got %v, expected %v", argument, actual, expected)
		}
	}
}

func writeSampleFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"counts.cov":  "chr1 2 2 75 3 1\nchr1 3 3 100 6 0\nchr1 4 4 0 0 2\n",
		"levels.bg":   "chr1 1 2 0.5\n",
		"invalid.cov": "chr1 2 2 75 1 3\n",
		"other.cov":   "1 2 2 75 3 1\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func scanSamples(t *testing.T, options Options, inputs ...Input) *SampleSet {
	t.Helper()
	set, err := options.ReadSamples(t.Context(), inputs, 2)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = set.Close() })
	if err := scanBases(set, 0, twoCpGs); err != nil {
		t.Fatal(err)
	}
	return set
}

func checkCells(t *testing.T, columns []bed.Column, start int64, expected ...string) {
	t.Helper()
	var actual []string
	for _, c := range columns {
		cell := c.Append(nil, bed.Region{Interval: bed.Interval{Start: start, End: int64(len(twoCpGs))}})
		if len(cell) == 0 && !c.Optional {
			t.Errorf("%s is missing, but not optional", c.Name)
		}
		actual = append(actual, c.Name+"="+string(cell))
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestSampleColumns(t *testing.T) {
	writeSampleFiles(t)
	counts := Input{Path: "counts.cov"}
	mixed := scanSamples(t, Options{Format: "bedgraph-fraction"}, counts, Input{"b", "levels.bg"})
	checkCells(t, mixed.IslandColumns(), 0,
		"counts.cpgCovered=2", "counts.methylatedReads=9", "counts.totalReads=12", "counts.methylation=75.00",
		"b.cpgCovered=1", "b.methylatedReads=", "b.totalReads=", "b.methylation=50.00")

	unnamed := scanSamples(t, Options{MinCoverage: 10}, counts)
	checkCells(t, unnamed.IslandColumns(), 0, "cpgCovered=1", "methylation=90.00")
	checkCells(t, unnamed.Columns(), 2,
		"counts.cpgCovered=0", "counts.methylatedReads=0", "counts.totalReads=0", "counts.methylation=")

	checkCells(t, scanSamples(t, Options{}, Input{"a", "counts.cov"}).IslandColumns(), 3,
		"a.cpgCovered=1", "a.methylatedReads=0", "a.totalReads=2", "a.methylation=0.00")

	_, err := scanSamples(t, Options{}, counts, Input{Path: "other.cov"}).Check()
	checkError(t, "Check", err, "other.cov: no sequence name matches")
}

func TestInvalidSamples(t *testing.T) {
	writeSampleFiles(t)
	for _, c := range []struct {
		format    string
		arguments []string
		expected  string
	}{
		{"", []string{"counts.cov", "x/counts.bed"}, `are both named "counts"`},
		{"", []string{"a=-", "b=-"}, "standard input"},
		{"", []string{"a="}, `"a" has no file`},
		{"", []string{"counts.cov", "invalid.cov", "missing.cov"}, "invalid.cov: line 1"},
		{"", []string{"counts.cov", "levels.bg"}, "levels.bg: " + ErrAmbiguousFormat.Error()},
		{"modkit", []string{"counts.cov"}, "expected 18"},
		{"modkit", []string{"counts.cov", "other.cov"}, "no methylation sample has the format modkit"},
	} {
		var inputs []Input
		for _, argument := range c.arguments {
			inputs = append(inputs, ParseInput(argument))
		}
		_, err := Options{Format: c.format}.ReadSamples(t.Context(), inputs, 0)
		checkError(t, c.arguments[0], err, c.expected)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Options{}).ReadSamples(ctx, []Input{{Path: "counts.cov"}}, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected context.Canceled", err)
	}
}
