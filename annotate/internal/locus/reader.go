// Package locus decides which records a scan reads, at which coordinates they lie in the
// genome, and which rows are selected.
package locus

import (
	"cmp"
	"errors"
	"io"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/fasta"
)

// A Source yields records as a *fasta.Reader does.
type Source interface {
	Next() (name string, err error)
	io.Reader
}

// A Reader yields the selected records of a Source, with their coordinates.
type Reader struct {
	source       Source
	resolver     *resolver          // nil without a selection
	subsequences *subsequenceReader // nil unless headers give offsets
}

// NewReader returns a Reader of the records that s names, or of all if s is nil, which passes
// the names of the others to onSkip. With offsetFromName, a subsequence of a longer sequence gets
// the coordinates in its header.
func NewReader(source Source, s *Selection, onSkip func(name string), offsetFromName bool) *Reader {
	r := &Reader{source: source}
	if s != nil {
		r.resolver = s.newResolver(onSkip)
	}
	if offsetFromName {
		r.subsequences = newSubsequenceReader()
	}
	return r
}

// Next sets record to the next selected record, named for the sequence on which it lies.
func (r *Reader) Next(record *batch.Record) error {
	for {
		name, err := r.source.Next()
		if errors.Is(err, io.EOF) {
			return cmp.Or(r.resolver.checkAllMatched(), r.subsequences.close(), err)
		} else if err != nil {
			return err
		}
		var subsequence fasta.Subsequence
		if r.subsequences != nil {
			if subsequence, err = r.subsequences.parseHeader(r.source, name); err != nil {
				return err
			}
		}
		record.Name, record.Start, record.Section, record.Bases = name, 0, nil, r.source
		if subsequence.Chrom != "" {
			record.Name, record.Bases = subsequence.Chrom, r.subsequences
		}
		isSelected, err := r.resolver.matchSequence(record.Name)
		if err != nil {
			return err
		} else if !isSelected {
			continue
		}
		if subsequence.Chrom != "" {
			record.Start, err = r.subsequences.load(r.source, name, subsequence)
		}
		return err
	}
}

// Lookup returns the records that s names, if source can find them all through an index.
// Otherwise a [Reader] finds them, or returns the reason why they cannot be found.
func Lookup(source Source, s *Selection, onSkip func(name string)) ([]*fasta.Record, bool) {
	indexed, ok := source.(interface {
		Lookup(isSelected func(name string) bool) ([]*fasta.Record, bool)
	})
	if !ok {
		return nil, false
	}
	resolver := s.newResolver(onSkip)
	var matchErr error
	records, ok := indexed.Lookup(func(name string) bool {
		isSelected, err := resolver.matchSequence(name)
		matchErr = cmp.Or(matchErr, err)
		return isSelected
	})
	return records, ok && matchErr == nil && resolver.checkAllMatched() == nil
}
