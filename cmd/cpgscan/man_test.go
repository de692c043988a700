package main

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/cpgscan/cpgscan/internal/version"
)

// runRootCommand runs the command in this process, and returns its standard output.
func runRootCommand(t *testing.T, args ...string) string {
	t.Helper()
	var stdout strings.Builder
	cmd := newRootCommand()
	cmd.SetOut(&stdout)
	cmd.SetArgs(args)
	if err := cmd.Execute(); err != nil {
		t.Fatal(err)
	}
	return stdout.String()
}

func TestVersionFlagPrintsReleaseNumber(t *testing.T) {
	actual, expected := runRootCommand(t, "--version"), "cpgscan "+version.Number()+"\n"
	if actual != expected {
		t.Errorf("--version printed %q; expected %q", actual, expected)
	}
}

func TestManPageHasEveryCommandAndFlag(t *testing.T) {
	page := runRootCommand(t, "man")
	assertContains := func(expected string) {
		t.Helper()
		if !strings.Contains(page, expected) {
			t.Errorf("the man page lacks %q", expected)
		}
	}
	assertContains(".TH CPGSCAN 1 " + version.Date() + ` "cpgscan ` + version.Number() + `"`)
	assertContains(".TP\n.B\n\\-\\-seed N\nseed the random numbers with N (default 1)\n")
	assertContains(".TP\n.B\n\\-\\-version\nprint the version\n")

	rootCommand := newRootCommand()
	for _, cmd := range append(listSubcommands(rootCommand), rootCommand) {
		assertContains(escapeRoff(cmd.UseLine()))
		assertContains(escapeRoff(cmd.Example))
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			_, description := pflag.UnquoteUsage(flag)
			assertContains(escapeRoff("--" + flag.Name))
			assertContains(escapeRoff(description))
		})
	}
	if count := strings.Count(page, `\-q, \-\-quiet`); count != 1 {
		t.Errorf("the inherited flag --quiet is described %d times; expected 1", count)
	}
}

func TestEscapeRoff(t *testing.T) {
	for text, expected := range map[string]string{
		"":               "",
		"--min-gc":       `\-\-min\-gc`,
		".bed or\n.bb":   "\\&.bed or\n\\&.bb",
		"genome.fa":      "genome.fa",
		`'\t' ~/a ^b`:    `\(aq\et\(aq \(ti/a \(hab`,
		"a `quoted` one": `a \(gaquoted\(ga one`,
	} {
		if actual := escapeRoff(text); actual != expected {
			t.Errorf("escapeRoff(%q) = %q; expected %q", text, actual, expected)
		}
	}
}
