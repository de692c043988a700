//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

// The tests of cmd/cpgscan cover failures, signals, pipes and links.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestModes(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	must(t, os.WriteFile("old", nil, 0o600))
	must(t, os.Chmod("old", 0o664))
	for name, expected := range map[string]fs.FileMode{"new": 0o640, "old": 0o664} {
		var s Set
		_, err := s.Create(name)
		must(t, err)
		must(t, s.Commit())
		s.Discard()
		info, err := os.Stat(name)
		must(t, err)
		if info.Mode() != expected {
			t.Errorf("%s has mode %v, expected %v", name, info.Mode(), expected)
		}
	}
}

func TestFailedRenameNamesTheOutputAndLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	var s Set
	_, err := s.Create("out")
	must(t, err)
	must(t, os.Mkdir("out", 0o777))
	err = s.Commit()
	if err == nil || !strings.HasPrefix(err.Error(), "cannot write out: ") || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("Commit returned %v", err)
	}
	s.Discard()
	if left, err := os.ReadDir("."); err != nil || len(left) != 1 {
		t.Errorf("the directory holds %v, %v", left, err)
	}
}

func TestNonFilePathsAreRejected(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"", ".", "..", "/", "missing/", "/dev/fd/9999"} {
		var s Set
		if _, err := s.Create(path); err == nil {
			t.Errorf("%q is accepted", path)
		}
		s.Discard()
	}
}

func TestProtectedPathsNeedNotExist(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("g.fa.fai", []byte("index"), 0o600))
	must(t, os.Symlink("g.fa.gzi", "link"))
	var s Set
	defer s.Discard()
	s.Protect("g.fa.fai", "g.fa.gzi", "missing/out")
	for _, path := range []string{"g.fa.fai", "./g.fa.gzi", "link"} {
		if _, err := s.Create(path); err == nil || !strings.Contains(err.Error(), "also an input") {
			t.Errorf("%s: error %v", path, err)
		}
	}
	_, err := s.Create("out")
	must(t, err)
}
