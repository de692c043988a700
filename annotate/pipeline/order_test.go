package pipeline

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

const testdata = "../../testdata/"

// runShuffled runs a job with every kind of output, with its sinks and finishers in the order that
// seed gives, and returns the content of the files by name.
func runShuffled(t *testing.T, seed uint64) map[string]string {
	t.Helper()
	directory := t.TempDir()
	paths := func(names ...string) []string {
		for i := range names {
			names[i] = filepath.Join(directory, names[i])
		}
		return names
	}
	j := newJob(t.Context(), Config{
		Genomes: []string{testdata + "example.fa.gz"}, Regions: []string{"sim1:20001-40000"}, Model: "durbin",
		Genes: testdata + "example.gtf", Methylation: []methylation.Input{{Path: testdata + "example.cov.gz"}},
		Outputs: Outputs{
			Regions: paths("i.tsv.gz", "i.gff3", "i.bb"), Context: paths("c.bed"), Posterior: paths("p.bw"),
			Promoters: paths("p.tsv"), Report: paths("r.html"), Stats: paths("s.json"), Plot: paths("f.svg"),
		},
	})
	defer j.close()
	if err := j.prepare(); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	shuffle(random, j.sinks)
	shuffle(random, j.finishers)
	if _, err := j.run(); err != nil {
		t.Fatal(err)
	}
	entries, err := os.ReadDir(directory)
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string]string{}
	for _, entry := range entries {
		contents[entry.Name()] = readFile(t, filepath.Join(directory, entry.Name()))
	}
	return contents
}

func shuffle[T any](random *rand.Rand, list []T) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestOutputsDoNotDependOnTheOrderOfSinks(t *testing.T) {
	expected := runShuffled(t, 0)
	if len(expected) != 9 || !strings.Contains(expected["i.gff3"], "methylation=") {
		t.Fatalf("%d files, and the islands\n%s", len(expected), expected["i.gff3"])
	}
	for seed := range uint64(6) {
		for name, content := range runShuffled(t, seed+1) {
			if content != expected[name] {
				t.Errorf("seed %d: %s differs", seed+1, name)
			}
		}
	}
}

func TestCallersAddColumnsAndSinks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "islands.tsv")
	var totals annotate.Totals
	result, err := Run(t.Context(), Config{
		Genomes: []string{testdata + "example.fa.gz"}, Outputs: Outputs{Regions: []string{path}},
		Sinks: []sink.Sink{&totals},
		Columns: []bed.Column{{Name: "label", Append: func(b []byte, r bed.Region) []byte {
			return strconv.AppendInt(append(b, r.Label...), int64(len(r.Label)), 10)
		}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	table := readFile(t, path)
	if rowCount := int64(strings.Count(table, "\tisland6\n")); rowCount == 0 || rowCount != totals.Islands ||
		rowCount != result.Islands || !strings.Contains(table, "\trepeatFraction\tlabel\n") {
		t.Errorf("the sink has %d islands, the result %d, and the table is\n%s", totals.Islands, result.Islands, table)
	}
}
