package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// An interval is part of a sequence, 0-based and half-open.
type interval struct {
	name       string
	start, end int
}

// parseInterval reads where a row of BED, TSV, bedGraph or GFF3 lies.
func parseInterval(row string) interval {
	columns := strings.Split(row, "\t")
	shift := 0
	if columns[1] == "cpgscan" {
		columns, shift = []string{columns[0], columns[3], columns[4]}, 1
	}
	start, _ := strconv.Atoi(columns[1])
	end, _ := strconv.Atoi(columns[2])
	return interval{columns[0], start - shift, end}
}

// filterOverlapping returns the header, and the rows that overlap any of the intervals. Of the
// sequence directives of GFF3 it keeps those of the sequences that still have a row.
func filterOverlapping(rows string, intervals []interval) string {
	hasRow := map[string]bool{}
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(rows)), func(line string) bool {
		if line[0] == '#' {
			return false
		}
		row := parseInterval(line)
		overlaps := slices.ContainsFunc(intervals, func(i interval) bool {
			return row.name == i.name && row.start < i.end && i.start < row.end
		})
		hasRow[row.name] = hasRow[row.name] || overlaps
		return !overlaps
	})
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "##sequence-region ") && !hasRow[strings.Fields(line)[1]]
	}), "")
}

// writeGenome writes three records with islands, under names that hold colons.
func (s sandbox) writeGenome() {
	var genome string
	for seed, name := range []string{"chr1", "HLA-A*01:01", "chr2:1-9"} {
		record := s.output(s.command("cpgscan", "simulate", "-m", "durbin", "--length=300000",
			fmt.Sprint("--seed=", seed)))
		genome += strings.Replace(record, "sim1", name, 1) + "NNNNNNNNNNNN\n" + strings.Repeat("CG", 50) + "\n"
	}
	s.write("genome.fa", genome)
}

func TestRegionGivesTheOverlappingRows(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.writeGenome()
	island := parseInterval(strings.Split(s.output(s.scan("genome.fa")), "\n")[1])
	if island.name != "chr1" || island.start == 0 {
		t.Fatalf("the second island is %v, expected one inside chr1", island)
	}
	cases := map[string][]interval{
		"HLA-A*01:01":                 {{"HLA-A*01:01", 0, math.MaxInt}},
		"HLA-A*01:01:100,001-250,000": {{"HLA-A*01:01", 100_000, 250_000}},
		"chr2:1-9 chr1:200001":        {{"chr2:1-9", 0, math.MaxInt}, {"chr1", 200_000, math.MaxInt}},
		"chr1:1-200000 chr1:5-300005": {{"chr1", 0, 300_005}},
		"chr1:300001-300012":          nil, // the gap
		"chr1:900000-900001":          nil,
	}
	for _, base := range []int{island.start - 1, island.start, island.end - 1, island.end} {
		cases[fmt.Sprintf("chr1:%d-%[1]d", base+1)] = []interval{{"chr1", base, base + 1}}
	}

	for _, flags := range []string{"-f bed", "-f tsv --all-labels", "-f gff3 --decoder posterior"} {
		scan := func(more ...string) [3]string {
			args := strings.Fields(flags + " genome.fa --context context.bed --posterior posterior.bedgraph")
			return [3]string{s.output(s.scan(append(args, more...)...)), s.read("context.bed"),
				s.read("posterior.bedgraph")}
		}
		whole := scan()
		for regions, intervals := range cases {
			for i, got := range scan(strings.Fields("-r " + strings.ReplaceAll(regions, " ", " -r "))...) {
				if expected := filterOverlapping(whole[i], intervals); got != expected {
					t.Errorf("%s with %s: output %d is\n%.500s\nwant\n%.500s", flags, regions, i, got, expected)
				}
			}
		}
	}
}

// The binary tracks and the statistics of a named sequence are those of a genome
// that has no other.
func TestRegionSkipsTheOtherSequences(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.writeGenome()
	genome := s.read("genome.fa")
	s.write("alone.fa", ">"+strings.Split(genome, ">")[2])
	scan := func(args ...string) map[string]string {
		s.output(s.scan(append(args, "-o", "out.bb", "--context", "context.bb", "--posterior", "posterior.bw")...))
		return s.readFiles()
	}
	alone := scan("alone.fa")
	scan("genome.fa", "-r", "HLA-A*01:01")
	s.assertFiles(alone)

	scan("genome.fa", "-r", "HLA-A*01:01:1-1000")
	for _, name := range []string{"out.bb", "context.bb", "posterior.bw"} {
		if len(s.read(name)) >= len(alone[name]) {
			t.Errorf("a range does not shorten %s", name)
		}
	}

	numbers := func(args ...string) string {
		_, rest, _ := strings.Cut(s.output(s.scan(append(args, "-o", "out.bed", "--stats", "-")...)), `"sequences"`)
		return rest
	}
	if expected := numbers("alone.fa"); expected == "" || numbers("genome.fa", "-r", "HLA-A*01:01") != expected {
		t.Error("the statistics are not those of the sequence")
	}
	island := parseInterval(s.output(s.scan("alone.fa")))
	inside := numbers("genome.fa", "-r", fmt.Sprintf("%s:%d-%d", island.name, island.start+2, island.start+11))
	for _, expected := range []string{`"length": 10,`, `"islands": 1,`, `"islandBases": 10,`, `"islandShare": 1,`} {
		if !strings.Contains(inside, "\n  "+expected) {
			t.Errorf("the statistics of ten bases of an island lack %s", expected)
		}
	}
}

func TestIndexesChangeNoOutput(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.need("samtools", "bgzip")
	genome := s.output(s.command("cpgscan", "simulate", "-m", "durbin", "--length=4000000")) +
		">skipped\nACGT\n>last\nCGCG\n"
	s.write("genome.fa", genome)
	s.write("genome.fa.gz", s.output(s.command("bgzip", "-c", "-l1", "genome.fa")))
	scan := func(file string) (outputs string) {
		outputs = s.output(s.scan(file, "-r", "sim1:2M-2.2M", "-r", "last", "-r", "sim1:1-9", "-o", "-", "-o", "out.bb",
			"--context", "context.bed", "--posterior", "posterior.bw", "--stats", "stats.json", "--plot", "plot.svg"))
		_, stats, _ := strings.Cut(s.read("stats.json"), `"sequences"`)
		return outputs + stats + s.read("out.bb") + s.read("context.bed") + s.read("posterior.bw") + s.read("plot.svg")
	}
	expected := scan("genome.fa")
	for _, file := range []string{"genome.fa", "genome.fa.gz"} {
		s.output(s.command("samtools", "faidx", file))
		if scan(file) != expected {
			t.Errorf("the index of %s changes an output", file)
		}
	}

	// Only a scan that reads the whole file finds this error.
	fai := s.read("genome.fa.fai")
	s.write("genome.fa", strings.Replace(genome, "skipped\nA", "skipped\nQ", 1))
	s.write("genome.fa.fai", fai)
	s.output(s.scan("genome.fa", "-r", "sim1:1-9"))
	s.write("genome.fa", strings.Replace(genome, ">sim1", ">sim1 edited", 1))
	s.run(s.scan("genome.fa", "-r", "sim1:1-9"), 0, "make the index again")
	if scan("genome.fa") != expected {
		t.Error("a stale index changes an output")
	}
}
