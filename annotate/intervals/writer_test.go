package intervals_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// checkList compares the table and the summary of seeded intervals with the reference.
func checkList(t *testing.T, rng *rand.Rand, d dataset, method string, countPerSequence int) *reference {
	t.Helper()
	rows := generateIntervals(rng, parseGenome(d.genome), countPerSequence)
	var text strings.Builder
	for i, row := range rows {
		// The blank lines spread the rows over several buckets of the external sort.
		fmt.Fprintf(&text, "%s\t%d\t%d\tr%d%s", row.Chrom, row.Start, row.End, i, strings.Repeat("\n", 1+rng.IntN(60)))
	}
	options := d.readOptions(t)
	options.Summary = &intervals.Summary{}
	table := newTable(readList(t, text.String()), options)
	r := d.scan(t, method, options, table)

	var expected []string
	for i, row := range rows {
		expected = append(expected, r.formatRow(row, fmt.Sprint("r", i)))
	}
	table.checkRows(t, expected)
	if expected := r.summarize(rows); !reflect.DeepEqual(*options.Summary, expected) {
		t.Errorf("the summary is\n%+v\nexpected\n%+v", *options.Summary, expected)
	}
	return r
}

func TestListEqualsReference(t *testing.T) {
	for seed, method := range []string{"mammal", "durbin", "undepleted", "ucsc", "takai-jones"} {
		t.Run(method, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			r := checkList(t, rng, simulateDataset(rng), method, 600)
			if hasIslands := len(r.islands) > 0; hasIslands == (method == "undepleted") {
				t.Errorf("%d sequences have islands", len(r.islands))
			}
		})
	}
}

func TestListEqualsReferenceOnRealFiles(t *testing.T) {
	directory := os.Getenv("CPGSCAN_GENOMES")
	if directory == "" {
		t.Skip("CPGSCAN_GENOMES is not set")
	}
	readText := func(path string) string {
		text, err := decompress.ReadFile(filepath.Join(directory, path), func(r io.Reader) ([]byte, error) {
			return io.ReadAll(decompress.NewReader(r))
		})
		checkNoError(t, err)
		return string(text)
	}
	d := dataset{
		genome:     readText("human/genome.fa.gz"),
		annotation: readText("../annotation/gencode-19.gtf.gz") + readText("../annotation/gencode-genes-only.gtf.gz"),
	}
	for i := 1; i <= 3; i++ {
		d.samples = append(d.samples, readText(fmt.Sprintf("human/colon-%d.cov.gz", i)))
	}
	checkList(t, rand.New(rand.NewPCG(1, 0)), d, "mammal", 200)
}

func TestFeaturesEqualReference(t *testing.T) {
	const windowLength = 777
	d := simulateDataset(rand.New(rand.NewPCG(7, 0)))
	options := d.readOptions(t)
	islands, zones := newTable(intervals.Islands(), options), newTable(intervals.Zones(), options)
	windows := newTable(intervals.Windows(windowLength), options)
	bodies := newTable(intervals.Genes(options.Genes), options)
	promoters := newTable(intervals.Promoters(options.Genes), options)
	r := d.scan(t, "durbin", options, islands, zones, windows, bodies, promoters)

	expected := map[table][]string{}
	for _, chrom := range slices.Sorted(maps.Keys(r.sequences)) {
		length := int64(len(r.sequences[chrom]))
		addRow := func(tb table, start, end int64, name string) {
			if clipped := (bed.Interval{Chrom: chrom, Start: max(0, start), End: min(end, length)}); clipped.Len() > 0 {
				expected[tb] = append(expected[tb], r.formatRow(clipped, name))
			}
		}
		for _, island := range r.islands[chrom] {
			addRow(islands, island.Start, island.End, fmt.Sprint("CpG:", island.CpG))
			// An island has the statistics of the island table, in which this model counts unknown bases.
			row := &expected[islands][len(expected[islands])-1]
			cells := strings.Split(*row, "\t")
			cells[5], cells[6] = fmt.Sprintf("%.2f", island.PercentGC()), fmt.Sprintf("%.3f", island.ObsExp())
			*row = strings.Join(cells, "\t")
		}
		for _, zone := range r.zones[chrom] {
			addRow(zones, zone.Start, zone.End, zone.Kind.String())
		}
		for start := int64(0); start < length; start += windowLength {
			addRow(windows, start, start+windowLength, ".")
		}
		for _, gene := range r.genes[chrom] {
			addRow(bodies, gene.Start, gene.End, gene.Name)
		}
		compareStarts := func(a, b genes.Gene) int { return cmp.Compare(a.Starts[0], b.Starts[0]) }
		for _, gene := range slices.SortedStableFunc(slices.Values(r.genes[chrom]), compareStarts) {
			addRow(promoters, gene.Starts[0]-500, gene.Starts[0]+501, gene.Name)
		}
	}
	if len(expected) != 5 {
		t.Fatalf("only %d of the 5 sources have rows", len(expected))
	}
	for tb, rows := range expected {
		tb.checkRows(t, rows)
	}
}

func TestScanOfPartialSequenceFails(t *testing.T) {
	annotator := newAnnotator(t, "ucsc", annotate.Options{Selection: annotate.Select("a:2-5")})
	genome := fasta.NewReader(strings.NewReader(">a\nACGTACGT\n"), fasta.Options{})
	err := annotator.Scan(t.Context(), genome, newTable(intervals.Windows(4), intervals.Options{}))
	if !errors.Is(err, intervals.ErrPartialSequence) {
		t.Errorf("the error is %v; expected ErrPartialSequence", err)
	}
}
