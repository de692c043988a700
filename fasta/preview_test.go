package fasta_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

func ExampleReader_Preview() {
	r := fasta.NewReader(strings.NewReader(">a\nNNACgtNA\n>b\nCCCC\n"), fasta.Options{Mask: true})
	err := r.Preview(7, func(bases []byte) { fmt.Printf("%d\n", bases) })
	name, _ := r.Next()
	indices, _ := io.ReadAll(r)
	fmt.Printf("%s %d %v\n", name, indices, err)
	// Output:
	// [0 1 2 3]
	// [0]
	// [1 1]
	// a [255 255 0 1 255 255 255 0] <nil>
}

// collectPreview returns the intervals as they stand when Preview has returned.
func collectPreview(t rapid.TB, r *fasta.Reader, limit int) (intervals []string) {
	var kept [][]byte
	if err := r.Preview(limit, func(bases []byte) { kept = append(kept, bases) }); err != nil {
		t.Fatal(err)
	}
	for _, bases := range kept {
		intervals = append(intervals, string(bases))
	}
	return intervals
}

// computePreview is the reference implementation of Preview.
func computePreview(limit int, records ...record) (all []string) {
	const page = 262_144
	known := 0
	for _, r := range encodeRecords(false, records...) {
		for s := range strings.SplitSeq(r.Letters, "\xff") {
			for s != "" && known < limit {
				n := min(len(s), limit-known, page-known%page)
				all, s, known = append(all, s[:n]), s[n:], known+n
			}
		}
	}
	return all
}

func TestPreviewChangesNothing(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		records := []record{one}
		for i, n := range rapid.SliceOfN(rapid.IntRange(0, 500), 0, 5).Draw(rt, "lengths") {
			records = slices.Insert(records, i, record{Name: fmt.Sprint(i), Letters: fixture.DNA(uint64(n), n)})
		}
		text := fixture.FASTA(rapid.IntRange(1, 99).Draw(rt, "width"), records...)
		file := rapid.SampledFrom([]string{
			text, strings.ReplaceAll(text, "a", " a"), fixture.Gzip(t, text),
			fixture.TwoBit(binary.BigEndian, 0, records...),
		}).Draw(rt, "file")
		mask, limit := rapid.Bool().Draw(rt, "mask"), rapid.IntRange(0, 2000).Draw(rt, "limit")
		r := fasta.NewReader(fixture.NewChunkedReader(file, rapid.IntRange(1, 999).Draw(rt, "in")),
			fasta.Options{Mask: mask})
		intervals, expectedIntervals := collectPreview(rt, r, limit), computePreview(limit, records...)
		if !slices.Equal(intervals, expectedIntervals) {
			rt.Fatalf("previewed %q, expected %q", intervals, expectedIntervals)
		}
		size, expected := rapid.IntRange(0, 300).Draw(rt, "out"), encodeRecords(mask, records...)
		for i := 0; size == 0 && i < len(expected); i++ {
			expected[i].Letters = ""
		}
		if actual, err := readAll(r, size); err != nil || !slices.Equal(actual, expected) {
			rt.Fatalf("read %q, error %v; expected %q", actual, err, expected)
		}
	})
}

func TestPreviewOfLongRecordsInSeveralFiles(t *testing.T) {
	a, b := record{Name: "a", Letters: fixture.DNA(5, 300_000)},
		record{Name: "b", Letters: strings.Repeat("GATtaca", 100_000)}
	paths := []string{writeFile(t, "a", fixture.FASTA(60, a)),
		writeFile(t, "b", fixture.TwoBit(binary.BigEndian, 0, b)), writeFile(t, "c", last)}
	r := openReader(t, fasta.Options{Mask: true}, paths...)
	if !slices.Equal(collectPreview(t, r, 600_000), computePreview(600_000, a, b)) {
		t.Error("wrong intervals")
	}
	actual, err := readAll(r, 70_000)
	expectRecords(t, actual, err, encodeRecords(true, a, b, two))
}

func TestPreviewMemory(t *testing.T) {
	var tiny, named []record
	for i := range 100_000 {
		tiny = append(tiny, record{Name: fmt.Sprint(i), Letters: "A"})
	}
	for i := range 20 {
		named = append(named, record{Name: fmt.Sprint(i, strings.Repeat("n", 1<<19)), Letters: "A"})
	}
	for name, c := range map[string]struct {
		records   []record
		intervals int
	}{
		"a long gap":     {[]record{{Name: "a", Letters: strings.Repeat("N", 20<<20) + "A"}}, 1},
		"many intervals": {[]record{{Name: "a", Letters: strings.Repeat("AN", 1<<20)}}, 32_768},
		"many records":   {tiny, 32_768},
		"long names":     {named, 3},
	} {
		t.Run(name, func(t *testing.T) {
			r := fasta.NewReader(strings.NewReader(fixture.FASTA(60, c.records...)), fasta.Options{})
			before, visits := measureLiveBytes(), 0
			if err := r.Preview(16<<20, func([]byte) { visits++ }); err != nil || visits != c.intervals {
				t.Fatalf("%d intervals, error %v; expected %d", visits, err, c.intervals)
			}
			if grown := measureLiveBytes() - before; grown > 8<<20 {
				t.Errorf("the preview holds %d bytes", grown)
			}
			actual, err := readAll(r, 1<<16)
			expectRecords(t, actual, err, encodeRecords(false, c.records...))
		})
	}
}

func measureLiveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestPreviewErrors(t *testing.T) {
	r := fasta.NewReader(strings.NewReader(first+"AQ"), fasta.Options{})
	expectError(t, r.Preview(1000, nil), "^line 6: 'Q'")
	_, err := r.Next()
	expectError(t, err, "^line 6: 'Q'")

	r = fasta.NewReader(strings.NewReader(clean+first), fasta.Options{})
	collectPreview(t, r, 1000)
	expectError(t, r.Preview(1000, nil), "called once")
	_, err = readAll(r, 100)
	expectError(t, err, `^line 10: duplicate name "one"`)
}
