// Package decompress decodes a file's stored bytes, regardless of its name:
// it decompresses gzip, bgzip, zstd, xz and bzip2, converts UTF-16 to
// UTF-8, and drops a leading byte-order mark. [NewReader] gives the content as
// bytes and [NewLines] as lines.
//
// Decompression runs ahead of the reader in goroutines of its own, and a stream
// that is truncated or corrupt always ends in an error.
package decompress

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
)

const (
	// MaxLayers is the maximum nesting depth of containers.
	MaxLayers = 4
	// MaxWindow is the maximum history, in bytes, that a zstd or xz stream may require.
	MaxWindow = 128 << 20
	// ByteOrderMark is UTF-8's. Joining files leaves one at the start of a line.
	ByteOrderMark = "\ufeff"

	bufferSize = 128 << 10
	maxWorkers = 16 // more would only wait for the one reader
)

// Options configure Open.
type Options struct {
	Threads int         // goroutines that decompress; 0 means GOMAXPROCS
	Warn    func(error) // receives warnings during reads; may be nil
}

func (o Options) countWorkers() int {
	if o.Threads > 0 {
		return min(o.Threads, maxWorkers)
	}
	return min(runtime.GOMAXPROCS(0), maxWorkers)
}

// Open is [NewReader] with a context and options. It returns the content of r, in a
// reader that repeats its errors, and whether it differs from the stored bytes by more than a
// byte-order mark. All goroutines end with ctx, or as soon after as their read of r returns.
func Open(ctx context.Context, r io.Reader, o Options) (content *bufio.Reader, isDecoded bool, err error) {
	for layers := 0; ; layers++ {
		src := &stickyReader{r: r}
		in := bufio.NewReaderSize(src, bufferSize)
		head, err := in.Peek(magicSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, false, err
		}
		f := detectFormat(head)
		if f == nil {
			_, _ = in.Discard(len(head) - len(bytes.TrimPrefix(head, []byte(ByteOrderMark)))) // It is in the buffer.
			return in, layers > 0, nil
		}
		if layers == MaxLayers {
			return nil, false, fmt.Errorf("compressed more than %d times over; decompress it first", MaxLayers)
		}
		r = startPrefetcher(ctx, o, func(out *prefetcher) error {
			err := f.decode(out, in, o)
			if errors.As(src.err, new(finalError)) { // Decompressors hide a read error, or treat it as EOF.
				return src.err
			}
			return f.translateError(err)
		})
	}
}

// NewPipeReader returns a reader of r, which reads the pipe or terminal f. A goroutine
// keeps the pipe drained, and reads return as soon as ctx is done.
func NewPipeReader(ctx context.Context, r io.Reader, f *os.File) io.Reader {
	growPipeBuffer(f)
	return startPrefetcher(ctx, Options{Threads: 1}, func(out *prefetcher) error { return out.copyFrom(r, 1) })
}

// A stickyReader repeats its first error, which bufio reports only once. It wraps that in
// a finalError, so that no decompressor's message replaces it.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
		if s.err != nil && s.err != io.EOF { //nolint:errorlint // A wrapped EOF is a failure.
			s.err = finalError{s.err}
		}
	}
	return n, s.err
}

// A finalError has a complete message, which translateError leaves unchanged.
type finalError struct{ error }

// Unwrap hides a cause that callers could mistake for the normal end of the stream.
func (e finalError) Unwrap() error {
	if errors.Is(e.error, io.EOF) {
		return nil
	}
	return e.error
}

// translateError converts a decompressor's error to a message for the user.
func (f *format) translateError(err error) error {
	if err == nil || errors.Is(err, fs.ErrClosed) || errors.As(err, new(finalError)) {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return newTruncatedError(f.name + " data ends too early")
	}
	return newCorruptError(f.name, err)
}

func newTruncatedError(evidence string) error {
	return finalError{fmt.Errorf("the file is truncated (%s); download or copy it again", evidence)}
}

func newCorruptError(format string, cause error) error {
	return finalError{fmt.Errorf("corrupt %s data (%w); download or copy the file again", format, cause)}
}
