package fasta

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// An input is a file or a stream that has yet to be parsed.
type input struct {
	name   string    // for messages; also the path if reader is nil
	reader io.Reader // belongs to the caller
	size   int64     // negative if unknown

	// These are set by [Reader.OpenGenBankInputs].
	opened        *stream // open returns this instead of opening the input again
	rejectGenBank bool    // the format could not be detected in advance
}

func newStreamInput(r io.Reader) input {
	in := input{reader: r, size: -1}
	switch r := r.(type) {
	case *os.File:
		in.name = r.Name()
		if r == os.Stdin {
			in.name = "standard input"
		}
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			if offset, err := r.Seek(0, io.SeekCurrent); err == nil {
				in.size = info.Size() - offset
			}
		}
	case interface{ Len() int }:
		in.size = int64(r.Len())
	}
	return in
}

func newPathInputs(paths []string) ([]input, error) {
	if len(paths) == 0 {
		return nil, errors.New("no genome file given")
	}
	inputs := make([]input, len(paths))
	for i, path := range paths {
		in := &inputs[i]
		var err error
		if path == "-" {
			*in = newStreamInput(os.Stdin)
			if slices.Contains(paths[:i], "-") {
				err = errors.New("given twice, but it can be read only once")
			}
		} else {
			in.name = path
			in.size, err = probeFile(path)
		}
		if err != nil {
			return nil, in.wrapError(err)
		}
	}
	return inputs, nil
}

// probeFile checks that path can be read and returns its size, or -1. It opens
// regular files only, since closing a named pipe would terminate its writer.
func probeFile(path string) (size int64, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return 0, err
	case info.IsDir():
		return 0, errors.New("is a directory; name the genome files in it")
	case !info.Mode().IsRegular():
		return -1, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	return info.Size(), file.Close()
}

// sumSizes returns the total size of inputs, or 0 if the size of any is unknown.
func sumSizes(inputs []input) (total int64) {
	for _, in := range inputs {
		if in.size < 0 {
			return 0
		}
		total += in.size
	}
	return total
}

// wrapError prefixes err with the input's name, if it has one.
func (in *input) wrapError(err error) error {
	if in.name == "" {
		return err
	}
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // The text of a wrapping error must be kept.
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", in.name, err)
}

// warn passes a warning to options.Warn, prefixed with the input's name.
func (in *input) warn(options Options, warning error) {
	if options.Warn != nil {
		options.Warn(in.wrapError(warning))
	}
}

// canReopen reports whether the input is a regular file that was given by its path.
func (in *input) canReopen() bool { return in.reader == nil && in.size >= 0 }

// regularPath returns the input's path if it is a regular file, and otherwise "".
func (in *input) regularPath() string {
	if in.size < 0 || in.reader == io.Reader(os.Stdin) {
		return ""
	}
	return in.name
}
