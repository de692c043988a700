package fasta

import (
	"errors"
	"fmt"
	"io"

	"github.com/cpgscan/cpgscan/fasta/genbank"
	"github.com/cpgscan/cpgscan/fasta/internal/bases"
)

// A genBankParser reads the sequences of a GenBank file.
type genBankParser struct {
	reader   *genbank.Reader
	table    *bases.Table
	letters  []byte // scratch space
	record   genbank.Record
	length   int64 // the bases read from record
	hasBases bool  // some record so far is not empty
}

func newGenBankParser(r io.Reader) *genBankParser {
	return &genBankParser{
		reader: genbank.NewReader(r), table: bases.For(bases.Ignored), letters: make([]byte, scratchSize),
	}
}

// setCase does nothing, since GenBank's lower case is not soft-masking.
func (*genBankParser) setCase(bases.Case) {}

func (p *genBankParser) readHeader(h *header) (err error) {
	// Skipped bases must be present and valid too.
	if p.length < p.record.Length {
		if _, err := io.Copy(io.Discard, p); err != nil {
			return err
		}
	}
	p.record, err = p.reader.Next()
	if errors.Is(err, io.EOF) && !p.hasBases {
		return errors.New("no sequence: every record of the GenBank file has length 0")
	}
	p.length, p.hasBases = 0, p.hasBases || p.record.Length > 0
	*h = header{
		name:        p.record.Name,
		subsequence: ParseSubsequence(p.record.Name, ""),
		location:    fileLocation{"line", int64(p.record.Line)},
	}
	return err
}

func (p *genBankParser) Read(dst []byte) (n int, err error) {
	for n < len(dst) && err == nil {
		var count int
		count, err = p.reader.Read(p.letters[:min(len(p.letters), len(dst)-n)])
		encoded := p.table.Letters(dst[n:], p.letters[:count])
		n += encoded
		p.length += int64(encoded)
		if encoded < count {
			err = fmt.Errorf("line %d: record %s, position %d: %w",
				p.record.Line, p.record.Name, p.length+1, diagnoseLetter(p.letters[encoded:count]))
		}
	}
	return n, err
}
