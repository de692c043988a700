package twobit_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpgscan/cpgscan/fasta/twobit"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

// tiny holds "TCAGNn" under the name "x", laid out by the specification.
const tiny = "\x1a\x41\x27\x43" + "\x00\x00\x00\x00" + "\x00\x00\x00\x01" + "\x00\x00\x00\x00" + // header
	"\x01x\x00\x00\x00\x16" + // index
	"\x00\x00\x00\x06" + // length
	"\x00\x00\x00\x01\x00\x00\x00\x04\x00\x00\x00\x02" + // N blocks
	"\x00\x00\x00\x01\x00\x00\x00\x05\x00\x00\x00\x01" + // mask blocks
	"\x00\x00\x00\x00" + "\x1b\x00"

func Example() {
	r, err := twobit.NewReader(strings.NewReader(tiny), false)
	if err != nil {
		log.Fatal(err)
	}
	name, err := r.Next()
	if err != nil {
		log.Fatal(err)
	}
	indices, err := io.ReadAll(r)
	fmt.Printf("%s %d %d %v\n", name, r.Len(), indices, err)
	// Output: x 6 [3 1 0 2 255 255] <nil>
}

// readAll reads size bases at a time, or skips them all if size is 0.
func readAll(in io.Reader, mask bool, size int) (records []fixture.Record, err error) {
	r, err := twobit.NewReader(in, mask)
	if err != nil {
		return nil, err
	}
	return fixture.ReadAll(r, size)
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mask := rapid.Bool().Draw(t, "mask")
		var records, expected []fixture.Record
		for i, n := range rapid.SliceOfN(rapid.IntRange(0, 700), 0, 4).Draw(t, "lengths") {
			r := fixture.Record{Name: fmt.Sprint("chr", i), Letters: fixture.DNA(rapid.Uint64().Draw(t, "seed"), n)}
			records = append(records, r)
			expected = append(expected, fixture.Record{Name: r.Name, Letters: fixture.Indices(r.Letters, mask)})
		}
		order := rapid.SampledFrom([]binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian}).Draw(t, "order")
		file := fixture.TwoBit(order, rapid.IntRange(0, 1).Draw(t, "version"), records...)
		actual, err := readAll(fixture.NewChunkedReader(file, rapid.IntRange(1, 300).Draw(t, "in")), mask,
			rapid.IntRange(1, 300).Draw(t, "out"))
		if err != nil || !slices.Equal(actual, expected) {
			t.Fatalf("read %q, error %v; expected %q", actual, err, expected)
		}
	})
}

func expectError(t *testing.T, file, words string) {
	t.Helper()
	for _, size := range []int{0, 100} {
		for _, in := range []io.Reader{strings.NewReader(file), fixture.NewChunkedReader(file, 1000)} {
			if _, err := readAll(in, true, size); err == nil || !strings.Contains(err.Error(), words) {
				t.Fatalf("%d bytes from %T, %d at a time: error %v, expected %q", len(file), in, size, err, words)
			}
		}
	}
}

func TestTruncationAtEveryByte(t *testing.T) {
	for version := range 2 {
		file := fixture.TwoBit(binary.LittleEndian, version, fixture.Record{Name: "a", Letters: fixture.DNA(1, 301)},
			fixture.Record{Name: "empty"}, fixture.Record{Name: "b", Letters: fixture.DNA(2, 99)})
		for cut := range len(file) {
			expectError(t, file[:cut], "truncated")
		}
	}
	// This record is long enough to be skipped by seeking.
	file := fixture.TwoBit(binary.LittleEndian, 0, fixture.Record{Name: "a", Letters: strings.Repeat("A", 1<<20)})
	expectError(t, file[:len(file)-1], "truncated")
}

func patch(at int, with string) string { return tiny[:at] + with + tiny[at+len(with):] }

func TestDamage(t *testing.T) {
	pair := fixture.TwoBit(binary.BigEndian, 0, fixture.Record{Name: "a", Letters: "AC"},
		fixture.Record{Name: "b", Letters: "G"})
	for words, file := range map[string]string{
		"not a 2bit":      patch(0, ">"),
		"version 2":       patch(7, "\x02"),
		"trailing":        tiny + tiny,
		"offset":          patch(21, "\x01"),
		"follow":          pair[:11] + "\x01" + pair[12:],
		"more blocks":     patch(26, "\xff"),
		"outside":         patch(37, "\x03"),
		"2bit data ends ": patch(22, "\xff"),
	} {
		expectError(t, file, words)
	}
	expectError(t, patch(11, "\x00"), "trailing") // a count that hides the record
}

func TestPadding(t *testing.T) {
	actual, err := readAll(strings.NewReader(tiny[:21]+"\x18\x00\x00"+tiny[22:]+"\n"), false, 10)
	if err != nil || actual[0].Letters != fixture.Indices("TCAGNN", false) {
		t.Errorf("read %q, error %v", actual, err)
	}
}

func TestBlocksInAnyOrder(t *testing.T) {
	file := tiny[:26] + "\x00\x00\x00\x03" + // N at 5, 0 to 3, and 1
		"\x00\x00\x00\x05\x00\x00\x00\x00\x00\x00\x00\x01" + "\x00\x00\x00\x01\x00\x00\x00\x03\x00\x00\x00\x01" +
		tiny[38:]
	for size := 1; size < 8; size++ {
		actual, err := readAll(strings.NewReader(file), false, size)
		if err != nil || actual[0].Letters != fixture.Indices("NNNGTN", false) {
			t.Fatalf("%d at a time: read %q, error %v", size, actual, err)
		}
	}
}

func TestRecordsInAnyOrder(t *testing.T) {
	file := fixture.TwoBit(binary.BigEndian, 0, fixture.Record{Name: "a", Letters: "AC"},
		fixture.Record{Name: "b", Letters: "G"})
	file = file[:16] + file[22:28] + file[16:22] + file[28:]
	actual, err := readAll(strings.NewReader(file), false, 10)
	expected := []fixture.Record{{Name: "b", Letters: "\x02"}, {Name: "a", Letters: "\x00\x01"}}
	if err != nil || !slices.Equal(actual, expected) {
		t.Errorf("read %q, error %v", actual, err)
	}
	_, err = readAll(fixture.NewChunkedReader(file, 100), false, 10)
	if err == nil || !strings.Contains(err.Error(), "pipe") {
		t.Errorf("without seeking: error %v", err)
	}
}

// FuzzReader checks that no input panics, and that what can be read as a
// stream reads the same with seeking and other buffers.
func FuzzReader(f *testing.F) {
	f.Add(tiny, true, uint8(0))
	f.Add(fixture.TwoBit(binary.LittleEndian, 1, fixture.Record{Name: "a", Letters: fixture.DNA(1, 150)},
		fixture.Record{Name: "b"}), false, uint8(6))
	f.Fuzz(func(t *testing.T, file string, mask bool, size uint8) {
		actual, err := readAll(strings.NewReader(file), mask, 4096)
		expected, streamErr := readAll(fixture.NewChunkedReader(file, 3), mask, int(size)+1)
		if streamErr == nil && (err != nil || !slices.Equal(actual, expected)) {
			t.Fatalf("read %q, error %v; as a stream %q", actual, err, expected)
		}
	})
}
