package decompress_test

import (
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/internal/decompress"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

// FuzzGzipMembers checks that a gzip file that is accepted has valid checksums and the content
// that the standard library gives.
func FuzzGzipMembers(f *testing.F) {
	gz, bgz := fixture.Gzip(f, ">a\nGATTACA\n"), fixture.Bgzip(f, ">b\nGATTACA\n", 6)
	withFields := gz[:3] + "\x1c" + gz[4:10] + "\x04\x00XY\x00\x00name\x00comment\x00" + gz[10:]
	for _, file := range []string{gz, bgz, withFields, gz + bgz + gz, gz + "\x00\x01"} {
		f.Add(file, uint8(3))
	}
	f.Fuzz(func(t *testing.T, file string, chunkSize uint8) {
		actual, _, err := read(t, fixture.NewChunkedReader(file, int(chunkSize)+1), 2)
		reference, headerErr := gzip.NewReader(strings.NewReader(file))
		if err != nil || headerErr != nil {
			return
		}
		expected, err := io.ReadAll(reference)
		if errors.Is(err, gzip.ErrChecksum) {
			t.Fatal("a wrong checksum is accepted")
		}
		if err == nil && !decompress.IsEncoded(expected) &&
			actual != strings.TrimPrefix(string(expected), decompress.ByteOrderMark) {
			t.Fatalf("read %q; expected %q", actual, expected)
		}
	})
}

// FuzzGzi checks that any index gives an error or a contiguous part of the content, and that the
// correct index gives the requested part.
func FuzzGzi(f *testing.F) {
	file := fixture.Bgzip(f, text[:200], 64) + fixture.Bgzip(f, text[200:], 100)
	correctIndex := fixture.Gzi(file)
	f.Add(correctIndex, uint16(0), uint16(len(text)))
	f.Add(correctIndex, uint16(70), uint16(200))
	f.Add(fixture.Gzi(fixture.Bgzip(f, text, 64)), uint16(70), uint16(200))
	f.Fuzz(func(t *testing.T, gzi string, offset, size uint16) {
		p := make([]byte, size)
		blocks, err := decompress.NewBlocks(strings.NewReader(file), int64(len(file)), []byte(gzi),
			decompress.Options{})
		if err == nil {
			_, err = blocks.ReadAt(p, int64(offset))
		}
		if err == nil && !strings.Contains(text, string(p)) {
			t.Fatalf("read %q, which is not in the content", p)
		}
		end := int(offset) + int(size)
		if gzi == correctIndex && end <= len(text) && (err != nil || string(p) != text[offset:end]) {
			t.Fatalf("read %q, error %v", p, err)
		}
	})
}
