package intervals_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// A dataset holds the contents of the input files of a scan.
type dataset struct {
	genome, annotation string
	samples            []string // in Bismark's coverage format
}

func checkNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// simulateSequence joins segments of CpG-poor DNA, of CpG-rich DNA and of unknown bases.
func simulateSequence(rng *rand.Rand, length int) string {
	var letters []byte
	appendRandom := func(count int, alphabet string, isDepleted bool) {
		for range count {
			letter := alphabet[rng.IntN(len(alphabet))]
			if isDepleted && letter == 'G' && len(letters) > 0 && letters[len(letters)-1] == 'C' && rng.IntN(5) > 0 {
				letter = 'A'
			}
			letters = append(letters, letter)
		}
	}
	for len(letters) < length {
		switch rng.IntN(6) {
		case 0, 1:
			appendRandom(300+rng.IntN(1200), "ACCGGT", false)
		case 2:
			appendRandom([]int{1, 9, 10, 150, 700, 5000}[rng.IntN(6)], "N", false)
		default:
			appendRandom(rng.IntN(12_000), "AAACCGGTTT", true)
		}
	}
	return string(letters[:length])
}

// simulateDataset returns sequences whose lengths include 0, 1 and multiples of 512. Every second one
// has genes, some of which extend past its end.
func simulateDataset(rng *rand.Rand) dataset {
	var genome, annotation strings.Builder
	samples := make([]strings.Builder, 2)
	for i, length := range []int{150_000, 1024, 65_536, 0, 20_001, 1} {
		chrom, letters := fmt.Sprint("chr", i), simulateSequence(rng, length)
		fmt.Fprintf(&genome, ">%s\n%s\n", chrom, letters)
		for gene := range (i + 1) % 2 * length / 8000 {
			start := 1 + rng.IntN(length)
			fmt.Fprintf(&annotation, "%s\t.\tgene\t%d\t%d\t.\t%c\t.\tgene_id \"g%d.%d\";\n",
				chrom, start, start+rng.IntN(12_000), "+-"[rng.IntN(2)], i, gene)
		}
		for c := range length {
			for strand := 0; strand < 2 && strings.HasPrefix(letters[c:], "CG"); strand++ {
				methylated, unmethylated := rng.IntN(9), 1+rng.IntN(9)
				percent := 100 * float64(methylated) / float64(methylated+unmethylated)
				fmt.Fprintf(&samples[rng.IntN(len(samples))], "%s\t%d\t%[2]d\t%g\t%d\t%d\n",
					chrom, c+strand+1, percent, methylated, unmethylated)
			}
		}
	}
	return dataset{genome.String(), annotation.String(), []string{samples[0].String(), samples[1].String()}}
}

// parseGenome returns the sequences of FASTA by name, in upper case.
func parseGenome(text string) map[string]string {
	sequences := map[string]string{}
	for record := range strings.SplitSeq(text[1:], "\n>") {
		name, letters, _ := strings.Cut(record, "\n")
		sequences[name] = strings.ToUpper(strings.ReplaceAll(letters, "\n", ""))
	}
	return sequences
}

// generateIntervals returns unsorted intervals of all lengths from 0, among them the ends of each sequence.
func generateIntervals(rng *rand.Rand, sequences map[string]string, countPerSequence int) (rows []bed.Interval) {
	for _, chrom := range slices.Sorted(maps.Keys(sequences)) {
		length := int64(len(sequences[chrom]))
		add := func(start, end int64) {
			rows = append(rows, bed.Interval{Chrom: chrom, Start: max(0, start), End: min(end, length)})
		}
		add(0, length)
		add(0, 1)
		add(length-1, length)
		add(length, length)
		for range min(int64(countPerSequence), length) {
			start := rng.Int64N(length)
			add(start, start+[]int64{0, 1, 1, 2, rng.Int64N(700), rng.Int64N(20_000)}[rng.IntN(6)])
		}
	}
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func readList(t *testing.T, text string) *intervals.List {
	t.Helper()
	list, err := intervals.ReadList(strings.NewReader(text))
	checkNoError(t, err)
	t.Cleanup(list.Close)
	return list
}

func newAnnotator(t *testing.T, method string, options annotate.Options) *annotate.Annotator {
	t.Helper()
	if r, err := rule.Named(method); err == nil {
		annotator, err := annotate.NewRule(r, options)
		checkNoError(t, err)
		return annotator
	}
	model, err := annotate.Model(method)
	checkNoError(t, err)
	annotator, err := annotate.New(model, options)
	checkNoError(t, err)
	return annotator
}

// readOptions returns the options for the genes and the samples of d, which are named s0, s1 and so on.
func (d dataset) readOptions(t *testing.T) intervals.Options {
	t.Helper()
	annotation, err := genes.Read(strings.NewReader(d.annotation))
	checkNoError(t, err)
	samples := &methylation.SampleSet{}
	t.Cleanup(func() { checkNoError(t, samples.Close()) })
	for i, text := range d.samples {
		calls, err := methylation.Read(strings.NewReader(text))
		checkNoError(t, err)
		samples.Samples = append(samples.Samples, methylation.Sample{
			Name: fmt.Sprint("s", i), Aggregator: calls.NewAggregator(),
		})
	}
	return intervals.Options{Genes: annotation, Samples: samples}
}

// scan scans d into sinks, and returns the reference for the islands and zones of that scan.
func (d dataset) scan(t *testing.T, method string, options intervals.Options, sinks ...sink.Sink) *reference {
	t.Helper()
	r := &reference{
		sequences: parseGenome(d.genome),
		islands:   map[string][]bed.Region{}, zones: map[string][]bed.Zone{}, genes: map[string][]genes.Gene{},
	}
	for gene := range options.Genes.All() {
		r.genes[gene.Chrom] = append(r.genes[gene.Chrom], gene)
	}
	for _, text := range d.samples {
		r.samples = append(r.samples, parseCoverage(text))
	}
	sinks = append(sinks, options.Samples, annotate.Output{
		Region: func(island bed.Region) error {
			r.islands[island.Chrom] = append(r.islands[island.Chrom], island)
			return nil
		},
		Zone: func(zone bed.Zone) error {
			r.zones[zone.Chrom] = append(r.zones[zone.Chrom], zone)
			return nil
		},
	})
	genome := fasta.NewReader(strings.NewReader(d.genome), fasta.Options{})
	checkNoError(t, newAnnotator(t, method, annotate.Options{}).Scan(t.Context(), genome, sinks...))
	return r
}

// A table is a writer with its output.
type table struct {
	*intervals.Writer
	output *strings.Builder
}

func newTable(source intervals.Source, options intervals.Options) table {
	output := &strings.Builder{}
	return table{intervals.NewWriter(output, source, options), output}
}

// checkRows closes the table, and compares the lines after its header with expected.
func (tb table) checkRows(t *testing.T, expected []string) {
	t.Helper()
	_, err := tb.Close()
	checkNoError(t, err)
	rows := slices.Collect(strings.Lines(tb.output.String()))[1:]
	if len(rows) != len(expected) || tb.CountRows() != int64(len(expected)) {
		t.Fatalf("%d rows, counted as %d; expected %d", len(rows), tb.CountRows(), len(expected))
	}
	for i := range rows {
		if rows[i] != expected[i] {
			t.Fatalf("row %d is\n%sexpected\n%s", i, rows[i], expected[i])
		}
	}
}
