package decompress_test

import (
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cpgscan/cpgscan/internal/decompress"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

// repeatBzip2 is repeatText in three blocks, as 'bzip2 -1' writes it.
//
//go:embed testdata/repeat.bz2
var repeatBzip2 string

// shortBzip2 is ">a\nGATTACA\n" as bzip2 writes it.
//
//go:embed testdata/short.bz2
var shortBzip2 string

// arm64Xz is the same as 'xz --arm64 --lzma2' writes it.
//
//go:embed testdata/arm64.xz
var arm64Xz string

var (
	repeatText = ">a\n" + strings.Repeat("GATTACA\n", 30_000)
	text       = fixture.FASTA(60, fixture.Record{Name: "a", Letters: fixture.DNA(1, 400)})
)

func ExampleOpen() {
	content, isDecoded, err := decompress.Open(context.Background(), strings.NewReader(repeatBzip2),
		decompress.Options{})
	if err != nil {
		log.Fatal(err)
	}
	data, err := io.ReadAll(content)
	fmt.Println(isDecoded, len(data), err)
	// Output: true 240003 <nil>
}

func read(t *testing.T, in io.Reader, threads int) (content string, warnings int, err error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, _, err := decompress.Open(ctx, in, decompress.Options{Threads: threads, Warn: func(error) { warnings++ }})
	if err != nil {
		return "", 0, err
	}
	data, err := io.ReadAll(r)
	return string(data), warnings, err
}

func expectError(t *testing.T, file, pattern string) {
	t.Helper()
	_, _, err := read(t, strings.NewReader(file), 2)
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Fatalf("%d bytes, %.8q: error %v, expected a match of %q", len(file), file, err, pattern)
	}
}

const skippableFrame = "\x5e\x2a\x4d\x18\x03\x00\x00\x00abc"

// zstdFrame holds "ACGT" and asks for a window of 2^log bytes.
func zstdFrame(log byte) string {
	return "\x28\xb5\x2f\xfd\x00" + string([]byte{(log - 10) << 3}) + "\x21\x00\x00ACGT"
}

// gzipWithHeader returns a gzip member of data.
func gzipWithHeader(t *testing.T, h gzip.Header, data string) string {
	var file strings.Builder
	z := gzip.NewWriter(&file)
	z.Header = h
	if _, err := io.WriteString(z, data); err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	return file.String()
}

// newBlockWithSubfields returns a bgzip block whose size is not its first subfield.
func newBlockWithSubfields(t *testing.T, data string) string {
	block := []byte(gzipWithHeader(t, gzip.Header{Extra: []byte("XY\x06\x00BC\x02\x00..BC\x02\x00..")}, data))
	binary.LittleEndian.PutUint16(block[26:], uint16(len(block)-1))
	return string(block)
}

