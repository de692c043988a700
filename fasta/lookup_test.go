package fasta_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

// writeIndexed writes a genome and, after it, those of its indexes that are not empty.
func writeIndexed(t *testing.T, genome, fai, gzi string) (path string) {
	path = writeFile(t, "genome", genome)
	for suffix, index := range map[string]string{".fai": fai, ".gzi": gzi} {
		if index != "" {
			if err := os.WriteFile(path+suffix, []byte(index), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	return path
}

func TestLookupEqualsSequentialReading(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var records []record
		for i, n := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 59, 60, 61, 3000}), 1, 5).Draw(rt, "lengths") {
			records = append(records, record{Name: fmt.Sprint("chr", i), Letters: fixture.DNA(uint64(i), n)})
		}
		text := fixture.FASTA(rapid.SampledFrom([]int{1, 7, 60, 9999}).Draw(rt, "width"), records...)
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(rt, "line end"))
		cut := rapid.IntRange(0, len(text)).Draw(rt, "cut")
		joined := fixture.Bgzip(t, text[:cut], 700) + fixture.Bgzip(t, text[cut:], 700)
		files := rapid.SampledFrom([][3]string{
			{text, fixture.Fai(text)}, {joined, fixture.Fai(text), fixture.Gzi(joined)},
			{fixture.TwoBit(binary.BigEndian, 1, records...)},
		}).Draw(rt, "files")
		mask, skipped := rapid.Bool().Draw(rt, "mask"), fmt.Sprint("chr", rapid.IntRange(0, 5).Draw(rt, "skipped"))

		r := openReader(t, fasta.Options{Mask: mask}, writeIndexed(t, files[0], files[1], files[2]))
		defer r.Close() //nolint:errcheck // Close returns nil.
		found, ok := r.Lookup(func(name string) bool { return name != skipped })
		expected := slices.DeleteFunc(encodeRecords(mask, records...), func(r record) bool { return r.Name == skipped })
		if !ok || len(found) != len(expected) {
			rt.Fatalf("found %d records, %t; expected %d", len(found), ok, len(expected))
		}
		for range 3 * len(expected) {
			i := rapid.IntRange(0, len(expected)-1).Draw(rt, "record")
			at, n := rapid.IntRange(0, len(expected[i].Letters)).Draw(rt, "at"), rapid.IntRange(0, 3000).Draw(rt, "n")
			actual, err := io.ReadAll(io.NewSectionReader(found[i], int64(at), int64(n)))
			letters := expected[i].Letters
			if err != nil || found[i].Name != expected[i].Name || found[i].Len != int64(len(letters)) ||
				string(actual) != letters[at:min(at+n, len(letters))] {
				rt.Fatalf("read %v from %+v, error %v", actual, found[i], err)
			}
		}
	})
}

