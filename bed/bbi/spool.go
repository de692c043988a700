package bbi

import (
	"bufio"
	"fmt"
	"io"
	"math"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/spill"
)

// maxNameLength is UCSC's limit on the bytes in a sequence's name. Every key of the B+
// tree is padded to the longest name.
const maxNameLength = 255

// A spool validates and stores the input of a Writer, in the order of arrival. Each call of
// EndSequence ends a subsequence.
type spool struct {
	// rows holds an entry for each row: its distance from the previous row of the subsequence,
	// its length and its other fields.
	rows *spill.Buffer
	// subsequences holds an entry for each: its end, the size of rows at that time, and its name.
	subsequences     *spill.Buffer
	rowCount         uint64
	subsequenceCount int
	last             bed.Interval // the last row of the current subsequence, if it has one
	scratch          []byte
}

func newSpool() *spool { return &spool{rows: newSpill(), subsequences: newSpill()} }

func (s *spool) addRow(iv bed.Interval, rest []byte) error {
	if err := s.validate(iv.Chrom, iv.End); err != nil {
		return err
	}
	if iv.Start < s.last.End || iv.End <= iv.Start {
		return newOrderError(iv, s.last.End)
	}
	e := entry{uint64(iv.Start - s.last.End), uint64(iv.Len()), rest}
	s.last = iv
	s.rowCount++
	return s.writeEntry(s.rows, e)
}

func (s *spool) endSubsequence(name string, length int64) error {
	if err := s.validate(name, length); err != nil {
		return err
	}
	if length < s.last.End {
		return fmt.Errorf("%s has length %d, but a row that ends at %d", name, length, s.last.End)
	}
	s.last = bed.Interval{}
	s.subsequenceCount++
	return s.writeEntry(s.subsequences, entry{uint64(length), uint64(s.rows.Size()), []byte(name)})
}

func (s *spool) writeEntry(buffer *spill.Buffer, e entry) error {
	s.scratch = e.append(s.scratch[:0])
	_, err := buffer.Write(s.scratch)
	return err
}

// validate returns an error unless the current subsequence may have this name and extend to end.
func (s *spool) validate(name string, end int64) error {
	switch {
	case name == "" || len(name) > maxNameLength:
		return fmt.Errorf("the name %.40q has %d bytes, not 1 to %d; rename the sequence or write a text format",
			name, len(name), maxNameLength)
	case end > math.MaxUint32:
		return fmt.Errorf("%s is too long, since sequences must be under 2^32 bases; write a text format instead", name)
	case s.last.Chrom != "" && s.last.Chrom != name:
		return s.newNotEndedError()
	}
	return nil
}

func (s *spool) newNotEndedError() error {
	return fmt.Errorf("no EndSequence after the rows of %s", s.last.Chrom)
}

func newOrderError(iv bed.Interval, lastEnd int64) error {
	return fmt.Errorf("rows must be sorted and disjoint, but %s %d-%d follows one that ends at %d",
		iv.Chrom, iv.Start, iv.End, lastEnd)
}

func (s *spool) free() {
	s.rows.Reset()
	s.subsequences.Reset()
}

// newSpill returns a buffer that takes at most a mebibyte of memory.
func newSpill() *spill.Buffer { return &spill.Buffer{Memory: 1 << 20} }

// newSpillReader returns a reader of the whole content of buffer.
func newSpillReader(buffer *spill.Buffer) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(buffer, 0, buffer.Size()), 32<<10)
}
