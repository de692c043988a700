package bed

import (
	"errors"
	"io"
	"strings"
	"testing"
)

var island = Region{
	Interval: Interval{"chr1", 5_000_000_000, 5_000_000_600},
	Bases:    600, C: 210, G: 200, CpG: 58,
	Label: Island, Score: 870, Edge: true,
}

func formatRows[T any](t *testing.T, newWriter func(io.Writer) *Writer[T], rows ...T) string {
	t.Helper()
	var out strings.Builder
	w := newWriter(&out)
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func bindTSV(extra ...Column) func(io.Writer) *Writer[Region] {
	return func(w io.Writer) *Writer[Region] { return NewTSVWriter(w, extra...) }
}

func bindGFF3(extra ...Column) func(io.Writer) *Writer[Region] {
	return func(w io.Writer) *Writer[Region] { return NewGFF3Writer(w, extra...) }
}

func TestFormats(t *testing.T) {
	special := Region{Interval: Interval{`=a;b,%>é`, 0, 4}, Bases: 4, Label: "@5' site&\n"}
	const tsvHeader = "#chrom start end name score id length cpgNum gcNum perCpg perGc obsExp edge\n"
	for name, c := range map[string]struct{ got, expected string }{
		"empty BED":  {formatRows(t, NewWriter), ""},
		"empty TSV":  {formatRows(t, bindTSV()), tsvHeader},
		"empty GFF3": {formatRows(t, bindGFF3()), "##gff-version~3\n"},
		"BED": {formatRows(t, NewWriter, island, special, Region{Interval: Interval{"c", 1, 2}}),
			`chr1 5000000000 5000000600 CpG:58 870 .
=a;b,%>é 0 4 @5'_site&_ 0 .
c 1 2 . 0 .
`},
		"TSV": {formatRows(t, bindTSV(), island, special), tsvHeader +
			`chr1 5000000000 5000000600 CpG:58 870 chr1:5000000001-5000000600 600 58 410 19.33 68.33 0.829 1
'=a;b,%>é 0 4 '@5'_site&_ 0 '=a;b,%>é:1-4 4 0 0 0.00 0.00 0.000 0
`},
		"GFF3": {formatRows(t, bindGFF3(), island, special), "##gff-version~3\n" +
			"chr1 cpgscan CpG_island 5000000001 5000000600 870 . . ID=chr1:5000000001-5000000600;Name=CpG:58;" +
			"length=600;cpgNum=58;gcNum=410;perCpg=19.33;perGc=68.33;obsExp=0.829;edge=1\n" +
			"%3Da%3Bb%2C%25%3E%C3%A9 cpgscan biological_region 1 4 0 . . ID=%3Da%3Bb%2C%25>é:1-4;Name=@5'_site%26_;" +
			"length=4;cpgNum=0;gcNum=0;perCpg=0.00;perGc=0.00;obsExp=0.000;edge=0\n"},
		// gcNum is not 1233 but what 61.6% of the length gives.
		"cpgIslandExt": {
			formatRows(t, NewCpGIslandExtWriter, Region{
				Interval: Interval{"c", 0, 2003}, Composition: Composition{2003, 600, 633, 150}, Label: Island,
			}),
			"c 0 2003 CpG:~150 2003 150 1234 15.0 61.6 0.79\n",
		},
		"bedGraph": {
			formatRows(t, NewBedGraphWriter, Value{Interval{"c", 0, 5}, 0},
				Value{Interval{"c", 5, 6}, 0.07000000000000001}, Value{Interval{"c", 6, 9}, 1}),
			"c 0 5 0\nc 5 6 0.07\nc 6 9 1\n",
		},
		"BED9": {
			formatRows(t, NewZoneWriter,
				Zone{Interval{"c", 0, 5}, ZoneIsland, 870}, Zone{Interval{"c", 5, 9}, ZoneOpenSea, 0}),
			"c 0 5 island 870 . 0 5 0,120,84\nc 5 9 open_sea 0 . 5 9 158,170,184\n",
		},
	} {
		// Above, a space stands for a tab and a tilde for a space.
		if expected := strings.NewReplacer(" ", "\t", "~", " ").Replace(c.expected); c.got != expected {
			t.Errorf("%s:\n got %q\nwant %q", name, c.got, expected)
		}
	}
}

func TestExtraColumns(t *testing.T) {
	for _, c := range []struct {
		columnType       ColumnType
		value, tsv, gff3 string
	}{
		{Text, "TP53 b", "TP53 b", ";x=TP53 b"},
		{Text, "", "NA", ""},
		{Text, "=A1;b\t\n\x00", "'=A1;b___", ";x=%3DA1%3Bb%09%0A%00"},
		{Decimal, "-0.5", "-0.5", ";x=-0.5"},
		{Decimal, "", "NA", ""},
		{Int64, "-5000000000", "-5000000000", ";x=-5000000000"},
	} {
		x := Column{Name: "x", Type: c.columnType, Optional: true, Append: func(b []byte, _ Region) []byte {
			return append(b, c.value...)
		}}
		got := formatRows(t, bindTSV(x), island)
		if !strings.Contains(got, "\tedge\tx\n") || !strings.HasSuffix(got, "\t0.829\t1\t"+c.tsv+"\n") {
			t.Errorf("%q in TSV: %q", c.value, got)
		}
		if got := formatRows(t, bindGFF3(x), island); !strings.HasSuffix(got, ";edge=1"+c.gff3+"\n") {
			t.Errorf("%q in GFF3: %q", c.value, got)
		}
	}
}

func TestColumnNames(t *testing.T) {
	var columns []Column
	for _, name := range []string{"colon-1.totalReads", "K562", "=a;b\tc", "", "length", "Length", "id"} {
		columns = append(columns, Column{Name: name, Append: func(b []byte, _ Region) []byte { return append(b, 'v') }})
	}
	const header = "\tedge\tcolon-1.totalReads\tK562\t'=a;b_c\t\tlength_2\tLength_3\tid_2\n"
	if got := formatRows(t, bindTSV(columns...)); !strings.HasSuffix(got, header) {
		t.Errorf("TSV: got %q, expected the suffix %q", got, header)
	}
	const attributes = ";colon-1.totalReads=v;x_K562=v;x_%3Da%3Bb%09c=v;x_=v;length_2=v;x_Length=v;id_2=v\n"
	if got := formatRows(t, bindGFF3(columns...), island); !strings.HasSuffix(got, attributes) {
		t.Errorf("GFF3: got %q, expected the suffix %q", got, attributes)
	}
}

func TestRepeatFractionColumn(t *testing.T) {
	got := formatRows(t, bindGFF3(RepeatFractionColumn()), Region{RepeatFraction: 2.0 / 3})
	if !strings.HasSuffix(got, ";edge=0;repeatFraction=0.667\n") {
		t.Errorf("got %q", got)
	}
}

func TestGFF3DirectivesPrecedeAllRows(t *testing.T) {
	const manyRows = 40_000 // enough to overflow to the temporary file
	var out strings.Builder
	var rows []Region
	w := NewGFF3Writer(&out)
	writeRows := func(chrom string, count int) (err error) {
		for start := range int64(count) {
			rows = append(rows, Region{Interval: Interval{chrom, start, start + 1}})
			err = errors.Join(err, w.Write(rows[len(rows)-1]))
		}
		return err
	}
	err := errors.Join(
		writeRows("b#1", 2), w.EndSequence("b#1", 70),
		writeRows("not ended", 1), w.EndSequence("without rows", 80),
		writeRows("a", manyRows), w.EndSequence("a", 5_000_000_000),
		w.Close(),
	)
	const header = "##gff-version 3\n##sequence-region b%231 1 70\n##sequence-region a 1 5000000000\n"
	_, body, _ := strings.Cut(formatRows(t, bindGFF3(), rows...), "\n")
	if err != nil || out.String() != header+body || strings.Count(body, "\n") != manyRows+3 {
		t.Errorf("got %.200q, %v", out.String(), err)
	}
}

var errLimit = errors.New("write limit reached")

// A limitedWriter accepts this number of bytes and then fails.
type limitedWriter int

func (d *limitedWriter) Write(p []byte) (int, error) {
	*d -= limitedWriter(len(p))
	if *d < 0 {
		return 0, errLimit
	}
	return len(p), nil
}

func TestWriterReportsFailure(t *testing.T) {
	for _, rows := range []int{1, 10_000} {
		w := NewWriter(new(limitedWriter))
		var err error
		for range rows {
			err = w.Write(island)
		}
		if rows > 1 && !errors.Is(err, errLimit) {
			t.Errorf("last of %d writes: %v", rows, err)
		}
		if err := w.Close(); !errors.Is(err, errLimit) {
			t.Errorf("Close after %d rows: %v", rows, err)
		}
	}
}

func TestGFF3WriterReportsFailure(t *testing.T) {
	w := NewGFF3Writer(new(limitedWriter))
	if err := errors.Join(w.Write(island), w.Close()); !errors.Is(err, errLimit) {
		t.Errorf("got %v, expected %v", err, errLimit)
	}
}

var regionWriters = map[string]func(io.Writer) *Writer[Region]{"BED": NewWriter, "TSV": bindTSV(), "GFF3": bindGFF3()}

func TestRowsDoNotAllocate(t *testing.T) {
	for name, newWriter := range regionWriters {
		w := newWriter(io.Discard)
		if n := testing.AllocsPerRun(100, func() { _ = w.Write(island) }); n != 0 {
			t.Errorf("%s: %v allocations per row", name, n)
		}
	}
}

func BenchmarkWriter(b *testing.B) {
	for name, newWriter := range regionWriters {
		b.Run(name, func(b *testing.B) {
			w := newWriter(io.Discard)
			for b.Loop() {
				_ = w.Write(island)
			}
		})
	}
}
