package twobit

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
)

const bufferSize = 64 << 10

// A fieldReader reads the fields of a file and knows its offset. After the first
// error, which it keeps, every field is zero.
type fieldReader struct {
	r         io.Reader
	seeker    io.Seeker // nil if r cannot seek
	buffer    *bufio.Reader
	offset    int64 // of the next byte of buffer
	bigEndian bool
	err       error
}

func newFieldReader(r io.Reader) *fieldReader {
	f := &fieldReader{r: r, buffer: bufio.NewReaderSize(r, bufferSize)}
	if seeker, ok := r.(io.Seeker); ok {
		if _, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			f.seeker = seeker
		}
	}
	return f
}

func (f *fieldReader) fail(err error) {
	if errors.Is(err, io.EOF) {
		err = errTruncated
	}
	if f.err == nil {
		f.err = err
	}
}

// readBytes returns the next n bytes, which are valid until the next call.
func (f *fieldReader) readBytes(n int) []byte {
	b, err := f.buffer.Peek(n)
	f.fail(err)
	if f.err != nil {
		return make([]byte, n)
	}
	f.discard(n)
	return b
}

func (f *fieldReader) readUint32() uint32 {
	if f.bigEndian {
		return binary.BigEndian.Uint32(f.readBytes(4))
	}
	return binary.LittleEndian.Uint32(f.readBytes(4))
}

func (f *fieldReader) readUint64() uint64 {
	if f.bigEndian {
		return binary.BigEndian.Uint64(f.readBytes(8))
	}
	return binary.LittleEndian.Uint64(f.readBytes(8))
}

// peekBuffered returns the buffered bytes, at least one, without consuming them.
func (f *fieldReader) peekBuffered() []byte {
	_, err := f.buffer.Peek(1)
	f.fail(err)
	b, _ := f.buffer.Peek(f.buffer.Buffered()) // This cannot fail.
	return b
}

func (f *fieldReader) discard(n int) {
	n, err := f.buffer.Discard(n)
	f.offset += int64(n)
	f.fail(err)
}

// seekTo moves to offset, which is positive, and fails if the file is shorter.
func (f *fieldReader) seekTo(offset int64) {
	distance := offset - f.offset
	switch {
	case f.err != nil:
		return
	case f.seeker != nil && (distance < 0 || distance > bufferSize):
		// Seeking past the end succeeds, so the last byte skipped is read.
		_, err := f.seeker.Seek(distance-1-int64(f.buffer.Buffered()), io.SeekCurrent)
		f.fail(err)
		f.buffer.Reset(f.r)
		f.offset = offset - 1
	case distance < 0:
		f.fail(errors.New("the 2bit records are not in the order of the index; " +
			"give the file itself, not compressed and not through a pipe"))
	}
	for f.offset < offset && f.err == nil {
		f.discard(int(min(offset-f.offset, bufferSize)))
	}
}
