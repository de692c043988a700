package fasta_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

func TestSeveralFiles(t *testing.T) {
	big := record{Name: "big", Letters: fixture.DNA(3, 600_000)}
	contents := []string{strings.TrimSuffix(first, "\n"), fixture.TwoBit(binary.BigEndian, 1, big),
		fixture.Gzip(t, last) + "\x00\x00"}
	var paths []string
	for _, content := range contents {
		paths = append(paths, writeFile(t, "part", content))
	}
	for size, expected := range map[int][]record{
		1000: encodeRecords(true, one, big, two), 0: {{Name: "one"}, {Name: "big"}, {Name: "two"}},
	} {
		var warnings []string
		r := openReader(t, fasta.Options{Mask: true, Warn: func(w error) { warnings = append(warnings, w.Error()) }},
			paths...)
		actual, err := readAll(r, size)
		expectRecords(t, actual, err, expected)
		if done, total := r.Progress(); done != total || total != int64(len(strings.Join(contents, ""))) {
			t.Errorf("progress is %d of %d at the end", done, total)
		}
		if len(warnings) != 1 || !strings.HasPrefix(warnings[0], paths[2]+": ignored 2 bytes") {
			t.Errorf("warnings are %q", warnings)
		}
	}
}

func TestNameRepeatedAcrossFiles(t *testing.T) {
	r := openReader(t, fasta.Options{}, writeFile(t, "a.fa", first), writeFile(t, "b.fa", last),
		writeFile(t, "c.fa", last))
	_, err := readAll(r, 100)
	expectError(t, err, `c\.fa: line 1: duplicate name "two", already used in .*b\.fa; `+
		`several files are read as one genome`)
	if _, again := r.Next(); !errors.Is(again, err) {
		t.Errorf("the next error is %v", again)
	}
}

func TestOpenFailsEarly(t *testing.T) {
	good := writeFile(t, "good.fa", clean)
	for pattern, paths := range map[string][]string{
		"no genome":                   nil,
		"is a directory":              {good, t.TempDir()},
		"standard input: given twice": {"-", good, "-"},
	} {
		_, err := fasta.Open(paths, fasta.Options{})
		expectError(t, err, pattern)
	}
	_, err := fasta.Open([]string{good, "absent.fa"}, fasta.Options{})
	if expectError(t, err, `^absent\.fa: `); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error %v does not wrap fs.ErrNotExist", err)
	}
}

func TestNextSkipsTheRestOfARecord(t *testing.T) {
	for _, file := range []string{clean, fixture.TwoBit(binary.LittleEndian, 0, one, two)} {
		r := fasta.NewReader(strings.NewReader(file), fasta.Options{})
		p := make([]byte, 7)
		if n, err := r.Read(p); n != 0 || !errors.Is(err, io.EOF) {
			t.Fatalf("Read before Next: %d, %v", n, err)
		}
		for _, expected := range encodeRecords(false, one, two) {
			name, err := r.Next()
			n, readErr := r.Read(p)
			expected.Letters = expected.Letters[:len(p)]
			expectRecords(t, []record{{Name: name, Letters: string(p[:n])}}, errors.Join(err, readErr),
				[]record{expected})
		}
		if _, err := r.Next(); !errors.Is(err, io.EOF) {
			t.Fatalf("after the last record: %v", err)
		}
	}
}

// newPipe returns a pipe that holds content, which must fit in its buffer.
func newPipe(t *testing.T, content string) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	if _, err := w.WriteString(content); err != nil {
		t.Fatal(err)
	}
	return r, w
}

func TestPipe(t *testing.T) {
	for _, file := range []string{clean, fixture.Gzip(t, clean), fixture.TwoBit(binary.LittleEndian, 0, one, two)} {
		in, w := newPipe(t, file)
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		r := fasta.NewReader(in, fasta.Options{})
		actual, err := readAll(r, 100)
		expectRecords(t, actual, err, encodeRecords(false, one, two))
		if done, total := r.Progress(); done != int64(len(file)) || total != 0 {
			t.Errorf("progress is %d of %d at the end", done, total)
		}
	}
}

func TestCloseEndsAReadOfAStalledPipe(t *testing.T) {
	in, _ := newPipe(t, first)
	r := fasta.NewReader(in, fasta.Options{})
	if _, err := r.Next(); err != nil {
		t.Fatal(err)
	}
	go func() { _ = r.Close() }()
	if _, err := r.Read(make([]byte, 1000)); !errors.Is(err, fs.ErrClosed) {
		t.Fatalf("error %v, expected fs.ErrClosed", err)
	}
}

// TestSamples reads other projects' test files, listed in EXPECTED.tsv.
func TestSamples(t *testing.T) {
	dir := os.Getenv("CPGSCAN_SAMPLES")
	if dir == "" {
		t.Skip("CPGSCAN_SAMPLES is not set")
	}
	table, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string][][]string{"twobitjs_empty.2bit": nil}
	for _, line := range slices.Collect(strings.Lines(string(table)))[1:] {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		rows[fields[0]] = append(rows[fields[0]], fields[2:])
	}
	read := func(t *testing.T, file string, mask bool) ([]record, error) {
		return readAll(openReader(t, fasta.Options{Mask: mask}, filepath.Join(dir, file)), 1000)
	}
	for file, expected := range rows {
		t.Run(file, func(t *testing.T) {
			actual, err := read(t, file, false)
			seen := map[string]bool{}
			for i, row := range expected {
				switch {
				case row[0] == "":
					expectError(t, err, "no name")
					return
				case seen[row[0]]:
					expectError(t, err, "duplicate name")
					return
				case i >= len(actual) || actual[i].Name != row[0] || fmt.Sprint(len(actual[i].Letters)) != row[1]:
					t.Fatalf("record %d is not %v; error %v", i, row, err)
				}
				seen[row[0]] = true
			}
			if len(expected) == 0 {
				expectError(t, err, "no sequence")
			} else if err != nil || len(actual) != len(expected) {
				t.Fatalf("%d records, error %v; expected %d", len(actual), err, len(expected))
			}
		})
	}
	for _, mask := range []bool{false, true} {
		expected, textErr := read(t, "biopython_sequence.fa", mask)
		for kind, count := range map[string]int{"bigendian": 6, "littleendian": 6, "long": 5} {
			actual, err := read(t, "biopython_sequence."+kind+".2bit", mask)
			expectRecords(t, actual, errors.Join(textErr, err), expected[:count])
		}
	}
}
