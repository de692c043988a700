package fasta

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/cpgscan/cpgscan/fasta/genbank"
	"github.com/cpgscan/cpgscan/internal/spill"
)

// spoolMemory is the number of bytes of a GenBank stream that are stored without a temporary file.
const spoolMemory = 4 << 20

var errGenBankAfterPipe = errors.New("the features of GenBank cannot be read from a pipe that follows a pipe " +
	"of another format; give it first, or as a file")

// A GenBankInput is the decompressed content of one of a Reader's inputs, for [genbank.NewReader].
type GenBankInput struct {
	Name string // for messages; empty for a stream that is not a file
	io.Reader
}

// OpenGenBankInputs returns the inputs that are GenBank, in order, so that their features can be read
// before their sequences. It may be called once, before Next and Preview, which still deliver the whole
// genome. The results must be read before the first Next. Their errors do not name the input.
//
// GenBank that can be read only once, as from a pipe, is copied to memory or to a temporary file. Of the
// other formats only the first bytes are read. Pipes after such a pipe are not opened, since one process
// may be writing them in sequence; if one of them holds GenBank, Next returns an error.
func (r *Reader) OpenGenBankInputs() ([]GenBankInput, error) {
	if r.hasStarted {
		return nil, errors.New("fasta: OpenGenBankInputs must precede Next and Preview")
	}
	if err := r.checkState(); err != nil {
		return nil, err
	}
	var found []GenBankInput
	hasUnreadPipe := false
	for i := range r.files.inputs {
		in := &r.files.inputs[i]
		isPipe := in.size < 0
		if isPipe && hasUnreadPipe {
			in.rejectGenBank = true
			continue
		}
		content, err := r.files.openGenBank(in, i == 0 || !in.canReopen())
		if err != nil {
			return nil, r.fail(in.wrapError(err))
		}
		if content != nil {
			found = append(found, GenBankInput{in.name, content})
		} else if isPipe {
			hasUnreadPipe = true
		}
	}
	return found, nil
}

// openGenBank returns a second reader of the content of in, or nil if that is not GenBank.
// With keepOpen, the stream from which the format was detected is the one that will be parsed.
func (c *concatenation) openGenBank(in *input, keepOpen bool) (io.Reader, error) {
	// A copy of the input is opened, without warnings or progress, since those belong to the parsed stream.
	duplicate := *in
	reopen := func() (*stream, error) {
		return duplicate.open(c.ctx, Options{Threads: c.options.Threads}, new(atomic.Int64))
	}
	var s *stream
	var err error
	if keepOpen {
		s, err = in.open(c.ctx, c.options, &c.bytesRead)
		in.opened = s
	} else if s, err = reopen(); err == nil {
		defer s.close()
	}
	switch {
	case err != nil || !genbank.HasSignature(s.peek(genbank.SignatureSize)):
		return nil, err
	case in.canReopen():
		return &lazyReader{open: reopen}, nil
	}
	return s.spool(c.ctx)
}

// spool stores the whole content of s, makes s read the stored copy, and returns a second reader of it.
// The copy is deleted when ctx ends.
func (s *stream) spool(ctx context.Context) (io.Reader, error) {
	buffer := &spill.Buffer{Memory: spoolMemory}
	_, err := io.Copy(buffer, s.content)
	context.AfterFunc(ctx, buffer.Close)
	s.content, s.raw = bufio.NewReader(io.NewSectionReader(buffer, 0, buffer.Size())), nil
	return io.NewSectionReader(buffer, 0, buffer.Size()), err
}

// A lazyReader keeps its stream open only from its first Read to its last, so that there may be more
// of them than a process may have open files.
type lazyReader struct {
	open   func() (*stream, error)
	stream *stream
	err    error
}

func (r *lazyReader) Read(p []byte) (n int, err error) {
	if r.stream == nil && r.err == nil {
		r.stream, r.err = r.open()
	}
	if r.err != nil {
		return 0, r.err
	}
	n, r.err = r.stream.content.Read(p)
	if r.err != nil {
		r.stream.close()
		r.stream = nil
	}
	return n, r.err
}
