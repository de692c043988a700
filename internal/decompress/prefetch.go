package decompress

import (
	"context"
	"io"
	"io/fs"
	"sync"
)

const (
	chunkSize = 256 << 10
	minChunks = 16
)

// A chunk is a part of a stream that passes between goroutines.
type chunk struct {
	data       []byte
	warning    error          // is reported before data
	err        error          // ends the stream after data
	compressed []byte         // scratch space for the goroutine that fills data
	filled     sync.WaitGroup // data and err are final once this is done
}

// A prefetcher is a stream that another goroutine produces, a bounded number of
// chunks ahead of the reader. Chunks are allocated only when none is free.
type prefetcher struct {
	ctx        context.Context
	warn       func(error)
	full, free chan *chunk

	chunkCount int // allocated by the producer

	current *chunk // of the reader
	unread  []byte
	err     error
}

// startPrefetcher starts produce, whose result ends the stream. Once ctx is done,
// neither side waits for the other.
func startPrefetcher(ctx context.Context, o Options, produce func(*prefetcher) error) *prefetcher {
	chunks := max(minChunks, 2*o.countWorkers())
	f := &prefetcher{ctx: ctx, warn: o.Warn, full: make(chan *chunk, chunks+1), free: make(chan *chunk, chunks)}
	go func() {
		err := produce(f)
		if err == nil {
			err = io.EOF
		}
		f.send(&chunk{err: err})
	}()
	return f
}

// acquireChunk returns an empty chunk with a capacity of chunkSize bytes.
func (f *prefetcher) acquireChunk() (*chunk, error) {
	if f.ctx.Err() != nil {
		return nil, fs.ErrClosed
	}
	if len(f.free) == 0 && f.chunkCount < cap(f.free) {
		f.chunkCount++
		return &chunk{data: make([]byte, 0, chunkSize)}, nil
	}
	select {
	case c := <-f.free:
		c.data, c.compressed, c.warning = c.data[:0], c.compressed[:0], nil
		return c, nil
	case <-f.ctx.Done():
		return nil, fs.ErrClosed
	}
}

// send queues c. It never waits, since the queue has capacity for every chunk.
func (f *prefetcher) send(c *chunk) { f.full <- c }

// copyFrom sends all of r, in chunks of minSize bytes or more except for the last.
func (f *prefetcher) copyFrom(r io.Reader, minSize int) error {
	for {
		c, err := f.acquireChunk()
		if err != nil {
			return err
		}
		for len(c.data) < minSize && err == nil {
			var n int
			n, err = r.Read(c.data[len(c.data):chunkSize])
			c.data = c.data[:len(c.data)+n]
		}
		f.send(c)
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a failure.
			return nil
		} else if err != nil {
			return err
		}
	}
}

// sendWarning sends a warning, which reaches Options.Warn on the reader's goroutine.
func (f *prefetcher) sendWarning(warning error) error {
	c, err := f.acquireChunk()
	if err != nil {
		return err
	}
	c.warning = warning
	f.send(c)
	return nil
}

func (f *prefetcher) Read(p []byte) (int, error) {
	for len(f.unread) == 0 {
		if f.err != nil {
			return 0, f.err
		}
		f.advance()
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

func (f *prefetcher) advance() {
	if f.current != nil {
		f.free <- f.current
	}
	select {
	case c := <-f.full:
		c.filled.Wait()
		f.current, f.unread, f.err = c, c.data, c.err
		if c.warning != nil && f.warn != nil {
			f.warn(c.warning)
		}
	case <-f.ctx.Done():
		f.err = fs.ErrClosed
	}
}
