//go:build unix

package fasta_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

func makeNamedPipe(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := unix.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNamedPipeIsOpenedLazily(t *testing.T) {
	path := makeNamedPipe(t)
	r := openReader(t, fasta.Options{}, writeFile(t, "first.fa", first), path) // There is no writer yet.
	written := make(chan error, 1)
	go func() { written <- os.WriteFile(path, []byte(last), 0o600) }()
	actual, err := readAll(r, 100)
	expectRecords(t, actual, err, encodeRecords(false, one, two))
	if err := <-written; err != nil {
		t.Fatal(err)
	}
}

// writePipesInSequence returns named pipes that one goroutine fills in order.
func writePipesInSequence(t *testing.T, contents ...string) (paths []string) {
	for range contents {
		paths = append(paths, makeNamedPipe(t))
	}
	go func() {
		for i, content := range contents {
			_ = os.WriteFile(paths[i], []byte(content), 0o600) // The reader detects missing content.
		}
	}()
	return paths
}

func TestGenBankInputsAmongNamedPipes(t *testing.T) {
	long := record{Name: "long", Letters: strings.Repeat("A", 8<<20)} // It exceeds the buffers of a pipe.
	text := fixture.FASTA(8<<20, long)
	r := openReader(t, fasta.Options{}, writePipesInSequence(t, fixture.GenBank(one), text, last)...)
	if contents := readGenBankInputs(t, r); !slices.Equal(contents, []string{fixture.GenBank(one)}) {
		t.Errorf("the GenBank inputs hold %.80q", contents)
	}
	actual, err := readAll(r, 1<<20)
	expectRecords(t, actual, err, encodeRecords(false, one, long, two))

	r = openReader(t, fasta.Options{}, writePipesInSequence(t, first, fixture.GenBank(two))...)
	readGenBankInputs(t, r)
	_, err = readAll(r, 100)
	expectError(t, err, "pipe: the features of GenBank cannot be read.*give it first")
}
