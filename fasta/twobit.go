package fasta

import (
	"errors"
	"fmt"
	"io"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
	"github.com/cpgscan/cpgscan/fasta/twobit"
)

// A twoBitParser reads 2bit, and adds the number of the record to errors.
type twoBitParser struct {
	reader   *twobit.Reader
	location fileLocation // of the current record
	hasBases bool         // some record so far is not empty
}

func newTwoBitParser(r io.Reader, mask bool) (parser, error) {
	reader, err := twobit.NewReader(r, mask)
	if err != nil {
		return nil, err
	}
	return &twoBitParser{reader: reader, location: fileLocation{unit: "record"}}, nil
}

func (p *twoBitParser) setCase(lowerCase bases.Case) { p.reader.SetMaskBits(byte(lowerCase)) }

func (p *twoBitParser) readHeader(h *header) error {
	name, err := p.reader.Next()
	if errors.Is(err, io.EOF) && !p.hasBases {
		return errors.New("no sequence: the 2bit file is empty")
	}
	if err == nil || name != "" {
		p.location.number++
	}
	p.hasBases = p.hasBases || p.reader.Len() > 0
	*h = header{name: name, subsequence: ParseSubsequence(name, ""), location: p.location}
	return p.wrapError(err)
}

func (p *twoBitParser) Read(dst []byte) (int, error) {
	n, err := p.reader.Read(dst)
	return n, p.wrapError(err)
}

func (p *twoBitParser) wrapError(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("%s: %w", p.location, err)
}
