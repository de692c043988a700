package decompress

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxLine is the limit in bytes on a line that [Lines] returns.
const MaxLine = 1 << 20

var errBinaryFile = errors.New("line 1: this is a binary file, such as bigBed, bigWig, BAM or a workbook; " +
	"convert it to text")

// Lines reads the content of a stream line by line. A line ends with LF, CRLF,
// CR or the stream, and a byte-order mark at its start is dropped.
type Lines struct {
	scanner *bufio.Scanner
	number  int
	scanned int // the number of unread bytes that are known to hold no LF
}

// NewLines returns the lines of the content of r, as [NewReader] gives it.
func NewLines(r io.Reader) *Lines {
	l := &Lines{scanner: bufio.NewScanner(NewReader(r))}
	l.scanner.Buffer(make([]byte, bufferSize), MaxLine)
	l.scanner.Split(l.split)
	return l
}

// Next returns the next line without its end, or [io.EOF] after the last. The
// line is valid until the next call. Any other error begins with the number of
// the line, and a line that it truncated is never returned.
func (l *Lines) Next() ([]byte, error) {
	if l.scanner.Err() == nil {
		l.number++
		hasLine := l.scanner.Scan()
		if l.scanner.Err() == nil {
			if !hasLine {
				l.number--
				return nil, io.EOF
			}
			if l.number == 1 && bytes.IndexByte(l.scanner.Bytes(), 0) >= 0 {
				return nil, errBinaryFile
			}
			return bytes.TrimPrefix(l.scanner.Bytes(), []byte(ByteOrderMark)), nil
		}
	}
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d: longer than %d MiB; is this a text file?", l.number, MaxLine>>20)
	}
	return nil, fmt.Errorf("line %d: %w", l.number, l.scanner.Err())
}

// Number returns the number of the last line, counted from 1.
func (l *Lines) Number() int { return l.number }

// split is [bufio.ScanLines], but also ends a line at a lone CR.
func (l *Lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexByte(data[l.scanned:], '\n'); i >= 0 {
		l.scanned += i
	} else {
		l.scanned = len(data)
	}
	switch cr := bytes.IndexByte(data[:l.scanned], '\r'); {
	case cr >= 0 && cr+1 < l.scanned:
		l.scanned -= cr + 1
		return cr + 1, data[:cr], nil
	case l.scanned == len(data) && (!atEOF || len(data) == 0):
		return 0, nil, nil
	}
	advance, line, l.scanned = min(l.scanned+1, len(data)), data[:l.scanned], 0
	return advance, bytes.TrimSuffix(line, []byte("\r")), nil
}
