package genes

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

func newIsland(start, end, cpgCount int64) bed.Region {
	return bed.Region{Chrom: "c", Start: start, End: end, Bases: end - start, CpG: cpgCount, Label: bed.Island}
}

func TestWritePromoters(t *testing.T) {
	const firstGene = "'=A a c + 5001 0 c:4901-5500 4900 5500 0 600 60 "
	for _, c := range []struct {
		selection               *annotate.Selection
		window                  Window
		expectedPrefixes        []string
		expectedWithIslandCount int
	}{
		{nil, DefaultWindow(), []string{firstGene, "b b c - 15000 NA NA NA NA NA NA NA NA NA NA NA NA\n"}, 1},
		{nil, Window{501, 0}, []string{firstGene, "b b c - 15000 501 c:15501-16000 "}, 2},
		{nil, Window{0, 501}, []string{firstGene, "b b c - 15000 NA "}, 1},
		{annotate.Select("c:1-2000"), DefaultWindow(), []string{"'=A a c + 1001 0 c:901-1100 "}, 1},
	} {
		missing := bed.Column{Name: "extra", Optional: true, Append: func(b []byte, _ bed.Region) []byte { return b }}
		collector := readWithWindow(t, insertTabs(threeGenes), c.window).NewSurvey(c.selection, missing)
		var table strings.Builder
		err := errors.Join(
			collector.BeginSequence(sink.Header{Name: "c"}),
			collector.AddBases(sink.Chunk{Chrom: "c", Bases: make([]byte, 20_000)}),
			collector.AddNearbyRegion(newIsland(900, 1100, 20)),
			collector.AddNearbyRegion(newIsland(1200, 3000, 200)),
			collector.AddNearbyRegion(newIsland(4900, 5500, 60)),
			collector.AddNearbyRegion(newIsland(15_500, 16_000, 50)),
			collector.WritePromoters(&table),
		)
		lines := slices.Collect(strings.Lines(strings.ReplaceAll(table.String(), "\t", " ")))
		geneCount, withIslandCount := collector.CountPromoters()
		if err != nil || len(lines) != 1+geneCount || geneCount != len(c.expectedPrefixes) ||
			withIslandCount != c.expectedWithIslandCount {
			t.Fatalf("%d of %d genes have an island, error %v:\n%s", withIslandCount, geneCount, err, lines)
		}
		for i, prefix := range c.expectedPrefixes {
			row := lines[1+i]
			hasAllCells := strings.Count(row, " ") == strings.Count(lines[0], " ")
			if !strings.HasPrefix(row, prefix) || !strings.HasSuffix(row, " NA\n") || !hasAllCells {
				t.Errorf("got %q, expected %q under %q", row, prefix, lines[0])
			}
		}
	}
}

func TestCheckWarnsOfOrphans(t *testing.T) {
	collector := readText(t, insertTabs(threeGenes+"c . exon 20001 20100 . + . Parent=deleted")).NewSurvey(nil)
	if err := collector.BeginSequence(sink.Header{Name: "c"}); err != nil {
		t.Fatal(err)
	}
	if warning, err := collector.Check(); err != nil || !strings.HasPrefix(warning, "ignored 1 feature ") {
		t.Errorf("got %q, %v", warning, err)
	}
}
