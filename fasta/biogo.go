package fasta

import (
	"errors"

	"github.com/biogo/biogo/alphabet"
	biofasta "github.com/biogo/biogo/io/seqio/fasta"
	"github.com/biogo/biogo/seq"
	"github.com/biogo/biogo/seq/linear"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
)

// A biogoParser drives biogo's FASTA reader one line at a time. That reader normally
// returns only whole records, so its input pauses after each line, and its template
// encodes letters instead of storing them.
//
// biogo discards the template's errors, so callers must validate a line first.
type biogoParser struct {
	reader   *biofasta.Reader
	source   lineSource
	template encodingTemplate
}

func newBiogoParser() *biogoParser {
	p := new(biogoParser)
	p.template.Alpha = alphabet.DNAredundant
	p.reader = biofasta.NewReader(&p.source, &p.template)
	_ = p.parseLine([]byte(">")) // biogo accepts letters only in a record, and not every header reaches it.
	return p
}

// parseHeader starts a record and returns its name and description. The line begins with '>' and
// has no line end.
func (p *biogoParser) parseHeader(line []byte) (name, description string, err error) {
	p.template.Desc = ""
	err = p.parseLine(line)
	return p.template.ID, p.template.Desc, err
}

// encodeLine encodes a line of letters and blanks, or a part of one, into dst,
// which must be large enough. It returns the number of letters.
func (p *biogoParser) encodeLine(dst, line []byte, table *bases.Table) (int, error) {
	p.template.dst, p.template.table = dst, table
	err := p.parseLine(line)
	n := len(dst) - len(p.template.dst)
	p.template.dst = nil
	return n, err
}

func (p *biogoParser) parseLine(line []byte) error {
	p.source = lineSource{line: line}
	if _, err := p.reader.Read(); err != errPause { //nolint:errorlint // biogo does not wrap it.
		return err
	}
	return nil
}

// errPause makes biogo's reader return with its current record still open.
var errPause = errors.New("no further line is available")

// A lineSource yields one line and a line end, and then errPause.
type lineSource struct {
	line     []byte
	hasEnded bool
}

func (s *lineSource) Read(p []byte) (int, error) {
	if s.hasEnded {
		return 0, errPause
	}
	n := copy(p, s.line)
	s.line = s.line[n:]
	if n < len(p) {
		p[n] = '\n'
		n++
		s.hasEnded = true
	}
	return n, nil
}

// An encodingTemplate is the single sequence that biogo's reader fills for every record.
// It stores the name, and encodes letters as they arrive.
type encodingTemplate struct {
	linear.Seq
	table *bases.Table
	dst   []byte // receives the next indices
}

func (t *encodingTemplate) Clone() seq.Sequence { return t }

func (t *encodingTemplate) AppendLetters(letters ...alphabet.Letter) error {
	t.dst = t.dst[t.table.Letters(t.dst, alphabet.LettersToBytes(letters)):]
	return nil
}
