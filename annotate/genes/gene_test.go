package genes

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
)

const threeGenes = `c . gene 1001 9000 . + . ID=a;Name==A
c . exon 1001 1200 . + . Parent=a1,a2
c . exon 1101 1300 . + . Parent=a2
c . exon 8001 9000 . + . Parent=a1,a3
c . mRNA 1001 9000 . + . ID=a1;Parent=a
c . mRNA 1001 1300 . + . ID=a2;Parent=a
c . mRNA 5001 9000 . + . ID=a3;Parent=a
c . gene 12001 15000 . - . ID=b
other . gene 1 100 . - . ID=c
`

func newInterval(start, end int64) bed.Interval {
	return bed.Interval{Chrom: "c", Start: start, End: end}
}

func TestOverlapping(t *testing.T) {
	expected := []Gene{{
		Interval: newInterval(1000, 9000), Name: "=A", ID: "a", Strand: Forward, Starts: []int64{1000, 5000},
		Exons: []bed.Interval{newInterval(1000, 1300), newInterval(8000, 9000)},
	}, {
		Interval: newInterval(12000, 15000), Name: "b", ID: "b", Strand: Reverse, Starts: []int64{14999},
	}}
	a := readText(t, insertTabs(threeGenes))
	if actual := a.Overlapping(newInterval(8999, 12001)); !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %+v, expected %+v", actual, expected)
	}
	for _, query := range []bed.Interval{newInterval(9000, 12000), {Chrom: "x", End: 1e6}} {
		if actual := a.Overlapping(query); len(actual) > 0 {
			t.Errorf("%v: got %+v, expected no gene", query, actual)
		}
	}
}

func TestAllPromoters(t *testing.T) {
	for window, expected := range map[Window][]string{
		{2000, 10}: {"a c 0 1011", "a c 3000 5011", "b c 14989 17000", "c other 89 2100"},
		{0, 4000}:  {"a c 1000 9001", "b c 10999 15000", "c other 0 100"},
	} {
		var actual []string
		for gene, promoter := range readWithWindow(t, insertTabs(threeGenes), window).AllPromoters() {
			actual = append(actual, fmt.Sprintf("%s %s %d %d", gene.ID, promoter.Chrom, promoter.Start, promoter.End))
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("window %v: got %q, expected %q", window, actual, expected)
		}
	}
}

func TestLookup(t *testing.T) {
	a := readText(t, insertTabs(`c . gene 1 9 . + . ID=ENSG01.18;Name=TP53
c . gene 11 19 . + . ID=u1;Name=U6
d . gene 21 29 . - . ID=u2;Name=U6
d . gene 31 39 . - . ID=MSTRG.7;Name=TP63`))
	for name, expected := range map[string][]int64{"TP53": {0}, "ENSG01.18": {0}, "ENSG01": {0}, "U6": {10, 20}} {
		genes, err := a.Lookup(name)
		hasStart := func(gene Gene, start int64) bool { return gene.Start == start }
		if err != nil || !slices.EqualFunc(genes, expected, hasStart) {
			t.Errorf("%s: got %+v, %v; expected genes at %v", name, genes, err, expected)
		}
	}
	for name, suffix := range map[string]string{
		"Tp53": `; did you mean "TP53"?`, "TP3": `; did you mean "TP53" or "TP63"?`,
		"ENSG01.9": `; did you mean "ENSG01.18"?`, "MSTRG": `"MSTRG"`, "": `""`,
	} {
		if _, err := a.Lookup(name); !errors.Is(err, ErrUnknownGene) || !strings.HasSuffix(err.Error(), suffix) {
			t.Errorf("%q: got %v, expected the suffix %s", name, err, suffix)
		}
	}
}
