package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var exampleGenome = filepath.Join(root, "testdata", "example.fa.gz")

// assertGolden compares got with a file of the checkout, or rewrites that file.
func assertGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join(root, name)
	if *update {
		newSandbox(t).must(os.WriteFile(path, []byte(got), 0o666))
	}
	if got != readFile(t, path) {
		t.Errorf("%s is out of date; if the change is meant, run: go test ./cmd/cpgscan -update\ngot:\n%s", name, got)
	}
}

func TestExample(t *testing.T) {
	s := newSandbox(t)
	assertGolden(t, "testdata/example.bed", s.output(s.command("cpgscan", exampleGenome)))
	s.assertFiles(nil)
}

// Every flag of the scan and of simulate gets values that a typing error could give it.
func TestNoValueGivesAStackTrace(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("genome.fa", newIslandGenome(2))
	values := []string{"", "-", "-1", "0", ".", "NaN", "99999999999999999999", "r0:9223372036854775807", "genome.fa"}
	for cmd, args := range map[*cobra.Command][]string{
		newScanCommand():     {"genome.fa"},
		newSimulateCommand(): {"simulate", "--length=100"},
	} {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			for _, value := range values {
				run := s.scan(append(args, "--"+f.Name+"="+value)...)
				var stderr strings.Builder
				run.Stderr = &stderr
				code := getExitCode(run.Run())
				text := stderr.String()
				if code < 0 || code > 2 || strings.Contains(text, "goroutine ") ||
					code != 0 && !strings.HasPrefix(text, "cpgscan: ") {
					t.Errorf("%q: exit code %d with\n%s", run.Args, code, text)
				}
			}
		})
	}
}

// findGenomeFiles returns the files of CPGSCAN_GENOMES that match the pattern.
func findGenomeFiles(t *testing.T, pattern string) []string {
	dir := os.Getenv("CPGSCAN_GENOMES")
	if dir == "" {
		t.Skip("CPGSCAN_GENOMES is not set")
	}
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("%s has no %s: %v", dir, pattern, err)
	}
	return paths
}

func TestDurbinEqualsHmmlearnOnHuman(t *testing.T) {
	s := newSandbox(t)
	intervals := func(rows string) (all []string) {
		for row := range strings.Lines(rows) {
			all = append(all, strings.Join(strings.Fields(row)[:3], " "))
		}
		slices.Sort(all) // The files order their sequences differently.
		return all
	}
	expected := intervals(readFile(t, findGenomeFiles(t, "human/peer-hmmlearn-durbin.bed")[0]))
	got := intervals(s.output(s.scan(findGenomeFiles(t, "human/genome.fa.gz")[0])))
	if len(got) != 2612 || len(expected) != 2612 {
		t.Fatalf("%d intervals and hmmlearn's %d, expected 2612", len(got), len(expected))
	}
	for i := range expected {
		if got[i] != expected[i] {
			t.Fatalf("interval %d is %s, expected %s", i, got[i], expected[i])
		}
	}
}

func TestThreadsDoNotChangeRealGenomes(t *testing.T) {
	for _, genome := range findGenomeFiles(t, "*/genome.fa.gz") {
		t.Run(filepath.Base(filepath.Dir(genome)), func(t *testing.T) {
			s := newSandbox(t)
			for _, flag := range []string{"--model=mammal", "--all-labels", "--model=durbin"} {
				scan := func(threads string) string {
					return s.output(s.command("cpgscan", genome, flag, "-t", threads))
				}
				if one := scan("1"); scan("2") != one || scan("16") != one {
					t.Errorf("with %s, the output depends on the number of threads", flag)
				}
			}
		})
	}
}
