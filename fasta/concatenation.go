package fasta

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/cpgscan/cpgscan/fasta/genbank"
	"github.com/cpgscan/cpgscan/fasta/internal/bases"
	"github.com/cpgscan/cpgscan/fasta/twobit"
)

// A header is what is known about a record before its bases are read.
type header struct {
	name        string
	subsequence Subsequence
	inputIndex  int
	location    fileLocation
}

// A fileLocation identifies a line or a record of a file in messages.
type fileLocation struct {
	unit   string
	number int64 // from 1
}

func (l fileLocation) String() string { return fmt.Sprint(l.unit, " ", l.number) }

// A parser reads the records of one file in one format.
type parser interface {
	// setCase sets how lower case is encoded from now on. It is called before the other methods.
	setCase(lowerCase bases.Case)
	// readHeader advances to the next record and fills in its header, or returns io.EOF.
	readHeader(*header) error
	// Read returns the indices of the current record, as [Reader.Read] does.
	io.Reader
}

// newParser returns the parser for the format of s, which was opened from in.
func newParser(in *input, s *stream, mask bool) (parser, error) {
	switch {
	case twobit.HasSignature(s.peek(twobit.SignatureSize)):
		return newTwoBitParser(s.unbuffer(), mask)
	case !genbank.HasSignature(s.peek(genbank.SignatureSize)):
		return newTextParser(s.content, in.regularPath()), nil
	case in.rejectGenBank:
		return nil, errGenBankAfterPipe
	}
	return newGenBankParser(s.content), nil
}

// A concatenation reads the records of several inputs in order. Its errors name the input.
type concatenation struct {
	ctx       context.Context // its cancellation releases the open streams
	options   Options
	inputs    []input
	totalSize int64 // of all inputs as stored, or 0 if it is unknown
	bytesRead atomic.Int64
	lowerCase bases.Case

	index  int // of the current input
	stream *stream
	parser parser // nil between inputs
}

// readHeader advances to the next record, or returns io.EOF.
func (c *concatenation) readHeader(h *header) error {
	for ; c.index < len(c.inputs); c.index++ {
		in := &c.inputs[c.index]
		if c.parser == nil {
			if err := c.openInput(in); err != nil {
				return in.wrapError(err)
			}
		}
		err := c.parser.readHeader(h)
		if err == nil {
			h.inputIndex = c.index
			return nil
		}
		if !errors.Is(err, io.EOF) {
			return in.wrapError(err)
		}
		c.stream.close()
		c.stream, c.parser = nil, nil
	}
	return io.EOF
}

func (c *concatenation) openInput(in *input) (err error) {
	if c.stream, err = in.open(c.ctx, c.options, &c.bytesRead); err != nil {
		return err
	}
	if c.parser, err = newParser(in, c.stream, c.options.Mask); err != nil {
		return err
	}
	c.parser.setCase(c.lowerCase)
	return nil
}

func (c *concatenation) Read(p []byte) (int, error) {
	if c.parser == nil {
		return 0, io.EOF
	}
	n, err := c.parser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // io.EOF arrives unwrapped, once for every record.
		err = c.inputs[c.index].wrapError(err)
	}
	return n, err
}

// setCase sets how lower case is encoded from now on.
func (c *concatenation) setCase(lowerCase bases.Case) {
	c.lowerCase = lowerCase
	if c.parser != nil {
		c.parser.setCase(lowerCase)
	}
}
