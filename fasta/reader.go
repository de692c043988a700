// Package fasta streams genome files as observation indices, one byte per base,
// in memory that does not depend on the length of a record or a line.
//
// It reads FASTA, GenBank and UCSC 2bit, plain or compressed with gzip, bgzip, zstd, xz
// or bzip2, and detects the format from the content. Input that is truncated, corrupt
// or not DNA ends in an error that names the file, the line or record, and the cause.
//
// FASTA records are parsed by biogo's reader and its alphabets define the letters.
// One-word headers bypass it, as do lines that hold only bases, which are encoded in bulk.
package fasta

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
)

// Options configure a Reader. The zero value is ready to use.
type Options struct {
	// Mask reads the lower-case bases of FASTA, and the masked blocks of 2bit, as Unknown.
	// It has no effect on GenBank, whose bases are all lower case.
	Mask bool
	// Subsequences declares that the caller positions records by [Reader.Subsequence].
	// Records whose headers hold a position may then share a name.
	Subsequences bool
	// Threads limits the goroutines that decompress; 0 means GOMAXPROCS.
	Threads int
	// Warn, if not nil, receives warnings about input that was accepted, such as
	// ignored trailing bytes. It is called by the goroutine that calls the Reader.
	Warn func(warning error)
}

// A Reader reads the records of a genome in order: Next advances to a record and
// Read returns its bases. After any error other than io.EOF, both repeat that error.
//
// Progress and Close may be called from any goroutine, the other methods from one at a time.
type Reader struct {
	files    concatenation
	replay   replay // what Preview has read, which precedes the rest of files
	isClosed atomic.Bool
	cancel   context.CancelFunc // releases files

	hasStarted bool // Next or Preview has been called
	validator  headerValidator
	current    header
	length     int64 // the bases read from the current record
	err        error
}

// NewReader returns a Reader of the single stream r, which it never closes.
// Errors name the file if r is an *os.File.
func NewReader(r io.Reader, options Options) *Reader {
	return newReader([]input{newStreamInput(r)}, options)
}

// Open returns a Reader of several files as one genome, in which names must
// be unique. The path "-" is standard input. A path that is missing, unreadable
// or a directory fails here; the files are then opened one at a time.
func Open(paths []string, options Options) (*Reader, error) {
	inputs, err := newPathInputs(paths)
	if err != nil {
		return nil, err
	}
	return newReader(inputs, options), nil
}

func newReader(inputs []input, options Options) *Reader {
	ctx, cancel := context.WithCancel(context.Background())
	r := &Reader{cancel: cancel, validator: headerValidator{options: options, inputs: inputs}}
	r.files = concatenation{
		ctx: ctx, options: options, inputs: inputs, totalSize: sumSizes(inputs), lowerCase: bases.CaseFor(options.Mask),
	}
	return r
}

// Next advances to the next record and returns its name: the first word of a FASTA header, or
// the name that package genbank gives it. A file of bases without a header is one record, named
// after the file. The unread bases of the current record are skipped, but still validated.
// After the last record Next returns io.EOF; only then is the input known to be complete.
func (r *Reader) Next() (name string, err error) {
	if err := r.checkState(); err != nil {
		return "", err
	}
	r.hasStarted = true
	h := &r.current
	if r.replay.isEmpty() || !r.replay.readHeader(h) {
		if err := r.files.readHeader(h); err != nil {
			if errors.Is(err, io.EOF) {
				r.validator.endGenome()
			}
			return "", r.fail(err)
		}
	}
	r.length = 0
	if err := r.validator.validate(h); err != nil {
		return "", r.fail(r.files.inputs[h.inputIndex].wrapError(fmt.Errorf("%s: %w", h.location, err)))
	}
	return h.name, nil
}

// Subsequence returns the position that the current record's header holds, if any.
func (r *Reader) Subsequence() Subsequence { return r.current.subsequence }

// Read fills p with the next indices of the current record: A, C, G, T or
// Unknown. It returns fewer than len(p) only at the end of the record or with
// an error, and may use the rest of p as scratch space. After the last base,
// and before the first call of Next, it returns 0 and io.EOF.
func (r *Reader) Read(p []byte) (n int, err error) {
	if err := r.checkState(); err != nil {
		return 0, err
	}
	var hasEnded bool
	if !r.replay.isEmpty() {
		n, hasEnded = r.replay.readBases(p)
	}
	if hasEnded {
		err = io.EOF
	} else if n < len(p) {
		var count int
		count, err = r.files.Read(p[n:])
		n += count
	}
	r.length += int64(n)
	switch {
	case err != nil && err != io.EOF: //nolint:errorlint // io.EOF arrives unwrapped, once for every record.
		return n, r.fail(err)
	case n > 0:
		return n, nil
	case err != nil && r.current.subsequence.Chrom != "":
		r.validator.endSubsequence(&r.current, r.length)
	}
	return 0, err
}

// Progress returns how many bytes of the files, as stored, have been read, and
// their total size, which is 0 if it is not known.
func (r *Reader) Progress() (done, total int64) { return r.files.bytesRead.Load(), r.files.totalSize }

// Close stops the Reader's goroutines and closes the files that it opened,
// without waiting for either. A Next or Read that is blocked on an open pipe
// returns an error that wraps fs.ErrClosed, as do later calls. Close returns nil.
func (r *Reader) Close() error {
	r.isClosed.Store(true)
	r.cancel()
	return nil
}

// checkState returns the error that has ended reading, if there is one.
func (r *Reader) checkState() error {
	if r.err == nil && r.isClosed.Load() {
		r.err = fs.ErrClosed
	}
	return r.err
}

// fail ends all reading with err, and releases the Reader's files and memory.
func (r *Reader) fail(err error) error {
	r.cancel()
	r.validator, r.replay, r.err = headerValidator{}, replay{}, err
	return err
}
