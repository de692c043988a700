package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/internal/fixture"
)

// annotateExample runs cpgscan annotate with the example's genes and methylation, and returns the
// rows without their header.
func (s sandbox) annotateExample(args ...string) string {
	testdata := filepath.Join(root, "testdata")
	common := []string{
		"annotate", "-m", "mammal", "--genes", filepath.Join(testdata, "example.gtf"),
		"--methylation", filepath.Join(testdata, "example.cov.gz"),
	}
	_, rows, _ := strings.Cut(s.output(s.command("cpgscan", append(common, args...)...)), "\n")
	return rows
}

// The region is over a megabase from every island, so an index would let a scan skip them all.
func TestAnnotateRegionKeepsDistantIslands(t *testing.T) {
	s := newSandbox(t)
	bases := s.readExampleBases()
	genome := fixture.FASTA(60, fixture.Record{Name: "sim1", Letters: bases +
		strings.Repeat(bases[50_000:150_000], 20)})
	s.write("genome.fa", genome)
	s.write("genome.fa.fai", fixture.Fai(genome))

	allRows := slices.Collect(strings.Lines(s.annotateExample("genome.fa", "--windows", "100000")))
	rows := s.annotateExample("genome.fa", "--windows", "100000", "-r", "sim1:2,300,001-2,300,010")
	if expected := allRows[23]; rows != expected || !strings.Contains(rows, "\tsim1:36") {
		t.Errorf("the rows are\n%sexpected, with the last island,\n%s", rows, expected)
	}
}

func TestAnnotateSubsequencesEqualWholeSequence(t *testing.T) {
	s := newSandbox(t)
	bases := s.readExampleBases()
	s.write("parts.fa", fmt.Sprintf(">sim1:160002-180000\n%s\n>sim1:15004-40000\n%s\n",
		bases[160_001:180_000], bases[15_003:40_000]))
	s.write("rows.bed", "sim1 15003 24000\nsim1 172500 180000\nsim1 27000 27700\nsim1 160001 160002\n")

	expected := s.annotateExample(exampleGenome, "--intervals", "rows.bed")
	rows := s.annotateExample("parts.fa", "--offset-from-name", "--intervals", "rows.bed")
	if rows != expected || strings.Count(rows, "\n") != 4 {
		t.Errorf("the rows are\n%sexpected\n%s", rows, expected)
	}
}
