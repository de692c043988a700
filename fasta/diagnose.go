package fasta

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// sampleSize is the number of bytes, from an invalid one on, that are used to diagnose it.
const sampleSize = 512

var errNUL = errors.New("NUL byte; the file is damaged, or its encoding is UTF-16 or UTF-32; " +
	"copy it again, or save it as plain text")

// diagnoseFileStart returns the error for sample, which was found instead of a file's first header.
func diagnoseFileStart(sample []byte, path string) error {
	if description := describeUnsupportedFormat(sample, path); description != "" {
		return errors.New("not FASTA: this looks like " + description)
	}
	if sample[0] == 0 {
		return errNUL
	}
	return fmt.Errorf("not FASTA: found %.30q where the first header should be; "+
		"the file must start with a line such as '>chr1'", sample[:findLineEnd(sample)])
}

// diagnoseSequence returns the error for sample, which was found instead of a FASTA record's bases.
func diagnoseSequence(sample []byte) error {
	switch {
	case sample[0] == '>':
		return errors.New("header '>' inside a sequence line; was a file without a final newline joined to another?")
	case sample[0] == 0:
		return errNUL
	case sample[0] == '@', sample[0] == '+':
		return fmt.Errorf("%q is not a base; is this part of the file FASTQ?", sample[0])
	case bytes.HasPrefix(sample, []byte("LOCUS ")):
		return errors.New("GenBank data after FASTA; give each format as a file of its own")
	case bytes.HasPrefix(sample, []byte("\x1f\x8b")):
		return errors.New("gzip data after plain text; was a compressed file appended to a plain one?")
	case bytes.HasPrefix(sample, []byte("\xff\xfe")), bytes.HasPrefix(sample, []byte("\xfe\xff")):
		return errors.New("the encoding changes to UTF-16; save all parts of the file as plain text")
	}
	return diagnoseLetter(sample)
}

// diagnoseLetter returns the error for the first character of sample, which is not a base.
func diagnoseLetter(sample []byte) error {
	switch r, size := utf8.DecodeRune(sample); {
	case strings.ContainsRune("EFIJLOPQZefijlopqz", r):
		return fmt.Errorf("%q is not a base or an IUPAC code; is this protein? Only DNA and RNA can be read", r)
	case '0' <= r && r <= '9':
		return fmt.Errorf("digit %q in the sequence; remove position numbers", r)
	default:
		return fmt.Errorf("%+q is not a base; remove it, or copy the file again if it is damaged", sample[:size])
	}
}
