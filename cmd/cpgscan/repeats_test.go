package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// readExampleBases returns the bases of the example genome, which has an island from about 26,900 to 28,400
// and none from 40,000 to 60,000.
func (s sandbox) readExampleBases() string {
	_, lines, _ := strings.Cut(s.readDecompressed(exampleGenome), "\n")
	return strings.ReplaceAll(lines, "\n", "")
}

// newArray returns copies of a random CpG-rich unit, with a fraction of the bases drawn again.
func newArray(random *rand.Rand, unitLength int, divergence float64) string {
	unit := make([]byte, unitLength)
	for i := range unit {
		unit[i] = "ACCGGT"[random.IntN(6)]
	}
	copy(unit, "CG")
	array := []byte(strings.Repeat(string(unit), max(4, 3000/unitLength)))
	for i, base := range array {
		if random.Float64() < divergence {
			array[i] = strings.ReplaceAll("ACGT", string(base), "")[random.IntN(3)]
		}
	}
	return string(array)
}

func TestTandemArraysAreNotIslands(t *testing.T) {
	t.Parallel()
	s, random := newSandbox(t), rand.New(rand.NewPCG(1, 1))
	background := s.readExampleBases()[40_000:60_000]
	var genome strings.Builder
	for _, unitLength := range []int{10, 37, 171, 1000, 3000} {
		for _, divergence := range []float64{0, 0.02, 0.05} {
			array, name := newArray(random, unitLength, divergence), fmt.Sprint(unitLength, "-", divergence)
			fmt.Fprintf(&genome, ">alone-%s\n%s\n", name, array)
			fmt.Fprintf(&genome, ">inside-%s\n%s%s%s\n", name, background[:10_000], array, background[10_000:])
		}
	}
	s.write("genome.fa", genome.String())
	for _, model := range []string{"mammal", "mouse"} {
		if rows := s.output(s.scan("genome.fa", "-m", model)); rows != "" {
			t.Errorf("%s gives\n%s", model, rows)
		}
	}
	// A rule keeps the arrays, and shows what they are.
	rows := parseTable(s.output(s.scan("genome.fa", "-m", "ucsc", "-f", "tsv", "-r", "alone-171-0")))
	if len(rows) != 1 || rows[0][13] != "1.000" {
		t.Errorf("ucsc gives %v, expected one row with a repeatFraction of 1", rows)
	}
}

func TestIslandSurvivesAnExpansionAndMasking(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bases := s.readExampleBases()[25_500:30_000]
	scanLocus := func(bases string) []string {
		s.write("locus.fa", ">locus\n"+bases+"\n")
		rows := parseTable(s.output(s.scan("locus.fa", "-m", "mammal", "-f", "tsv")))
		if len(rows) != 1 {
			t.Fatalf("%d rows, expected 1: %v", len(rows), rows)
		}
		return rows[0]
	}
	const start, end, length, gcNum, perGC = 1, 2, 6, 8, 10 // columns
	original := scanLocus(bases)

	expanded := scanLocus(bases[:2000] + strings.Repeat("CGG", 1500) + bases[2000:])
	if expanded[start] != original[start] || s.parseInt(expanded[end]) != s.parseInt(original[end])+4500 {
		t.Errorf("with an expansion the island is %v, and without %v", expanded, original)
	}

	masked := scanLocus(bases[:2000] + strings.Repeat("N", 199) + bases[2199:])
	knownCount := s.parseInt(masked[length]) - 199
	expectedPercent := fmt.Sprintf("%.2f", float64(100*s.parseInt(masked[gcNum]))/float64(knownCount))
	if masked[start] != original[start] || masked[end] != original[end] || masked[perGC] != expectedPercent {
		t.Errorf("with 199 unknown bases the island is %v, and without %v", masked, original)
	}

	// Exactly 100 Ns stand for an assembly gap of unknown size.
	for runLength, expectedCount := range map[int]int{99: 1, 100: 2, 101: 1, 200: 2} {
		s.write("locus.fa", ">locus\n"+bases[:2000]+strings.Repeat("N", runLength)+bases[2000:]+"\n")
		if rows := parseTable(s.output(s.scan("locus.fa", "-m", "mammal"))); len(rows) != expectedCount {
			t.Errorf("with %d unknown bases there are %d rows, expected %d", runLength, len(rows), expectedCount)
		}
	}
}
