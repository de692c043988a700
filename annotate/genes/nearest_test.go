package genes

import (
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
)

func TestNearestKnownAnswers(t *testing.T) {
	a := readText(t, insertTabs(`a%23b . gene 1001 2000 . + . ID=g1;Name=x%3By
c . gene 1001 2000 . - . ID=reverse
c . gene 5001 6000 . . . ID=unstranded
d . gene 1001 20000 . + . ID=host
d . gene 20001 21000 . + . ID=next
`))
	for query, expected := range map[bed.Interval]Neighbour{
		{Chrom: "a#b", Start: 1000, End: 1001}: {"x;y", 0, Promoter},
		{Chrom: "a#b", Start: 1000, End: 1000}: {"x;y", 0, Promoter},
		{Chrom: "a#b", Start: 0, End: 1000}:    {"x;y", 1, Promoter},
		{Chrom: "a#b", Start: 0, End: 501}:     {"x;y", 500, Promoter},
		{Chrom: "a#b", Start: 0, End: 500}:     {"x;y", 501, Intergenic},
		{Chrom: "a#b", Start: 1500, End: 1600}: {"x;y", 500, Promoter},
		{Chrom: "a#b", Start: 1999, End: 2100}: {"x;y", 999, Intragenic},
		{Chrom: "a#b", Start: 2000, End: 2100}: {"x;y", 1000, Intergenic},
		{Chrom: "c", Start: 2000, End: 2100}:   {"reverse", 1, Promoter},
		{Chrom: "c", Start: 5000, End: 5100}:   {"unstranded", NoDistance, Intragenic},
		{Chrom: "d", Start: 19000, End: 19100}: {"host", 18000, Intragenic},
		{Chrom: "d", Start: 19500, End: 19600}: {"next", 401, Promoter},
		{Chrom: "f", Start: 0, End: 100}:       {"", NoDistance, Intergenic},
	} {
		if actual := a.Nearest(query); actual != expected {
			t.Errorf("%v: got %+v, expected %+v", query, actual, expected)
		}
	}
}

func readWithWindow(t *testing.T, text string, window Window) *Annotation {
	t.Helper()
	a, err := Options{PromoterWindow: &window}.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestWindowsAndClassRanges(t *testing.T) {
	genes := simulateGenes(5)
	for _, window := range []Window{{0, 0}, {2000, 100}, {0, MaxWindowExtent}} {
		a := readWithWindow(t, formatGTF(genes), window)
		compareWithReference(t, a, genes)

		var previousEnd int64
		checkRange := func(start, end int64, expected Class) {
			for position := start; position < end; position += max(1, min(50, end-1-position)) {
				query := bed.Interval{Chrom: "chr1", Start: position, End: position + 1}
				if actual := findNearestReference(genes, window, query).Class; actual != expected {
					t.Fatalf("window %v: %d is %v, but lies in a range that is %v", window, position, actual, expected)
				}
			}
		}
		for _, r := range a.ListClassRanges("chr1") {
			if r.Start < previousEnd {
				t.Fatalf("window %v: %v overlaps the previous range", window, r)
			}
			checkRange(previousEnd, r.Start, Intergenic)
			checkRange(r.Start, r.End, r.Class)
			previousEnd = r.End
		}
		checkRange(previousEnd, sequenceLength, Intergenic)
	}
}

func TestParseWindow(t *testing.T) {
	if window, err := ParseWindow("2000, 0"); err != nil || window != (Window{Upstream: 2000}) {
		t.Errorf("got %v, %v", window, err)
	}
	for _, text := range []string{"", "500", "1,2,3", "-1,5", "5,4001", "1k,5"} {
		if _, err := ParseWindow(text); !errors.Is(err, ErrWindow) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func appendColumns(b []byte, columns []bed.Column, region bed.Region) []byte {
	for _, column := range columns {
		b = column.AppendCell(b, region)
	}
	return b
}

func TestColumns(t *testing.T) {
	a := readText(t, insertTabs("c . gene 1001 9000 . + . ID=a\nd . gene 1 90 . . . ID=b"))
	cases := map[bed.Interval]string{
		{Chrom: "c", Start: 900, End: 1000}:  "\ta\t1\tpromoter",
		{Chrom: "c", Start: 5000, End: 5001}: "\ta\t4000\tintragenic",
		{Chrom: "d", Start: 0, End: 1}:       "\tb\tNA\tintragenic",
		{Chrom: "e", Start: 0, End: 1}:       "\tNA\tNA\tintergenic",
	}
	checkCases := func(columns []bed.Column, buffer []byte) {
		for query, expected := range cases {
			if actual := appendColumns(buffer, columns, bed.Region{Interval: query}); string(actual) != expected {
				t.Errorf("%v: got %q, expected %q", query, actual, expected)
			}
		}
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() { checkCases(a.Columns(), nil) })
	}
	group.Wait()
	columns, buffer := a.Columns(), make([]byte, 0, 100)
	if count := testing.AllocsPerRun(10, func() { checkCases(columns, buffer) }); count > 0 {
		t.Errorf("got %v allocations, expected none", count)
	}
}

// BenchmarkColumns queries random CpGs on a sequence with the number of genes of a human genome.
func BenchmarkColumns(b *testing.B) {
	const blockCount = 1000
	var genes []simulatedGene
	for block := range int64(blockCount) {
		for _, gene := range simulateGenes(uint64(block)) {
			gene.Chrom = "chr1"
			for i := range gene.transcripts {
				for j := range gene.transcripts[i] {
					gene.transcripts[i][j].Start += block * sequenceLength
					gene.transcripts[i][j].End += block * sequenceLength
				}
			}
			genes = append(genes, gene)
		}
	}
	columns, rng := readText(b, formatBED12(genes)).Columns(), rand.New(rand.NewPCG(1, 1))
	var buffer []byte
	b.ReportAllocs()
	for b.Loop() {
		start := rng.Int64N(blockCount * sequenceLength)
		buffer = appendColumns(buffer[:0], columns, bed.Region{Chrom: "chr1", Start: start, End: start + 2})
	}
}
