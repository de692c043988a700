package bed

import (
	"bufio"
	"io"
	"strconv"
)

// A Writer writes rows of type T as lines of text, in the order given. It is
// buffered and allocates nothing per row. After a failed write, every later call
// returns that error.
type Writer[T any] struct {
	output    lineOutput
	line      []byte
	appendRow func([]byte, T) []byte
	check     func(T) error // may be nil
}

// A lineOutput receives the formatted lines of a [Writer].
type lineOutput interface {
	io.Writer
	endSequence(name string, length int64) error
	Flush() error
}

// A streamOutput is the lineOutput of the formats that do not record sequence lengths.
type streamOutput struct{ *bufio.Writer }

func newStreamOutput(w io.Writer, header string) streamOutput {
	output := streamOutput{bufio.NewWriterSize(w, 64<<10)}
	_, _ = output.WriteString(header) // Flush repeats the error.
	return output
}

func (streamOutput) endSequence(string, int64) error { return nil }

func newWriter[T any](w io.Writer, header string, appendRow func([]byte, T) []byte) *Writer[T] {
	return &Writer[T]{output: newStreamOutput(w, header), appendRow: appendRow}
}

// Write writes one row.
func (w *Writer[T]) Write(row T) error {
	if w.check != nil {
		if err := w.check(row); err != nil {
			return err
		}
	}
	w.line = append(w.appendRow(w.line[:0], row), '\n')
	_, err := w.output.Write(w.line)
	return err
}

// EndSequence declares the length of a sequence, directly after its rows and at most once for
// each name. The call is optional, and only the writer of GFF3 uses it.
func (w *Writer[T]) EndSequence(name string, length int64) error {
	return w.output.endSequence(name, length)
}

// Close flushes the rows. It does not close the underlying writer.
func (w *Writer[T]) Close() error { return w.output.Flush() }

// appendInt appends n and a tab.
func appendInt(b []byte, n int64) []byte { return append(strconv.AppendInt(b, n, 10), '\t') }
