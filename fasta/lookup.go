package fasta

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/cpgscan/cpgscan/fasta/twobit"
)

// The suffixes that samtools appends to the path of a genome file for its indexes.
const (
	faiSuffix = ".fai"
	gziSuffix = ".gzi"
)

// IndexPaths returns the paths at which [Reader.Lookup] looks for the indexes of the given genome
// files, whether or not they exist. Standard input, "-", has none.
func IndexPaths(genomePaths ...string) (paths []string) {
	for _, path := range genomePaths {
		if path != "-" {
			paths = append(paths, path+faiSuffix, path+gziSuffix)
		}
	}
	return paths
}

// A Record is a record that was found through an index, and so allows random access.
type Record struct {
	Name string
	Len  int64

	input     *input
	readBases func(p []byte, start int64) error
}

// ReadAt fills p with the indices from position start on. It implements [io.ReaderAt], but the
// records of a Reader must be read from one goroutine at a time.
func (r *Record) ReadAt(p []byte, start int64) (n int, err error) {
	if start < 0 {
		return 0, errors.New("fasta: negative position")
	}
	n = int(min(int64(len(p)), max(0, r.Len-start)))
	if n > 0 {
		if err := r.readBases(p[:n], start); err != nil {
			return 0, r.input.wrapError(fmt.Errorf("%s: %w", r.Name, err))
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// errNoIndex means that a file must be read sequentially, for a reason that needs no warning.
var errNoIndex = errors.New("no index")

// Lookup finds records without reading the whole genome. It calls isSelected with the name of
// each record, in order, and returns the selected records. They can be read until the Reader is
// closed or has ended; Lookup does not advance it.
//
// It returns false once Next has been called, and unless every file was given to [Open] and is
// 2bit, FASTA beside a .fai index, or bgzip beside .fai and .gzi. An index that is older than its
// file, or does not match it at the selected records or at its end, is not used, with a warning.
// The other records are not validated. Lookup also returns false if so many records are selected
// that reading sequentially is faster.
func (r *Reader) Lookup(isSelected func(name string) bool) (records []*Record, ok bool) {
	if r.current.name != "" || r.checkState() != nil {
		return nil, false
	}
	validator := headerValidator{inputs: r.files.inputs}
	for i := range r.files.inputs {
		in := &r.files.inputs[i]
		found, err := in.lookupRecords(r.files.ctx, r.files.options, isSelected)
		if err != nil {
			if !errors.Is(err, errNoIndex) {
				in.warn(r.files.options,
					fmt.Errorf("reading the whole file, since %w; make the index again with 'samtools faidx'", err))
			}
			return nil, false
		}
		for _, record := range found {
			record.input = in
			if validator.validate(&header{name: record.Name, inputIndex: i}) != nil {
				return nil, false // Next will report the error with its location.
			}
		}
		records = append(records, found...)
	}
	return records, true
}

// lookupRecords returns the selected records of the input. If there are any, its file stays
// open until ctx ends.
func (in *input) lookupRecords(
	ctx context.Context, options Options, isSelected func(string) bool,
) (records []*Record, err error) {
	if !in.canReopen() {
		return nil, errNoIndex
	}
	file, err := os.Open(in.name)
	if err != nil {
		return nil, errNoIndex
	}
	var head [twobit.SignatureSize]byte
	switch _, err = file.ReadAt(head[:], 0); {
	case err != nil:
		err = errNoIndex
	case twobit.HasSignature(head[:]):
		records, err = lookupTwoBit(file, options.Mask, isSelected)
	default:
		records, err = lookupText(file, head[:], options, isSelected)
	}
	closeFile := func() { _ = file.Close() } // The file is only read.
	if len(records) == 0 {
		closeFile()
	} else {
		context.AfterFunc(ctx, closeFile)
	}
	return records, err
}

// lookupTwoBit returns errNoIndex for a corrupt file, so that sequential reading reports the error.
func lookupTwoBit(file *os.File, mask bool, isSelected func(string) bool) (records []*Record, err error) {
	reader, err := twobit.NewReader(file, mask)
	if err != nil {
		return nil, errNoIndex
	}
	var currentOffset int64
	for name, offset := range reader.Index() {
		if !isSelected(name) {
			continue
		}
		currentOffset = offset
		if reader.SeekRecord(offset) != nil {
			return nil, errNoIndex
		}
		records = append(records, &Record{Name: name, Len: reader.Len(), readBases: func(p []byte, start int64) error {
			if currentOffset != offset {
				if err := reader.SeekRecord(offset); err != nil {
					return err
				}
				currentOffset = offset
			}
			reader.SeekBase(start)
			_, err := reader.Read(p)
			return err
		}})
	}
	return records, nil
}
