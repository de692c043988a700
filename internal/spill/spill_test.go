package spill_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cpgscan/cpgscan/internal/spill"
)

func TestReadsBackWhatWasWritten(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	b := spill.Buffer{Memory: 10}
	for _, text := range []string{
		"", "in memory", "some words go to a file, one of them unconscionably long", "again in a file",
	} {
		for word := range strings.SplitAfterSeq(text, " ") {
			if _, err := b.Write([]byte(word)); err != nil {
				t.Fatal(err)
			}
		}
		if err := iotest.TestReader(io.NewSectionReader(&b, 0, b.Size()), []byte(text)); err != nil {
			t.Error(err)
		}
		b.Reset()
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left %v, error %v", left, err)
	}
}

func TestMissingTemporaryDirectory(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	b := spill.Buffer{Memory: 1}
	if _, err := b.Write([]byte("ab")); err == nil || !strings.Contains(b.Err().Error(), "set TMPDIR") {
		t.Errorf("error %v, expected one that names TMPDIR", err)
	}
}
