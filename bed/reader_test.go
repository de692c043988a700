package bed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/cpgscan/cpgscan/internal/decompress"
)

func readAll(src io.Reader) (rows []Region, err error) {
	for r := NewReader(src); ; {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
}

func compress(text string) string {
	var b bytes.Buffer
	_ = bgzip(&b, []byte(text), 1000)
	return b.String()
}

const clean = "chr1\t0\t10\ttrack\nchr1\t20\t5000000000\ntrack\t7\t7\tb\n"

// buildVariants returns the file clean in the forms in which users save it.
func buildVariants() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	quote := strings.NewReplacer("chr1", `"chr1"`, "\ttrack", "\t\"track\"", "20", `"20"`)
	return map[string]string{
		"clean":            clean,
		"unterminated":     strings.TrimSuffix(clean, "\n"),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"spaces":           strings.ReplaceAll(clean, "\t", "  "),
		"padded":           strings.NewReplacer("\t", " \t ", "\n", " \n ").Replace(clean),
		"empty cells":      strings.ReplaceAll(clean, "\n", "\t\t0\t+\n\t\t\n"),
		"dots":             strings.ReplaceAll(clean, "\n", "\t.\n"),
		"headers":          "browser position chr1:1-9\ntrack name=\"a b\"\ntrack\n#chrom\tstart\n\n" + clean,
		"column names":     "Chromosome\tStart\tEnd\tName\n" + clean + "chrom chromStart chromEnd\n",
		"quotes":           quote.Replace(clean),
		"UCSC table":       "#bin\tchrom\n585\t" + strings.Replace(clean, "\n", "\n0\t", 2),
		"R notation":       strings.NewReplacer("20", "2e+01", "5000000000", "5e+09", "10", "10.0").Replace(clean),
		"byte-order marks": "\ufeff" + strings.ReplaceAll(clean, "\n", "\n\ufeff"),
		"quoted mark":      strings.Replace(clean, "chr1", "\"\ufeffchr1\"", 1),
		"double mark":      "\ufeff\ufeff" + clean,
		"UTF-16":           utf16,
		"gzip":             compress("\ufeff"+clean[:9]) + compress(clean[9:]),
	}
}

func TestReaderAcceptsFilesAsSaved(t *testing.T) {
	expected := []Region{
		{Interval: Interval{"chr1", 0, 10}, Label: "track"},
		{Interval: Interval{"chr1", 20, 5_000_000_000}},
		{Interval: Interval{"track", 7, 7}, Label: "b"},
	}
	for name, text := range buildVariants() {
		for _, src := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got, err := readAll(src); err != nil || !slices.Equal(got, expected) {
				t.Errorf("%s: got %v, %v", name, got, err)
			}
		}
	}
}