func TestWrongIndexesAreNotUsed(t *testing.T) {
	three := record{Name: "three", Letters: fixture.DNA(3, 100)}
	text := fixture.FASTA(60, one, two, three)
	fai, bgz := fixture.Fai(text), fixture.Bgzip(t, text, 100)
	rows := strings.SplitAfter(fai, "\n")
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	old := writeIndexed(t, text, fai, "")
	if err := os.Chtimes(old+".fai", time.Time{}, time.Now().Add(-time.Minute)); err != nil {
		t.Fatal(err)
	}
	for name, path := range map[string]string{
		"older":            old,
		"record appended":  writeIndexed(t, text+">four\nA\n", fai, ""),
		"bases appended":   writeIndexed(t, text+"A\n", fai, ""),
		"cut short":        writeIndexed(t, text[:len(text)-9], fai, ""),
		"renamed":          writeIndexed(t, edit("two", "owt"), fai, ""),
		"longer header":    writeIndexed(t, edit("one", "one "), fai, ""),
		"rewrapped":        writeIndexed(t, first+fixture.FASTA(59, two)+fixture.FASTA(60, three), fai, ""),
		"next header lost": writeIndexed(t, edit(">three", "ACGTAC"), fai, ""),
		"CRLF":             writeIndexed(t, edit("\n", "\r\n"), fai, ""),
		"row lost":         writeIndexed(t, text, rows[1]+rows[2], ""),
		"last row lost":    writeIndexed(t, text, rows[0]+rows[1], ""),
		"no index at all":  writeIndexed(t, text, "<html>\n", ""),
		"other blocks":     writeIndexed(t, bgz, fai, fixture.Gzi(fixture.Bgzip(t, text, 101))),
		"other content":    writeIndexed(t, bgz, fai, fixture.Gzi(fixture.Bgzip(t, strings.ToUpper(text), 100))),
		"gzi cut short":    writeIndexed(t, bgz, fai, fixture.Gzi(bgz)[:24]),
		"gzip":             writeIndexed(t, fixture.Gzip(t, text), fai, fixture.Gzi(bgz)),
	} {
		t.Run(name, func(t *testing.T) {
			var warnings []string
			r := openReader(t, fasta.Options{Warn: func(warning error) {
				warnings = append(warnings, warning.Error())
			}}, path)
			_, ok := r.Lookup(func(name string) bool { return name == "two" })
			if ok || len(warnings) != 1 || !strings.Contains(warnings[0], "samtools faidx") {
				t.Errorf("used: %t; warnings %q", ok, warnings)
			}
			if actual, err := readAll(r, 100); err != nil || len(actual) < 2 {
				t.Errorf("then read %d records, error %v", len(actual), err)
			}
		})
	}
}

func TestLinesThatMovedInsideARecord(t *testing.T) {
	text := []byte(fixture.FASTA(60, record{Name: "a", Letters: fixture.DNA(1, 6000)}))
	fai, end := fixture.Fai(string(text)), 2+61*50
	text[end], text[end+1] = text[end+1], text[end]
	r := openReader(t, fasta.Options{}, writeIndexed(t, string(text), fai, ""))
	defer r.Close() //nolint:errcheck // Close returns nil.
	found, _ := r.Lookup(func(string) bool { return true })
	_, err := found[0].ReadAt(make([]byte, 200), 2900)
	expectError(t, err, "genome: a: the lines are not as the .fai index says")
}

func TestManyShortRecordsAreReadSequentially(t *testing.T) {
	records := make([]record, 2000)
	for i := range records {
		records[i] = record{Name: fmt.Sprint(i), Letters: "ACGT"}
	}
	text := fixture.FASTA(60, records...)
	r := openReader(t, fasta.Options{Warn: func(warning error) { t.Error(warning) }},
		writeIndexed(t, text, fixture.Fai(text), ""))
	defer r.Close() //nolint:errcheck // Close returns nil.
	for digits, expected := range map[int]bool{2: true, 4: false} {
		if _, ok := r.Lookup(func(name string) bool { return len(name) <= digits }); ok != expected {
			t.Errorf("names of up to %d digits: %t", digits, ok)
		}
	}
}

func TestLookupNeedsEveryIndexAndDistinctNames(t *testing.T) {
	a := writeIndexed(t, first, fixture.Fai(first), "")
	b := writeIndexed(t, fixture.TwoBit(binary.BigEndian, 0, two), "", "")
	for paths, expected := range map[[2]string]bool{
		{a, b}: true, {a, writeFile(t, "bare", last)}: false, {a, a}: false,
	} {
		r := openReader(t, fasta.Options{Warn: func(warning error) { t.Error(warning) }}, paths[:]...)
		if found, ok := r.Lookup(func(string) bool { return true }); ok != expected || ok && len(found) != 2 {
			t.Errorf("%s: %d records, %t", paths, len(found), ok)
		}
		_ = r.Close()
	}
}

func ExampleIndexPaths() {
	fmt.Println(fasta.IndexPaths("genome.fa.gz", "-"))
	// Output: [genome.fa.gz.fai genome.fa.gz.gzi]
}