func TestAccepted(t *testing.T) {
	gz, bgz, zst, xz := fixture.Gzip(t, text), fixture.Bgzip(t, text, 100), fixture.Zstd(t, text), fixture.Xz(t, text)
	long := strings.Repeat(text, 12_000) // more than can be in flight
	index := make([]byte, 400_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(index[3:])
	for name, c := range map[string]struct {
		file, expected string
		warnings       int
	}{
		"plain":                 {text, text, 0},
		"empty":                 {"", "", 0},
		"gzip members":          {gz + fixture.Gzip(t, "") + gz, text + text, 0},
		"gzip and zeros":        {gz + strings.Repeat("\x00", 512), text, 1},
		"gzip and an index":     {gz + string(index), text, 1},
		"gzip and a short tail": {gz + "\x00\x00\x00\x07()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXY", text, 1},
		"gzip with long fields": {
			gzipWithHeader(t, gzip.Header{Extra: index[:60_000], Name: strings.Repeat("n", 600), Comment: repeatText},
				text), text, 0,
		},
		"gzip with header CRC": {
			gz[:3] + "\x02" + gz[4:10] + string(binary.LittleEndian.AppendUint32(nil,
				crc32.ChecksumIEEE([]byte(gz[:3]+"\x02"+gz[4:10])))[:2]) + gz[10:], text, 0,
		},
		"bgzip with subfields": {newBlockWithSubfields(t, text) + newBlockWithSubfields(t, ""), text, 0},
		"long gzip":            {fixture.Gzip(t, long), long, 0},
		"bgzip joined":         {bgz + fixture.Bgzip(t, "", 1) + bgz, text + text, 0},
		"bgzip around gzip":    {bgz + gz + bgz, text + text + text, 0},
		"long bgzip":           {fixture.Bgzip(t, long, 1<<16), long, 0},
		"zstd frames":          {skippableFrame + zst + skippableFrame + zst + skippableFrame, text + text, 0},
		"zstd --long":          {zstdFrame(27), "ACGT", 0},
		"xz streams, padded":   {xz + "\x00\x00\x00\x00" + xz + xz + "\x00\x00\x00\x00", text + text + text, 0},
		"bzip2 streams": {
			repeatBzip2 + "BZh9\x17\x72\x45\x38\x50\x90\x00\x00\x00\x00" + repeatBzip2, repeatText + repeatText, 0,
		},
		"four layers": {fixture.Xz(t, fixture.Zstd(t, fixture.Gzip(t, bgz))), text, 0},
	} {
		t.Run(name, func(t *testing.T) {
			for threads, size := range map[int]int{1: 1 << 20, 2: 1, 64: 1000} {
				actual, warnings, err := read(t, fixture.NewChunkedReader(c.file, size), threads)
				if err != nil || actual != c.expected || warnings != c.warnings {
					t.Fatalf("%d threads: %d bytes, %d warnings, error %v; expected %d and %d", threads, len(actual),
						warnings, err, len(c.expected), c.warnings)
				}
			}
		})
	}
}

func containers(t *testing.T) map[string]string {
	return map[string]string{
		"gzip": fixture.Gzip(t, text), "bgzip": fixture.Bgzip(t, text, 150),
		"zstd": fixture.Zstd(t, text), "xz": fixture.Xz(t, text), "bzip2": shortBzip2,
	}
}

func TestTruncationAtEveryByte(t *testing.T) {
	for name, file := range containers(t) {
		t.Run(name, func(t *testing.T) {
			for cut := 1; cut < 2*len(file); cut++ {
				if cut != len(file) {
					expectError(t, (file + file)[:cut], "truncated")
				}
			}
		})
	}
}

func TestDamageAtEveryByte(t *testing.T) {
	for name, file := range containers(t) {
		t.Run(name, func(t *testing.T) {
			expected, _, _ := read(t, strings.NewReader(file+file), 2)
			for at := len(file); at < 2*len(file); at++ {
				damaged := []byte(file + file)
				damaged[at] ^= 1 << (at % 8)
				if actual, _, err := read(t, strings.NewReader(string(damaged)), 2); err == nil && actual != expected {
					t.Fatalf("damage to byte %d changes the content unnoticed", at)
				}
			}
		})
	}
}

func TestTextAfterTheEnd(t *testing.T) {
	for name, file := range containers(t) {
		t.Run(name, func(t *testing.T) { expectError(t, file+text, "after the end|corrupt bzip2.*magic") })
	}
}

func TestRejected(t *testing.T) {
	gz, bgz := fixture.Gzip(t, text), fixture.Bgzip(t, text, 1000)
	block := bgz[:binary.LittleEndian.Uint16([]byte(bgz[16:]))+1]
	xz := []byte(fixture.Xz(t, text))
	xz[16] = 32 // the block's dictionary: 256 MiB
	binary.LittleEndian.PutUint32(xz[20:], crc32.ChecksumIEEE(xz[12:20]))
	for name, c := range map[string]struct{ file, pattern string }{
		"subfields, no end": {newBlockWithSubfields(t, text), "truncated.*end block"},
		"xz --arm64":        {arm64Xz, "not supported.*'xz -dc'"},
		"zstd dictionary":   {zstdFrame(10)[:4] + "\x01\x00\x07\x21\x00\x00ACGT", "dictionary.*not supported"},
		"randomised bzip2": {
			shortBzip2[:14] + string([]byte{shortBzip2[14] | 0x80}) + shortBzip2[15:], "bzip2.*deprecated randomized",
		},
		"gzip checksum":       {gz[:len(gz)-8] + "\x00\x00\x00\x00" + gz[len(gz)-4:], "corrupt.*checksum"},
		"bgzip checksum":      {block[:len(block)-8] + "\x00\x00\x00\x00" + bgz[len(block)-4:], "corrupt.*checksum"},
		"no end block":        {block, "truncated.*end block"},
		"no end block, gzip":  {block + gz, "truncated.*end block"},
		"a header in zeros":   {gz + "\x00\x00>b\nAC\n\x00", "text after"},
		"bases in binary":     {gz + "\x01\x02" + text, "text after"},
		"a member in zeros":   {gz + "\x00\x00" + gz, "other data after"},
		"a cut member":        {gz + "\x00\x01" + gz[:3], "other data after"},
		"zstd after gzip":     {gz + fixture.Zstd(t, text), "other data after"},
		"xz after gzip":       {gz + fixture.Xz(t, text), "other data after"},
		"bzip2 after gzip":    {gz + repeatBzip2, "other data after"},
		"a long tail":         {gz + strings.Repeat("\x00", 8<<20+1), "over 8 MiB"},
		"zstd window":         {zstdFrame(28), "window is over the limit of 128 MiB"},
		"xz window":           {string(xz), "window is over the limit of 128 MiB"},
		"cut inside a layer":  {fixture.Zstd(t, gz[:100]), "truncated .gzip"},
		"cut outside a layer": {fixture.Zstd(t, gz)[:100], "truncated .zstd"},
		"five layers": {
			fixture.Gzip(t, fixture.Gzip(t, fixture.Gzip(t, fixture.Gzip(t, gz)))), "more than 4 times",
		},
	} {
		t.Run(name, func(t *testing.T) { expectError(t, c.file, c.pattern) })
	}
}

// synctest fails the test if a goroutine is left behind.
func TestCancelEndsEveryGoroutine(t *testing.T) {
	for _, part := range []string{
		fixture.Gzip(t, repeatText), fixture.Bgzip(t, repeatText, 1<<16), fixture.Zstd(t, repeatText),
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			r, _, err := decompress.Open(ctx, strings.NewReader(strings.Repeat(part, 100)),
				decompress.Options{Threads: 4})
			if err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			cancel()
			if _, err := io.Copy(io.Discard, r); !errors.Is(err, fs.ErrClosed) {
				t.Errorf("error %v, expected fs.ErrClosed", err)
			}
		})
	}
}
