package fasta_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

type record = fixture.Record

// readAll is [fixture.ReadAll], and closes r.
func readAll(r *fasta.Reader, size int) ([]record, error) {
	defer func() { _ = r.Close() }()
	return fixture.ReadAll(r, size)
}

func encodeRecords(mask bool, records ...record) []record {
	records = slices.Clone(records)
	for i := range records {
		records[i].Letters = fixture.Indices(records[i].Letters, mask)
	}
	return records
}

// readWithAllBufferSizes calls check with the results of reading file through buffers of
// many sizes, so that each special case falls on the edge of some.
func readWithAllBufferSizes(file string, check func(actual []record, err error)) {
	for _, in := range []int{1, 2, 3, 7, 33, 64, 1 << 20} {
		for _, out := range []int{1, 5, 32, 47, 4096} {
			check(readAll(fasta.NewReader(fixture.NewChunkedReader(file, in), fasta.Options{}), out))
		}
	}
	check(readAll(fasta.NewReader(strings.NewReader(file), fasta.Options{}), 4096))
}

func expectError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Fatalf("error %v, expected a match of %q", err, pattern)
	}
}

func expectRecords(t *testing.T, actual []record, err error, expected []record) {
	t.Helper()
	if err != nil || !slices.Equal(actual, expected) {
		t.Fatalf("read %.40q, error %v; expected %.40q", actual, err, expected)
	}
}

func writeFile(t *testing.T, name, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func openReader(t *testing.T, o fasta.Options, paths ...string) *fasta.Reader {
	t.Helper()
	r, err := fasta.Open(paths, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
