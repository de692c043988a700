package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/internal/decompress"
)

var (
	exampleGenes           = filepath.Join(root, "testdata", "example.gtf")
	exampleMethylation     = filepath.Join(root, "testdata", "example.cov.gz")
	exampleAnnotationFlags = []string{"--genes", exampleGenes, "--methylation", exampleMethylation}
)

func TestLocusFigureOfTheManual(t *testing.T) {
	s := newSandbox(t)
	s.output(s.command("cpgscan", append(exampleAnnotationFlags, exampleGenome, "-r", "sim1:20,001-33,000", "--plot",
		"locus.svg")...))
	assertGolden(t, "docs/locus.svg", s.read("locus.svg"))
}

func (s sandbox) readDecompressed(path string) string {
	text, err := io.ReadAll(decompress.NewReader(strings.NewReader(readFile(s.T, path))))
	s.must(err)
	return string(text)
}

func parseTable(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		if line[0] != '#' {
			rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
		}
	}
	return rows
}

func (s sandbox) parseInt(cell string) int {
	n, err := strconv.Atoi(cell)
	s.must(err)
	return n
}

// However the genome is scanned, each row has the level of the calls on its own CpGs.
func TestLevelsEqualARecount(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	_, bases, _ := strings.Cut(s.readDecompressed(exampleGenome), "\n")
	bases = strings.ToUpper(strings.ReplaceAll(bases, "\n", ""))
	calls := parseTable(s.readDecompressed(exampleMethylation))

	var reverse []byte
	for i := 40_000 - 1; i >= 20_000; i-- {
		reverse = append(reverse, "TGCAN"[strings.IndexByte("ACGTN", bases[i])])
	}
	s.write("subsequences.fa", fmt.Sprintf(">sim1:170001-180000\n%s\n>sim1:20001-40000/rc\n%s\n",
		bases[170_000:180_000],
		reverse))
	masked := bases[:24_000] + strings.ToLower(bases[24_000:24_100]) + bases[24_100:]
	s.write("masked.fa", ">sim1\n"+masked+"\n")

	for _, c := range []struct {
		bases string
		args  []string
	}{
		{bases, []string{exampleGenome, "--all-labels"}},
		{bases, []string{exampleGenome, "--decoder", "posterior", "-r", "sim1:24001-24002", "-r", "sim1:173000"}},
		{bases, []string{exampleGenome, "-m", "takai-jones"}},
		{bases, []string{"subsequences.fa", "--offset-from-name"}},
		{masked, []string{"masked.fa", "--mask", "-m", "ucsc"}},
	} {
		rows := parseTable(s.output(s.scan(append(c.args, "-f", "tsv", "--methylation", exampleMethylation)...)))
		for _, row := range rows {
			start, end := s.parseInt(row[1]), s.parseInt(row[2])
			var covered, methylated, reads int
			for _, call := range calls {
				if pos := s.parseInt(call[1]) - 1; start <= pos && pos+2 <= end && c.bases[pos:pos+2] == "CG" {
					covered++
					methylated += s.parseInt(call[4])
					reads += s.parseInt(call[4]) + s.parseInt(call[5])
				}
			}
			expected := strings.Replace(fmt.Sprintf("%d %.2f", covered, 100*float64(methylated)/float64(reads)), "NaN",
				"NA", 1)
			if got := strings.Join(row[len(row)-3:len(row)-1], " "); got != expected {
				t.Errorf("%v, %s: got %q, expected %q", c.args, row[5], got, expected)
			}
		}
		if len(rows) < 2 {
			t.Errorf("%v: only %d rows", c.args, len(rows))
		}
	}
}

// A record's probabilities are found apart from the scan, and a region's are the scan's.
func TestRecordsAndRegionsGiveTheSameFigure(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	_, bases, _ := strings.Cut(s.readDecompressed(exampleGenome), "\n")
	s.write("subsequence.fa", ">sim1:20001-33000\n"+strings.ReplaceAll(bases, "\n", "")[20_000:33_000]+"\n")
	args := append([]string{"subsequence.fa", "--offset-from-name"}, exampleAnnotationFlags...)
	s.output(s.scan(append(args, "--plot", "record.svg")...))
	s.output(s.scan(append(args, "--plot", "region.svg", "-r", "sim1")...))
	if record := s.read("record.svg"); record != s.read("region.svg") ||
		!regexp.MustCompile(`(?s)GeneA.*probability.*Methylation`).MatchString(record) {
		t.Errorf("the figures differ, or lack a track:\n%s", record)
	}
}

