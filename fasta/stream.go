package fasta

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"github.com/cpgscan/cpgscan/internal/decompress"
)

// A stream is an open input.
type stream struct {
	content *bufio.Reader // decompressed; it repeats its errors
	// raw is the reader that content buffers, if the input is neither compressed nor a pipe.
	raw   io.ReadSeeker
	close func()
}

// open starts to read the input, and adds the stored bytes that it reads to bytesRead.
// The stream's file and goroutines are released when ctx ends or the stream is closed.
func (in *input) open(ctx context.Context, options Options, bytesRead *atomic.Int64) (*stream, error) {
	if s := in.opened; s != nil {
		in.opened = nil
		return s, nil
	}
	source, closeFile := in.reader, func() {}
	if source == nil {
		file, err := os.Open(in.name)
		if err != nil {
			return nil, err
		}
		source, closeFile = file, func() { _ = file.Close() } // The file is only read.
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, closeFile)

	counted := &progressReader{source, bytesRead}
	s := &stream{raw: counted, close: func() { closeFile(); cancel() }}
	var stored io.Reader = counted
	if pipe, ok := source.(*os.File); ok && in.size < 0 {
		stored, s.raw = decompress.NewPipeReader(ctx, counted, pipe), nil
	}
	content, isDecoded, err := decompress.Open(ctx, stored, decompress.Options{
		Threads: options.Threads,
		Warn:    func(warning error) { in.warn(options, warning) },
	})
	if err != nil {
		s.close()
		return nil, err
	}
	s.content = content
	if isDecoded {
		s.raw = nil
	}
	return s, nil
}

// peek returns up to size bytes from the start of the content. A read error is reported by the next read.
func (s *stream) peek(size int) []byte {
	head, _ := s.content.Peek(size)
	return head
}

// unbuffer returns a reader of the unread content that can seek if the input can.
func (s *stream) unbuffer() io.Reader {
	if s.raw != nil {
		if _, err := s.raw.Seek(-int64(s.content.Buffered()), io.SeekCurrent); err == nil {
			return s.raw
		}
	}
	return s.content
}

// A progressReader counts how far a stream has been read.
type progressReader struct {
	source    io.Reader
	bytesRead *atomic.Int64
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.bytesRead.Add(int64(n))
	return n, err
}

// Seek supports only io.SeekCurrent, and only if the source can seek.
func (r *progressReader) Seek(offset int64, whence int) (int64, error) {
	seeker, ok := r.source.(io.Seeker)
	if !ok || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	newOffset, err := seeker.Seek(offset, whence)
	if err == nil {
		r.bytesRead.Add(offset)
	}
	return newOffset, err
}
