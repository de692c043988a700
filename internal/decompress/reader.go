package decompress

import (
	"context"
	"io"
	"runtime"
)

// A Reader reads the content of a stream. It needs no closing: its goroutines
// end with the stream, at an error, or once the Reader is unreachable.
type Reader struct {
	stored  io.Reader
	content io.Reader // nil before the first Read
	stop    context.CancelFunc
	err     error
}

// NewReader returns a Reader of the content of r. It does not touch r before
// the first Read, and may then read ahead in another goroutine.
func NewReader(r io.Reader) *Reader { return &Reader{stored: r} }

// Read implements [io.Reader]. It repeats its first error.
func (r *Reader) Read(p []byte) (n int, err error) {
	if r.stop == nil {
		var ctx context.Context
		ctx, r.stop = context.WithCancel(context.Background())
		runtime.AddCleanup(r, func(stop context.CancelFunc) { stop() }, r.stop)
		r.content, _, r.err = Open(ctx, r.stored, Options{})
	}
	if r.err == nil {
		n, r.err = r.content.Read(p)
	}
	if r.err != nil {
		r.stop()
	}
	return n, r.err
}
