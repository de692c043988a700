package methylation

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

var twoCpGs = []byte{fasta.A, fasta.C, fasta.G, fasta.C, fasta.G}

func TestKnownAnswers(t *testing.T) {
	levels := []Site{{1, 2, 1.005}, {3, 1, 0.1225}}
	for _, c := range []struct {
		text, format string
		scale        Scale
		expected     []Site
	}{
		{"track type=bedGraph\nchr1 1 2 0.5\nchr1 2 3 100\nchr1 3 5 12.25\nchr1 4 5 nan",
			"bedGraph", Percentages, levels},
		{"track description=\"methylation fractions\"\nchr1 1 2 5e-03\nchr1 2 3 1\nchr1 3 5 0,1225",
			"bedGraph", Fractions, levels},
		{"chr1 1 2 0 4\nchr1 2 3 1 100\nchr1 3 4 1 6",
			"bedGraph with coverage", Fractions, []Site{{1, 104, 100}, {3, 6, 6}}},
		{"chr1 1 2 0 4\nchr1 2 3 1 100\nchr1 3 4 50 6",
			"bedGraph with coverage", Percentages, []Site{{1, 104, 1}, {3, 6, 3}}},
		{"chr1 2e+00 2.0 1e+02 1e+05 0", "Bismark coverage", ReadCounts, []Site{{1, 100_000, 100_000}}},
		// The coverage includes a read with neither C nor T.
		{"chr1.2 chr1 2 F 20 25.00 70.00", "methylKit", Percentages, []Site{{1, 19, 5}}},
		// Of 10 reads, 2 are methylated, 3 are canonical, 2 have another modification and 3 have no call.
		{"chr1 1 2 5mC 500 + 1 2 0,0,0 10 28.57\nchr1 3 4 5mC 0 + 3 4 0,0,0 4 nan", "modbam2bed bedMethyl", Percentages,
			[]Site{{1, 7, 2}}},
		{"chr1 1 2 . 1000 + 1 2 0,0,0 2000 25", "ENCODE bedMethyl", Percentages, []Site{{1, 2000, 500}}},
	} {
		calls := mustRead(t, Options{}, c.text)
		checkSites(t, calls, twoCpGs, c.expected)
		if calls.Format() != c.format || calls.Scale() != c.scale {
			t.Errorf("%q: read as %s of %s, expected %s of %s",
				c.text, calls.Format(), calls.Scale(), c.format, c.scale)
		}
	}
}

func TestAmbiguousScale(t *testing.T) {
	const text = "chr1 1 2 0.5\n"
	_, err := Read(strings.NewReader(text))
	checkError(t, text, err, "bedgraph-percent and bedgraph-fraction")
	if !errors.Is(err, ErrAmbiguousFormat) {
		t.Errorf("got %v, expected ErrAmbiguousFormat", err)
	}
	checkSites(t, mustRead(t, Options{Format: "bedgraph-percent"}, text), twoCpGs, []Site{{1, 1, 0.005}})
	checkSites(t, mustRead(t, Options{Format: "bedgraph-fraction"}, text), twoCpGs, []Site{{1, 1, 0.5}})
}

func TestInvalidOptions(t *testing.T) {
	for options, expected := range map[Options]string{
		{Format: "bedgraph-fraction"}: `column 4 (fraction) is "50"`,
		{Format: "modkit"}:            "modkit bedMethyl, the row has 4 columns; expected 18",
		{Format: "bam"}:               `unknown methylation format "bam"; expected one of bedgraph-fraction, `,
		{MinCoverage: -1}:             "expected at least 0",
		{MinCoverage: 2}:              ErrNoReadCounts.Error(),
	} {
		_, err := options.Read(strings.NewReader("chr1 1 2 50"))
		checkError(t, options.Format, err, expected)
	}
}