func TestReaderKeepsSpacesInAName(t *testing.T) {
	rows, err := readAll(strings.NewReader("chr1\t1\t2\tCpG: 111\t5\n"))
	if err != nil || rows[0].Label != "CpG: 111" {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestReaderDetectsIndexColumn(t *testing.T) {
	for text, expected := range map[string]Region{
		"585\tchr1\t34\t48\tCpG: 5\t14\n":  {Interval: Interval{"chr1", 34, 48}, Label: "CpG: 5"},
		"585\t1\t34\t48\tCpG: 5\t14\n":     {Interval: Interval{"1", 34, 48}, Label: "CpG: 5"},
		"585\t1\t34\t48\t5\n":              {Interval: Interval{"585", 1, 34}, Label: "48"},
		"#chr start end\n585 1 34 48\n":    {Interval: Interval{"585", 1, 34}, Label: "48"},
		"chr start end\nchr1 1 34 48\n":    {Interval: Interval{"chr1", 1, 34}, Label: "48"},
		"chr start end\ndmr1 chr1 34 48\n": {Interval: Interval{"chr1", 34, 48}},
		"585\t1\t34\tCpG: 5\n":             {Interval: Interval{"585", 1, 34}, Label: "CpG: 5"},
	} {
		if rows, err := readAll(strings.NewReader(text)); err != nil || !slices.Equal(rows, []Region{expected}) {
			t.Errorf("%q: got %v, %v", text, rows, err)
		}
	}
}

func TestReaderHeaderAndExtraFields(t *testing.T) {
	for name, text := range map[string]string{
		"comment":          "# made by x\n#chrom\tstart\tend\tgene\tq\n1\t100\t20000\ta b\t1e-05\n",
		"padded comment":   "\n# chrom \tstart\tend\tgene\tq\t\n1\t100\t20000\t a b\t1e-05 \r\n",
		"UCSC table":       "\n#bin\tchrom\tstart\tend\tgene\tq\n585\t1\t100\t20000\ta b\t1e-05\n",
		"pandas":           "\n\tchrom\tstart\tend\tgene\tq\n0\t1\t100\t20000.0\ta b\t1e-05\n",
		"R without quotes": "\nchrom\tstart\tend\tgene\tq\n1\t100\t2e+04\ta b\t1e-05\n",
		"R defaults":       "\n" + `"chrom" "start" "end" "gene" "q"` + "\n" + `"7" 1 100 2e+04 "a b" 1e-05`,
		"R named rows":     "\nchrom\tstart\tend\tgene\tq\n7\t\"1\"\t100\t2e+04\ta b\t1e-05\n",
	} {
		r := NewReader(strings.NewReader(text))
		interval, err := r.ReadInterval()
		got := fmt.Sprintf("%v %q line %d %q %v", interval, r.ExtraFields(), r.Line(), r.Header(), err)
		const expected = `{1 100 20000} ["a b" "1e-05"] line 3 ["chrom" "start" "end" "gene" "q"] <nil>`
		if got != expected {
			t.Errorf("%s: got %s, expected %s", name, got, expected)
		}
	}
}

func TestReaderIgnoresOtherComments(t *testing.T) {
	r := NewReader(strings.NewReader("# peaks of sample 1\ntrack name=a\nc\t1\t2\n#chrom\tstart\tend\n"))
	_, err := r.ReadInterval()
	if _, end := r.ReadInterval(); err != nil || !errors.Is(end, io.EOF) || r.Header() != nil {
		t.Errorf("got the header %q, and the errors %v and %v", r.Header(), err, end)
	}
}

func TestReadIntervalDoesNotAllocate(t *testing.T) {
	r := NewReader(strings.NewReader(strings.Repeat("chr1\t1\t2\tpeak\t5\nchr2 1 2 \"a b\"\n", 1000)))
	allocations := testing.AllocsPerRun(1000, func() {
		if _, err := r.ReadInterval(); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations per row", allocations)
	}
}

func TestReaderDetectsMethylation(t *testing.T) {
	for row, expected := range map[string]bool{
		"c\t9\t10\tm\t4\t+\t9\t10\t255,0,0\t4 75.00 3 1 0 0 0 0 0": true,  // modkit
		"c\t9\t11\t.\t4\t+\t9\t11\t0,255,0\t4\t75":                 true,  // ENCODE
		"c\t10\t10\t75\t3\t1":                                      true,  // Bismark
		"c\t9\t10\t0.75":                                           true,  // bedGraph
		"c\t9\t10":                                                 false, // BED3
		"c\t9\t10\t7\t0\t+":                                        false, // BED6
		"c\t9\t10\tshore\t0\t.\t9\t10\t230,159,0":                  false, // BED9
		"c\t9\t99\tx\t0\t+\t9\t99\t0\t1\t90\t0":                    false, // BED12
		"c\t9\t500\t3.5":                                           false, // a peak
	} {
		r := NewReader(strings.NewReader(row))
		if _, err := r.Read(); err != nil || r.IsMethylation() != expected {
			t.Errorf("%q: got %v, %v", row, r.IsMethylation(), err)
		}
	}
}

func TestReaderErrors(t *testing.T) {
	compressed := compress(clean)
	for text, expected := range map[string]string{
		"#\r\n\r\nchr1\t5\r\n":                       `line 3: "chr1\t5" is not BED`,
		"chr1,5,9\n":                                 "line 1: \"chr1,5,9\" is not BED",
		"seqnames start end\n":                       `line 1: a table from R's GRanges counts from 1`,
		clean + "1 x 5 9\n":                          `line 4: start "x" is not a position`,
		"chr1\t0\t1 462\n":                           `end "1 462" is not a position`,
		"585\tchr1\t1,462\t3,000\n":                  `start "1,462" is not a position`,
		"c\tsrc\tgene\t1\t9\t.\t+\t.\tID=g\n":        "looks like GFF3 or GTF",
		"chr1 10.000 20.000\n":                       "may be a thousands separator",
		"chr1 -1 9\n":                                `start "-1" is not a position`,
		"chr1 0 1.23E+08\n":                          `end "1.23E+08" is not a position`,
		"chr1 0 9223372036854775808\n":               "is not a position",
		clean + "chr1 9 5\n":                         "line 4: end 5 is before start 9",
		strings.Repeat("x", decompress.MaxLine+1):    "line 1: longer than",
		compressed[:len(compressed)-len(bgzipEnd)-4]: "truncated",
		compressed[:5]:                               "truncated",
	} {
		if _, err := readAll(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.30q: got %v, expected %s", text, err, expected)
		}
	}
}

// FuzzReader checks that whatever is read is a valid interval that survives a
// round trip.
func FuzzReader(f *testing.F) {
	for _, text := range buildVariants() {
		f.Add(text)
	}
	f.Add(`"chr" "start" "end" "gene"` + "\n" + `"1" 1 100 2e+04 "a b"`)
	f.Add("#bin\tchrom\tchromStart\tchromEnd\n585\t1\t34\t48\tCpG: 5\n")
	f.Fuzz(func(t *testing.T, input string) {
		for r := NewReader(strings.NewReader(input)); ; {
			if _, err := r.ReadInterval(); err != nil {
				break
			}
			r.IsMethylation() // It must not panic.
			if header := r.Header(); header != nil && len(header) < 3 || len(r.ExtraFields()) != len(r.fields)-3 {
				t.Errorf("line %d has the header %q and the extra fields %q", r.Line(), header, r.ExtraFields())
			}
		}
		rows, _ := readAll(strings.NewReader(input))
		rows = slices.DeleteFunc(rows, func(r Region) bool { return startsHeader(r.Chrom) })
		// The comment keeps a name from passing for a byte-order mark or for gzip.
		again, err := readAll(strings.NewReader("#\n" + formatRows(t, NewWriter, rows...)))
		same := func(a, b Region) bool {
			return a.Interval == b.Interval && a.Chrom != "" && a.Start >= 0 && a.Len() >= 0
		}
		if err != nil || !slices.EqualFunc(rows, again, same) {
			t.Errorf("read %v, then %v, %v", rows, again, err)
		}
	})
}

func BenchmarkReadInterval(b *testing.B) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "chr%d\t%d\t%d\tpeak_%d\t950\t.\t5.1\t12.7\t9.8\t210\n", 1+i%22, 1000*i, 1000*i+400, i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		r := NewReader(strings.NewReader(text.String()))
		var err error
		for err == nil {
			_, err = r.ReadInterval()
		}
		if !errors.Is(err, io.EOF) {
			b.Fatal(err)
		}
	}
}
