// Package spill stores bytes that are to be read back, in bounded memory.
package spill

import (
	"fmt"
	"io"
	"os"
	"slices"
)

// A Buffer keeps its most recent bytes in memory, and the others in a temporary file.
type Buffer struct {
	// Memory is the maximum number of bytes that are buffered before they are written to the file.
	Memory int

	tail     []byte
	file     *os.File
	fileSize int64
	isLinked bool // the file still has a directory entry
	err      error
}

// Write appends p. It repeats its first error.
func (b *Buffer) Write(p []byte) (int, error) {
	if b.err == nil && len(b.tail)+len(p) > b.Memory {
		if err := b.flush(); err != nil {
			b.err = fmt.Errorf("%w; set TMPDIR to a directory with free space", err)
		}
	}
	if b.err != nil {
		return 0, b.err
	}
	if len(b.tail)+len(p) > cap(b.tail) { // Doubling touches fewer pages than the slower growth of append.
		b.tail = slices.Grow(b.tail, max(len(p), min(len(b.tail), b.Memory-len(b.tail))))
	}
	b.tail = append(b.tail, p...)
	return len(p), nil
}

func (b *Buffer) flush() (err error) {
	if b.file == nil {
		if b.file, err = os.CreateTemp("", "cpgscan-"); err != nil {
			return err
		}
		// An unlinked file is deleted however the process ends. Windows
		// does not remove an open file.
		b.isLinked = os.Remove(b.file.Name()) != nil
	}
	_, err = b.file.Write(b.tail)
	b.fileSize, b.tail = b.fileSize+int64(len(b.tail)), b.tail[:0]
	return err
}

// Err returns the first error of Write.
func (b *Buffer) Err() error { return b.err }

// Size returns the number of bytes written.
func (b *Buffer) Size() int64 { return b.fileSize + int64(len(b.tail)) }

// ReadAt implements [io.ReaderAt].
func (b *Buffer) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < b.fileSize {
		if n, err = b.file.ReadAt(p[:min(int64(len(p)), b.fileSize-offset)], offset); err != nil {
			return n, err
		}
	}
	n += copy(p[n:], b.tail[min(max(offset, b.fileSize), b.Size())-b.fileSize:])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Close deletes the file. It may run concurrently with ReadAt, which then fails. The content is no
// longer needed, so errors are ignored.
func (b *Buffer) Close() {
	if b.file != nil {
		_ = b.file.Close()
		if b.isLinked {
			_ = os.Remove(b.file.Name())
		}
	}
}

// Reset empties b and deletes its file.
func (b *Buffer) Reset() {
	b.Close()
	*b = Buffer{Memory: b.Memory, tail: b.tail[:0]}
}