func TestGenesEqualBedtools(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("bedtools"); err != nil {
		t.Skip("bedtools is not installed")
	}
	var simulated strings.Builder
	rng := rand.New(rand.NewPCG(1, 2))
	for gene := range 60 {
		start, length, strand := 1+rng.IntN(390_000), 1000+rng.IntN(5000), "+-"[rng.IntN(2)]
		row := "sim1\t.\t%s\t%d\t%d\t.\t%c\t.\tgene_id \"g%d\"; transcript_id \"t%d\";\n"
		fmt.Fprintf(&simulated, row, "gene", start, start+length, strand, gene, 0)
		for transcript := range 1 + rng.IntN(3) {
			fmt.Fprintf(&simulated, row, "transcript", start+rng.IntN(500), start+length-rng.IntN(500), strand, gene,
				transcript)
		}
	}
	if classes := compareGenes(newSandbox(t), exampleGenome, simulated.String(), "\ttranscript\t"); len(classes) < 3 {
		t.Errorf("the simulated genes give only these classes: %v", classes)
	}

	genomes := os.Getenv("CPGSCAN_GENOMES")
	for name, transcript := range map[string]string{
		"gencode-19.gtf.gz": "\ttranscript\t", "gencode-genes-only.gtf.gz": "\tgene\t",
		"ensembl.gff3.gz": "\tID=transcript:",
	} {
		t.Run(name, func(t *testing.T) {
			if genomes == "" {
				t.Skip("CPGSCAN_GENOMES is not set")
			}
			s := newSandbox(t)
			compareGenes(s, filepath.Join(genomes, "human", "genome.fa.gz"),
				s.readDecompressed(filepath.Join(genomes, "..", "annotation", name)), transcript)
		})
	}
}

// compareGenes takes the rows that hold the given text for the transcripts. It returns
// the number of islands in each class.
func compareGenes(s sandbox, genome, annotation, transcript string) map[string]int {
	var starts, bodies strings.Builder
	for _, row := range parseTable(annotation) {
		if strings.HasSuffix(row[2], "gene") {
			fmt.Fprintf(&bodies, "%s\t%d\t%s\n", row[0], s.parseInt(row[3])-1, row[4])
		}
		if strings.Contains(strings.Join(row, "\t"), transcript) {
			position := s.parseInt(map[string]string{"+": row[3], "-": row[4]}[row[6]])
			fmt.Fprintf(&starts, "%s\t%d\t%d\n", row[0], position-1, position)
		}
	}
	s.write("genes.gtf", annotation)
	s.write("starts.bed", starts.String())
	s.write("bodies.bed", bodies.String())
	s.output(s.scan(genome, "--genes", "genes.gtf", "-o", "islands.tsv"))
	rows := parseTable(s.output(s.command("sh", "-ec", `bedtools sort -i starts.bed > sorted.bed
		bedtools sort -i islands.tsv | cut -f 1-3,15,16 | bedtools closest -d -t first -a - -b sorted.bed |
		bedtools intersect -c -a - -b bodies.bed`)))
	classes := map[string]int{}
	for _, row := range rows {
		distance, class := row[8], "intergenic"
		switch {
		case distance == "-1":
			distance = "NA"
		case s.parseInt(distance) <= 500:
			class = "promoter"
		case row[9] != "0":
			// The island names a gene in which it lies, whose start need not be the nearest.
			class = "intragenic"
			if slices.Contains(listHostDistances(s, row, parseTable(bodies.String()), parseTable(starts.String())),
				row[3]) {
				distance = row[3]
			}
		}
		classes[class]++
		if row[3] != distance || row[4] != class {
			s.Errorf("%v: expected %s and %s", row, distance, class)
		}
	}
	if classes["promoter"] == 0 {
		s.Errorf("no promoter was compared: %v", classes)
	}
	return classes
}

// listHostDistances returns the distances from an island to the starts within the genes that it overlaps.
func listHostDistances(s sandbox, island []string, bodies, starts [][]string) (distances []string) {
	overlap := func(a, b []string) bool {
		return a[0] == b[0] && s.parseInt(a[1]) < s.parseInt(b[2]) && s.parseInt(b[1]) < s.parseInt(a[2])
	}
	for _, body := range bodies {
		if !overlap(body, island) {
			continue
		}
		for _, start := range starts {
			if position := s.parseInt(start[1]); overlap(body, start) {
				distance := max(s.parseInt(island[1])-position, position-s.parseInt(island[2])+1)
				distances = append(distances, strconv.Itoa(distance))
			}
		}
	}
	return distances
}
