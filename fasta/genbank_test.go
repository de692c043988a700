package fasta_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

func TestGenBankIsNeverMasked(t *testing.T) {
	long := record{Name: "long.1", Letters: fixture.DNA(3, 100_000)}
	paths := []string{writeFile(t, "a.gb", fixture.GenBank(one, long)), writeFile(t, "b.fa", last)}
	for _, previewLimit := range []int{0, 50_000, 200_000} {
		r := openReader(t, fasta.Options{Mask: true}, paths...)
		collectPreview(t, r, previewLimit)
		actual, err := readAll(r, 70_000)
		expectRecords(t, actual, err, append(encodeRecords(false, one, long), encodeRecords(true, two)...))
	}
}

func TestGenBankRegionIsASubsequence(t *testing.T) {
	region := "\nACCESSION   one REGION: complement(1001..1200)\nVERSION"
	r := fasta.NewReader(strings.NewReader(strings.Replace(fixture.GenBank(one), "\nVERSION", region, 1)),
		fasta.Options{})
	name, err := r.Next()
	s := r.Subsequence()
	start, startErr := s.Start(200)
	err = errors.Join(err, startErr)
	if err != nil || name != "one:c1200-1001" || s.Chrom != "one" || !s.Reverse || start != 1000 {
		t.Errorf("record %q is %+v from %d, error %v", name, s, start, err)
	}
}

// readGenBankInputs returns the content of each result of OpenGenBankInputs.
func readGenBankInputs(t *testing.T, r *fasta.Reader) (contents []string) {
	t.Helper()
	inputs, err := r.OpenGenBankInputs()
	if err != nil {
		t.Fatal(err)
	}
	for _, in := range inputs {
		content, err := io.ReadAll(in)
		if err != nil {
			t.Fatal(in.Name, err)
		}
		contents = append(contents, string(content))
	}
	return contents
}

func TestGenBankInputsAmongFiles(t *testing.T) {
	var records []record
	var paths, expected []string
	for i, isGenBank := range []bool{true, false, true, false} {
		records = append(records, record{Name: fmt.Sprint("chr", i), Letters: fixture.DNA(uint64(i), 100)})
		content := fixture.FASTA(60, records[i])
		if isGenBank {
			content = fixture.GenBank(records[i])
			expected = append(expected, content)
		}
		paths = append(paths, writeFile(t, "genome", fixture.Gzip(t, content)+"\x00"))
	}
	warningCount := 0
	r := openReader(t, fasta.Options{Warn: func(error) { warningCount++ }}, paths...)
	if contents := readGenBankInputs(t, r); !slices.Equal(contents, expected) {
		t.Errorf("the GenBank inputs hold %q", contents)
	}
	actual, err := readAll(r, 100)
	expectRecords(t, actual, err, encodeRecords(false, records...))
	if done, total := r.Progress(); done != total || warningCount != len(paths) {
		t.Errorf("progress is %d of %d, with %d warnings; expected one for each file", done, total, warningCount)
	}
	_, err = r.OpenGenBankInputs()
	expectError(t, err, "must precede Next")
}

func TestGenBankInputFromAStream(t *testing.T) {
	long := record{Name: "long", Letters: strings.Repeat(one.Letters, 20_000)} // It needs a temporary file.
	text := fixture.GenBank(long, two)
	r := fasta.NewReader(fixture.NewChunkedReader(fixture.Gzip(t, text), 1000), fasta.Options{})
	if contents := readGenBankInputs(t, r); !slices.Equal(contents, []string{text}) {
		t.Errorf("the GenBank inputs hold %.80q", contents)
	}
	actual, err := readAll(r, 1<<16)
	expectRecords(t, actual, err, encodeRecords(false, long, two))

	truncated := fixture.Gzip(t, fixture.GenBank(one))
	_, err = fasta.NewReader(strings.NewReader(truncated[:len(truncated)-1]), fasta.Options{}).OpenGenBankInputs()
	expectError(t, err, "truncated")
}

func TestOtherStreamsAreNotSpooled(t *testing.T) {
	in, w := newPipe(t, first) // Reading to the end would block until w is closed.
	r := fasta.NewReader(in, fasta.Options{})
	if contents := readGenBankInputs(t, r); len(contents) > 0 {
		t.Errorf("the GenBank inputs hold %q", contents)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	actual, err := readAll(r, 100)
	expectRecords(t, actual, err, encodeRecords(false, one))
}