func TestSavedVariants(t *testing.T) {
	d := newDataset(2, 20_000)
	clean := d.formatRows(call.formatBismark)
	const header = "chr\tstart\tend\t% methylated\tM\tU\n"
	for name, text := range map[string]string{
		"gzip":           fixture.Gzip(t, clean),
		"Windows":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"headers":        "# sample 1\n" + header + clean + header,
		"empty rows":     strings.ReplaceAll(clean, "\n", "\n\t\t\t\t\t\n\n"),
		"decimal commas": strings.ReplaceAll(clean, ".", ","),
		"quotes":         `"` + strings.NewReplacer("\t", "\"\t\"", "\n", "\"\n\"").Replace(clean) + `"`,
		"floats":         strings.ReplaceAll(clean, "\n", ".0\n"),
		"no reads":       "chr1\t7\t7\tNaN\t0\t0\n" + clean,
	} {
		t.Run(name, func(t *testing.T) { checkSites(t, mustRead(t, Options{}, text), d.bases, d.getSites()) })
	}
}

func TestRowsInAnyOrder(t *testing.T) {
	d := newDataset(3, 700_000)
	clean := d.formatRows(call.formatBismark)
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(clean, "chr1", "chr2") + clean))
	if len(lines) < 2*sortBatchSize {
		t.Fatalf("%d rows do not make three runs", len(lines))
	}
	checkSites(t, mustRead(t, Options{}, strings.Join(lines, "")), d.bases, d.getSites())
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	checkSites(t, mustRead(t, Options{}, strings.Join(lines, "")), d.bases, d.getSites())
}

func TestInvalidFiles(t *testing.T) {
	valid := call{4, 0, 9, 3}
	for text, expected := range map[string]string{
		"":                                  "no methylation calls",
		"chr1,5,5,50,1,1":                   `line 1: the columns of "chr1,5,5,50,1,1" are not separated by tabs`,
		">chr1\nACGT":                       `line 1: ">chr1" is not a row of methylation calls`,
		"chr1\t0\t900\tCpG:80\t950\t.":      "is not a row of methylation calls",
		"chr1\t5\t5\t\t1\t3":                "a cell is empty",
		"chr1 0 900 55":                     `bedGraph, column 3 (end) is "900"; expected the end of one base`,
		"chr1 0 0 50 1 1":                   `column 2 (start) is "0"; expected a 1-based position`,
		"chr1 5 5 50 1 1\nchr1 9 9 50":      "line 2: the previous rows are Bismark coverage, but the row has 4",
		"chr1 5 5 50 2 4":                   `Bismark coverage, column 4 (percentage) is "50"; expected the level that`,
		"chr1 5 5 NA 2 4":                   `column 4 (percentage) is "NA"`,
		"chr1 4,000 4,000 50 1 1":           `column 2 (start) is "4,000"; expected a position`,
		"chr1 4 5 -0.3":                     `column 4 (percentage) is "-0.3"`,
		"chr1 4 5 80 12":                    "a level that an integer number of the reads gives",
		"chr1 5 5 100 99999999999 0":        "expected a read count",
		"chr1 4 5 . 20 + 4 5 0,0,0 20 0.1":  `ENCODE bedMethyl, column 11 (percentage) is "0.1"`,
		valid.formatModkit("h"):             `codes such as "h"`,
		valid.formatModkit("m,m,C"):         `codes such as "m,m,C"`,
		valid.formatMethBat("hap3"):         `MethBat pileup, column 8 (haplotype) is "hap3"`,
		"chr start end level\nchr a b c":    "line 2",
		"chr start end depth\nchr1 4 5 20":  `column 4 (percentage) is "depth"; expected a header`,
		`track name="s methylation counts"`: "declares read depths",
		`track name="logit transformed"`:    "declares logits",
	} {
		_, err := Read(strings.NewReader(text))
		checkError(t, text, err, expected)
	}
}

func TestPackCounts(t *testing.T) {
	for x := 1.0; x <= 3*maxReads; x = math.Ceil(x * 1.001) {
		reads := int64(x)
		for _, methylated := range []int64{0, reads / 2, reads} {
			if r, m := unpackCounts(packCounts(reads, methylated)); r != reads || m != methylated {
				t.Fatalf("%d of %d is unpacked as %d of %d", methylated, reads, m, r)
			}
		}
	}
}
