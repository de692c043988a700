package genes

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

func TestDialects(t *testing.T) {
	genes := simulateGenes(1)
	for name, d := range dialects {
		t.Run(name, func(t *testing.T) {
			rows := d.formatRows(genes)
			compareWithReference(t, readText(t, strings.Join(rows, "")), genes)
			rows = append(rows, rows...)
			rand.New(rand.NewPCG(2, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			compareWithReference(t, readText(t, strings.Join(rows, "")), genes)
		})
	}
}

func TestFormatsAndSavedForms(t *testing.T) {
	genes := simulateGenes(3)
	gtf, bed12 := formatGTF(genes), formatBED12(genes)
	convertToScientific := func(text string) string {
		return regexp.MustCompile(`\t\d{3,}\t\d+\t`).ReplaceAllStringFunc(text, func(cells string) string {
			converted := "\t"
			for cell := range strings.FieldsSeq(cells) {
				value, _ := strconv.ParseFloat(cell, 64)
				converted += strconv.FormatFloat(value, 'e', -1, 64) + "\t"
			}
			return converted
		})
	}
	for name, text := range map[string]string{
		"gzip":    fixture.Gzip(t, gtf),
		"Windows": "\ufeff" + strings.ReplaceAll(gtf, "\n", "\r\n"),
		"headers": "##gff-version 2\ntrack name=genes\n" +
			"seqname\tsource\tfeature\tstart\tend\tscore\tstrand\tframe\tattribute\n" + gtf,
		"empty rows":  strings.ReplaceAll(gtf, "\n", "\n\t\t\t\t\t\t\t\t\n\n"),
		"scores":      strings.ReplaceAll(gtf, "\t.\t+", "\t0,95\t+"),
		"spreadsheet": regexp.MustCompile(`gene_id.*`).ReplaceAllString(strings.ReplaceAll(gtf, `"`, `""`), `"$0"`),
		"R":           convertToScientific(gtf),
		"FASTA":       gtf + "##FASTA\n>chr1\nACGT\n",
		"rows after unwrapped FASTA": formatGTF(genes[:30]) + "##FASTA\n>chr1\n" + strings.Repeat("ACGT", 1<<19) +
			"\n>chr2\nACGT\n" + formatGTF(genes[30:]),
		"BED12":                bed12,
		"BED12 from R":         convertToScientific(bed12),
		"BED12, extra columns": strings.ReplaceAll(bed12, ",\n", "\tx\ty\n"),
		"GenBank":              formatGenBank(genes),
		"GenBank, gzip":        fixture.Gzip(t, formatGenBank(genes)),
	} {
		t.Run(name, func(t *testing.T) { compareWithReference(t, readText(t, text), genes) })
	}
}

func replaceSpaces(text string) string { return strings.ReplaceAll(text, " ", "\t") }

// invalidFiles maps each file to a substring of its error.
var invalidFiles = map[string]string{
	"":                           "no genes",
	">chr1\nACGT":                "no genes",
	"chr1 . gene 1 9 . + . ID=a": `line 1: "chr1 . gene 1 9 . + . ID=a" is not a row of GTF, GFF3 or BED12`,

	insertTabs("c . gene 1,000 2,000 . + . ID=a"): `"1,000" to "2,000" are not positions`,
	insertTabs("c . gene 1.5 2e+03 . + . ID=a"):   "are not positions",
	insertTabs("c . gene 0 9 . + . ID=a"):         "expected 1 <= start",
	insertTabs("#\nc . gene 9 1 . - . ID=a"):      "line 2: 9 to 1 is not a range",
	insertTabs("c . gene 1 9 . -1 . ID=a"):        "not a strand",
	insertTabs("c . gene 1 9 . . . ID=a"):         "no gene has a strand",
	insertTabs("c . exon 1 9 . + . name x"):       "its gene is not known",
	insertTabs("c . exon 1 5e9 . + . Parent=a"):   "exceeds the limit",

	insertTabs("c . mRNA 1 9 . + . ID=a;Parent=b\nc . mRNA 1 9 . + . ID=b;Parent=a"): "cycle",

	replaceSpaces("c 0 1,000 a 0 + 0 0 0 1 1000 0"):             `"0" to "1,000" are not positions`,
	replaceSpaces("c 0 90 a 0 +"):                               "BED with 6 columns",
	replaceSpaces("c 0 1 m 9 + 0 1 255,0,0 9 50.00 4 5 0"):      "not BED12",
	replaceSpaces("c 0 90 a 0 x 0 0 0 1 90 0"):                  "not a strand",
	replaceSpaces("c 0 90 a 0 + 0 0 0 0 90 0"):                  `blockCount is "0"`,
	replaceSpaces("c 0 90 a 0 + 0 0 0 1 10,10 0,80"):            "more values than blockCount",
	replaceSpaces("c 0 90 a 0 + 0 0 0 3 10,10 0,80"):            "block 3 of 3",
	replaceSpaces("c 0 90 a 0 + 0 0 0 2 10,10 0,70"):            "must ascend from chromStart to chromEnd",
	replaceSpaces("c 0 90 a 0 + 0 0 0 2 85,10 0,80"):            "must ascend",
	replaceSpaces("c 100 190 a 0 + 0 0 0 2 10,10 100,180"):      "must ascend",
	formatGenBankRecord("c", formatGenBankFeature("gene", "x")): "line 4",
}

func TestInvalidFiles(t *testing.T) {
	for text, expected := range invalidFiles {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestSentinelErrors(t *testing.T) {
	record := formatGenBankRecord("c", formatGenBankFeature("source", "1..100"))
	if _, err := Read(strings.NewReader(record)); !errors.Is(err, ErrNoGenes) {
		t.Errorf("GenBank without genes: got %v", err)
	}
	if _, err := Read(iotest.ErrReader(iotest.ErrTimeout)); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("failed read: got %v", err)
	}
	options := Options{PromoterWindow: &Window{Upstream: MaxWindowExtent + 1}}
	if _, err := options.Read(strings.NewReader(record)); !errors.Is(err, ErrWindow) {
		t.Errorf("wide window: got %v", err)
	}
}

func TestErrorLineAfterSeveralBatches(t *testing.T) {
	const validLines = "# comment\nc\t.\tgene\t1\t9\t.\t+\t.\tID=g\n"
	const repeatCount = 3 * batchSize / len(validLines)
	for _, invalid := range []string{"no row", "c\t.\texon\t1\t5e9\t.\t+\t.\tParent=g", strings.Repeat("x ", 1<<20)} {
		_, err := Read(strings.NewReader(strings.Repeat(validLines, repeatCount) + invalid + "\nno row either\n"))
		expected := fmt.Sprintf("line %d: ", 2*repeatCount+1)
		if err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%.20q: got %v, expected the prefix %q", invalid, err, expected)
		}
	}
}

// checkInvariants reads text and, if it is valid, checks that its genes are consistent.
func checkInvariants(t *testing.T, text string) {
	a, err := Read(strings.NewReader(text))
	if err != nil {
		return
	}
	for gene := range a.All() {
		if gene.Start < 0 || gene.Len() < 1 || (gene.Strand == Unknown) != (len(gene.Starts) == 0) {
			t.Fatalf("invalid gene %+v", gene)
		}
		for _, start := range gene.Starts {
			nearest := a.Nearest(bed.Interval{Chrom: gene.Chrom, Start: start, End: start + 1})
			if start < gene.Start || start >= gene.End || nearest.Class != Promoter || nearest.Distance != 0 {
				t.Fatalf("start %d of %+v: got %+v", start, gene, nearest)
			}
		}
		overlapping := a.Overlapping(gene.Interval)
		if !slices.ContainsFunc(overlapping, func(g Gene) bool { return g.Interval == gene.Interval }) {
			t.Fatalf("%+v does not overlap itself", gene)
		}
		for _, other := range overlapping {
			n := len(other.Exons)
			if n > 0 && (other.Exons[0].Start < other.Start || other.Exons[n-1].End > other.End) {
				t.Fatalf("%+v has an exon outside it", other)
			}
		}
	}
}

func FuzzGFF(f *testing.F) {
	for _, d := range dialects {
		f.Add(strings.Join(d.formatRows(simulateGenes(1)[:1]), ""))
	}
	for _, c := range locusCases {
		f.Add(insertTabs(c.rows))
	}
	f.Fuzz(checkInvariants)
}

func FuzzBED12(f *testing.F) {
	f.Add(formatBED12(simulateGenes(1)[:2]))
	for text := range invalidFiles {
		if strings.HasPrefix(text, "c\t0\t") {
			f.Add(text)
		}
	}
	f.Fuzz(checkInvariants)
}

func BenchmarkRead(b *testing.B) {
	var genes []simulatedGene
	for seed := range uint64(200) {
		for _, gene := range simulateGenes(seed) {
			gene.Chrom = fmt.Sprint(gene.Chrom, "_", seed)
			genes = append(genes, gene)
		}
	}
	text := formatGTF(genes)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		readText(b, text)
	}
}
