package bbi

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/cpgscan/cpgscan/bed"
)

// A Writer writes rows of type T to a file that starts at offset 0. Give it the
// rows of a sequence, sorted and disjoint, and then call EndSequence. A sequence may
// come in several subsequences, and sequences and subsequences in any order. After an error,
// every later call returns that error.
type Writer[T any] struct {
	dst    io.WriteSeeker
	format format
	encode encoder[T]
	rest   []byte
	spool  *spool
	err    error
}

// An encoder returns the interval of row, and appends to b the bytes that follow it in the file.
type encoder[T any] func(b []byte, row T) (bed.Interval, []byte, error)

func newWriter[T any](dst io.WriteSeeker, f format, encode encoder[T]) *Writer[T] {
	return &Writer[T]{dst: dst, format: f, encode: encode, spool: newSpool()}
}

// Write adds one row.
func (w *Writer[T]) Write(row T) error {
	if w.err != nil {
		return w.err
	}
	interval, rest, err := w.encode(w.rest[:0], row)
	if err == nil {
		err = w.spool.addRow(interval, rest)
	}
	w.rest, w.err = rest, w.wrapError(err)
	return w.err
}

// EndSequence records a sequence, with or without rows, or a subsequence of one that ends
// at length. The formats allow lengths below 2^32, and browsers names of up to 255
// bytes.
func (w *Writer[T]) EndSequence(name string, length int64) error {
	if w.err == nil {
		w.err = w.wrapError(w.spool.endSubsequence(name, length))
	}
	return w.err
}

// Close writes the file. It does not close the underlying writer.
func (w *Writer[T]) Close() error {
	defer w.spool.free()
	if w.err != nil {
		return w.err
	}
	w.err = fs.ErrClosed
	index, err := w.spool.buildIndex()
	if err != nil {
		return w.wrapError(err)
	}
	f := newFile(w.dst)
	err = w.format.write(f, index)
	if f.err != nil {
		return f.err
	}
	return w.wrapError(err)
}

// wrapError names the format in an error that is not the underlying writer's.
func (w *Writer[T]) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", w.format.name, err)
}
