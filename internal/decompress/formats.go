package decompress

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
	"golang.org/x/text/encoding/unicode"
)

// A format is a kind of container.
type format struct {
	name   string
	decode func(out *prefetcher, in *bufio.Reader, o Options) error
}

const (
	magicSize = 6 // enough to distinguish the formats

	gzipMagic  = "\x1f\x8b"
	zstdMagic  = "\x28\xb5\x2f\xfd"
	xzMagic    = "\xfd7zXZ\x00"
	bzip2Magic = "BZh"
	bzip2Block = "1AY&SY"
)

// detectFormat returns the format of a stream that starts with head, or nil. A
// stream that ends within a magic number counts, so that it is reported as truncated.
func detectFormat(head []byte) *format {
	hasMagic := func(magic string) bool {
		n := min(len(head), len(magic))
		return n > 0 && string(head[:n]) == magic[:n]
	}
	isSkippableFrame := len(head) >= 4 && head[0]&0xF0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
	switch {
	case hasMagic(gzipMagic):
		return &format{"gzip", decodeGzip}
	case hasMagic(zstdMagic), isSkippableFrame:
		return &format{"zstd", decodeZstd}
	case hasMagic(xzMagic):
		return &format{"xz", decodeXz}
	case hasMagic(bzip2Magic):
		return &format{"bzip2", decodeBzip2}
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		return &format{"UTF-16", decodeUTF16}
	}
	return nil
}

// IsEncoded reports whether a stream that starts with head is compressed or is UTF-16.
func IsEncoded(head []byte) bool { return detectFormat(head) != nil }

func decodeZstd(out *prefetcher, in *bufio.Reader, o Options) error {
	// Decoding on several goroutines costs more CPU in all, so it is used only if there are spare cores.
	concurrency := min(max(o.countWorkers()/2, 1), 4)
	z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(concurrency), zstd.WithDecoderMaxWindow(MaxWindow))
	if err != nil {
		return err
	}
	defer z.Close()
	switch err = out.copyFrom(z, chunkSize); {
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return newWindowSizeError("zstd", "zstd -dc --long=31")
	case errors.Is(err, zstd.ErrUnknownDictionary):
		return newUnsupportedError("zstd", "a dictionary", "zstd -dc -D DICTIONARY")
	case errors.Is(err, zstd.ErrMagicMismatch):
		return newTrailingDataError("zstd")
	}
	return err
}

// decodeXz uses a library that reads DNA 1.5 times as fast as the one that writes it in tests.
func decodeXz(out *prefetcher, in *bufio.Reader, _ Options) error {
	z, err := xz.NewReader(in, MaxWindow)
	if err == nil {
		err = out.copyFrom(z, chunkSize)
	}
	switch {
	case errors.Is(err, xz.ErrMemlimit):
		return newWindowSizeError("xz", "xz -dc")
	case errors.Is(err, xz.ErrOptions), errors.Is(err, xz.ErrUnsupportedCheck):
		return newUnsupportedError("xz", "a filter or a check", "xz -dc")
	case errors.Is(err, xz.ErrFormat):
		return newTrailingDataError("xz")
	case errors.Is(err, xz.ErrBuf):
		return io.ErrUnexpectedEOF
	}
	return err
}

func newTrailingDataError(format string) error {
	return finalError{fmt.Errorf("other data after the end of the %s data; "+
		"the file is corrupt, or files of different formats were joined", format)}
}

func newWindowSizeError(format, command string) error {
	return finalError{fmt.Errorf("the %s window is over the limit of %d MiB; pipe the file through '%s'",
		format, MaxWindow>>20, command)}
}

func newUnsupportedError(format, feature, command string) error {
	return finalError{fmt.Errorf("the %s data needs %s that is not supported; pipe the file through '%s'",
		format, feature, command)}
}

func decodeBzip2(out *prefetcher, in *bufio.Reader, _ Options) error {
	return out.copyFrom(bzip2.NewReader(in), chunkSize)
}

func decodeUTF16(out *prefetcher, in *bufio.Reader, _ Options) error {
	return out.copyFrom(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(in), chunkSize)
}
