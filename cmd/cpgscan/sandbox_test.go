package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A sandbox is an empty directory that serves the command as its working, home and
// temporary directory, so that any file it makes is seen.
type sandbox struct {
	*testing.T
	dir string
}

func newSandbox(t *testing.T) sandbox { return sandbox{t, t.TempDir()} }

func (s sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) write(name, content string) {
	s.Helper()
	s.must(os.WriteFile(s.path(name), []byte(content), 0o666))
}

func (s sandbox) read(name string) string { return readFile(s.T, s.path(name)) }

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// readFiles returns the content of everything in the sandbox, by name.
func (s sandbox) readFiles() map[string]string {
	entries, err := os.ReadDir(s.dir)
	s.must(err)
	files := map[string]string{}
	for _, e := range entries {
		files[e.Name()] = e.Type().String()
		if e.Type().IsRegular() {
			files[e.Name()] = s.read(e.Name())
		}
	}
	return files
}

func (s sandbox) assertFiles(expected map[string]string) {
	s.Helper()
	got := s.readFiles()
	for name, content := range got {
		if old, ok := expected[name]; !ok || content != old {
			s.Errorf("%s has been made or changed", name)
		}
	}
	if len(got) < len(expected) {
		s.Errorf("only %v are left", slices.Sorted(maps.Keys(got)))
	}
}

// command prepares a process that does not outlive the test.
func (s sandbox) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), name, args...)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "HOME="+s.dir, "TMPDIR="+s.dir, "TMP="+s.dir)
	return cmd
}

// scan prepares cpgscan with a model that is never refitted, unless args name another.
func (s sandbox) scan(args ...string) *exec.Cmd {
	namesModel := func(arg string) bool { return arg == "-m" || strings.HasPrefix(arg, "--model") }
	if !slices.ContainsFunc(args, namesModel) {
		args = append([]string{"--model=durbin"}, args...)
	}
	return s.command("cpgscan", args...)
}

// run expects cmd to exit with the code and to print the message, and returns its
// standard output.
func (s sandbox) run(cmd *exec.Cmd, code int, message string) string {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd.Stderr = &stderr
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	if err := cmd.Run(); getExitCode(err) != code || !strings.Contains(stderr.String(), message) {
		s.Fatalf("%q: %v, expected exit code %d and %q; standard error:\n%s", cmd.Args, err, code, message, &stderr)
	}
	return stdout.String()
}

func (s sandbox) output(cmd *exec.Cmd) string {
	s.Helper()
	return s.run(cmd, 0, "")
}

// waitUntil polls for something that another process is bound to do.
func (s sandbox) waitUntil(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("still waiting for", what)
		}
	}
}

// newIslandGenome returns a genome of n records, each of which is one island.
func newIslandGenome(n int) string {
	var genome strings.Builder
	for i := range n {
		fmt.Fprintf(&genome, ">r%d\n%s\n", i, strings.Repeat("CG", 30))
	}
	return genome.String()
}

// An outputKind is a flag with a file whose suffix picks a format.
type outputKind struct{ flag, file string }

var outputKinds = []outputKind{
	{"--output", "out.bed"}, {"--output", "out.bed.gz"}, {"--output", "out.tsv"},
	{"--output", "out.gff3"}, {"--output", "out.bb"},
	{"--context", "context.bed"}, {"--context", "context.bb"},
	{"--posterior", "posterior.bedgraph"}, {"--posterior", "posterior.bw"},
	{"--report", "report.html"}, {"--stats", "stats.json"}, {"--plot", "plot.svg"},
}

// forEachOutput runs test with every kind of output, in a sandbox that holds a
// small genome.fa.
func forEachOutput(t *testing.T, test func(sandbox, outputKind)) {
	t.Parallel()
	for _, kind := range outputKinds {
		t.Run(kind.file, func(t *testing.T) {
			s := newSandbox(t)
			s.write("genome.fa", newIslandGenome(300))
			test(s, kind)
		})
	}
}
