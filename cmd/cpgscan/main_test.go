package main

import (
	"compress/gzip"
	"encoding/hex"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// root is the top of the checkout.
var root, _ = filepath.Abs("../..")

// TestMain puts a cpgscan on PATH, so that every test runs it as a user does.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cpgscan": main})
}

// TestScripts runs testdata/script/*.txtar. $TESTDATA is the checkout's testdata
// directory, and $TOY is a genome with three plain islands.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", filepath.Join(root, "testdata"))
			env.Setenv("TOY", filepath.Join(root, "cmd", "cpgscan", "testdata", "toy.fa"))
			env.Setenv("CPGSCAN_GENOMES", os.Getenv("CPGSCAN_GENOMES"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "gunzip": gunzip, "magic": magic},
	})
}

// exits is like exec, but expects the exit code that is its first argument.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N COMMAND...")
	}
	if got := getExitCode(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, expected %s", got, args[0])
	}
}

// gunzip prints a gzip file.
func gunzip(ts *testscript.TestScript, _ bool, args []string) {
	text, err := gzip.NewReader(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	_, err = io.Copy(ts.Stdout(), text)
	ts.Check(err)
}

// magic expects a file to start with the bytes given in hexadecimal.
func magic(ts *testscript.TestScript, _ bool, args []string) {
	if got := hex.EncodeToString([]byte(ts.ReadFile(args[0]))); !strings.HasPrefix(got, args[1]) {
		ts.Fatalf("%s starts with %.40s", args[0], got)
	}
}

// getExitCode returns -1 for a process that did not start, or died of a signal.
func getExitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return exit.ExitCode()
	}
	return -1
}
