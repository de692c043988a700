package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
)

// simulateBases returns the bases of a genome that a model has simulateBases, on one line.
func (s sandbox) simulateBases(model string, length int) string {
	_, lines, _ := strings.Cut(s.output(s.command("cpgscan", "simulate", "-m", model, "--length", fmt.Sprint(length))),
		"\n")
	return strings.ReplaceAll(lines, "\n", "")
}

func TestAutoSelectsAndReportsTheModel(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, model := range []string{"mammal", "mouse", "fish", "undepleted"} {
		genome := ">a\n" + s.simulateBases(model, 1_000_000) + "\n"
		s.write("genome.fa", genome)
		expected := s.output(s.command("cpgscan", "-m", model, "genome.fa"))
		piped := s.command("cpgscan", "-", "--stats", "stats.json", "--report", "report.html")
		piped.Stdin = strings.NewReader(genome)
		if got := s.run(piped, 0, "model "+model+" (auto)"); got != expected || (got == "") != (model == "undepleted") {
			t.Errorf("auto gives\n%s\nand %s gives\n%s", got, model, expected)
		}
		if stats := s.read("stats.json"); !strings.Contains(stats, `"model": "`+model) ||
			!strings.Contains(stats, `"modelAuto": true`) {
			t.Errorf("the statistics do not name the choice of %s", model)
		}
		s.run(s.command("cpgscan", "genome.fa", "-r", "a:1-500"), 0, "model "+model+" (auto)")

		islands, chosen, err := annotate.Islands(t.Context(), strings.NewReader(genome), annotate.Options{})
		if err != nil || chosen != model || len(islands) != strings.Count(expected, "\n") {
			t.Errorf("for %s the library chooses %s and finds %d islands; error %v", model, chosen, len(islands), err)
		}
	}
	s.run(s.command("cpgscan", "genome.fa"), 0, "no island, because this DNA is not depleted of CpG")
	s.run(s.command("cpgscan", "genome.fa"), 0, "--model ucsc")
	s.run(s.command("cpgscan", "genome.fa", "-m", "fish"), 0,
		"which model fish does not fit; leave out --model to get undepleted")
	s.run(s.command("cpgscan", "simulate", "-m", "auto", "--length", "9"), 2, "name a model")
}

func TestEachSequenceGetsItsOwnModel(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	mammal := ">mammal\n" + s.simulateBases("mammal", 1_000_000) + "\n"
	bacterium := ">bacterium\n" + s.simulateBases("undepleted", 2_000_000) + "\n"
	s.write("mammal.fa", mammal)
	s.write("bacterium.fa", bacterium)
	expected := s.output(s.command("cpgscan", "-m", "mammal", "mammal.fa"))
	const summary = "model undepleted (auto: undepleted for 1 sequence of 2.0 Mb; mammal for 1 sequence of 1.0 Mb)"
	for _, files := range [][]string{{"mammal.fa", "bacterium.fa"}, {"bacterium.fa", "mammal.fa"}} {
		if got := s.run(s.command("cpgscan", files...), 0, summary); got != expected || got == "" {
			t.Errorf("%v gives\n%s\nexpected\n%s", files, got, expected)
		}
	}
	region := s.command("cpgscan", "bacterium.fa", "mammal.fa", "-r", "mammal:1-1000000")
	if got := s.run(region, 0, "model mammal (auto)"); got != expected {
		t.Errorf("the region gives\n%s\nexpected\n%s", got, expected)
	}
	s.write("short.fa", ">short\nACGTACGGTA\n")
	s.run(s.command("cpgscan", "short.fa"), 0, "model mammal (auto: assumed, since the input is too short to decide)")
}

func TestIslandsSurviveCuttingAndMirroring(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	type row struct{ record, start, end int }
	scan := func(model string, records ...string) (rows []row) {
		var genome strings.Builder
		for i, bases := range records {
			fmt.Fprintf(&genome, ">%d\n%s\n", i, bases)
		}
		s.write("genome.fa", genome.String())
		for line := range strings.Lines(s.output(s.command("cpgscan", "-m", model, "genome.fa"))) {
			var n [3]int
			for i := range n {
				n[i], _ = strconv.Atoi(strings.Fields(line)[i])
			}
			rows = append(rows, row{n[0], n[1], n[2]})
		}
		return rows
	}
	for _, model := range []string{"mammal", "mouse", "fish"} {
		bases := s.simulateBases(model, 1_000_000)
		whole := scan(model, bases)
		other := []byte(strings.NewReplacer("A", "T", "C", "G", "G", "C", "T", "A").Replace(bases))
		slices.Reverse(other)
		mirrored := scan(model, string(other))
		slices.Reverse(mirrored)
		for i, r := range mirrored {
			mirrored[i] = row{0, len(bases) - r.end, len(bases) - r.start}
		}
		if len(whole) < 5 || !slices.Equal(whole, mirrored) {
			t.Errorf("%s calls %v, and on the other strand %v", model, whole, mirrored)
		}

		var alone []string
		for _, r := range whole {
			alone = append(alone, bases[r.start:r.end],
				"ACGT"+strings.Repeat("N", 10)+bases[r.start:r.end]+strings.Repeat("N", 10))
		}
		found := slices.CompactFunc(scan(model, alone...), func(a, b row) bool { return a.record == b.record })
		if len(found) != len(alone) {
			t.Errorf("%s finds %d of %d islands that stand alone or between gaps", model, len(found), len(alone))
		}
	}
}

// Each directory of testdata holds the mammal model of a release, and that release's calls.
func TestSavedModelsKeepTheirCalls(t *testing.T) {
	s := newSandbox(t)
	for _, version := range []string{"version1", "version2"} {
		directory := filepath.Join(root, "cmd", "cpgscan", "testdata", version)
		got := s.output(s.scan("--all-labels", "-m", filepath.Join(directory, "mammal.json.gz"), exampleGenome))
		if got != readFile(t, filepath.Join(directory, "example.bed")) {
			t.Errorf("%s gives\n%s", version, got)
		}
	}
}
