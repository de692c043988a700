package fasta

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// maxLineLength is the limit in bytes on a header or comment line.
const maxLineLength = 1 << 20

// A lookahead exposes the buffer of a bufio.Reader, so that text is parsed without being copied.
// The reader must repeat its errors.
type lookahead struct {
	reader   *bufio.Reader
	unread   []byte // a suffix of reader's buffer; reslice it to consume bytes
	longLine []byte // a copy of a line that crossed the end of the buffer
}

// fill makes unread hold at least size bytes. With an error, it holds all that remain.
func (l *lookahead) fill(size int) error {
	if len(l.unread) >= size {
		return nil
	}
	return l.refill(size)
}

func (l *lookahead) refill(size int) error {
	// Only the first Peek reads beyond the buffer, so only it can fail.
	if l.unread != nil {
		_, _ = l.reader.Discard(l.reader.Buffered() - len(l.unread))
	}
	_, err := l.reader.Peek(size)
	l.unread, _ = l.reader.Peek(l.reader.Buffered())
	return err
}

// readRestOfLine consumes and returns the bytes before the next line end. The result
// may be modified, and is valid until the lookahead is next used.
func (l *lookahead) readRestOfLine() ([]byte, error) {
	l.longLine = l.longLine[:0]
	for {
		if err := l.fill(1); err != nil {
			if errors.Is(err, io.EOF) {
				return l.longLine, nil
			}
			return nil, err
		}
		chunk := l.unread[:findLineEnd(l.unread)]
		l.unread = l.unread[len(chunk):]
		hasEnded := len(l.unread) > 0
		switch {
		case len(l.longLine)+len(chunk) > maxLineLength:
			return nil, fmt.Errorf("the header or comment is over the limit of %d MiB; were the line ends lost?",
				maxLineLength>>20)
		case hasEnded && l.unread[0] == 0:
			return nil, errNUL
		case hasEnded && len(l.longLine) == 0:
			return chunk, nil
		}
		l.longLine = append(l.longLine, chunk...)
		if hasEnded {
			return l.longLine, nil
		}
	}
}

// findLineEnd returns the index of the first line end or NUL in text, or len(text).
func findLineEnd(text []byte) int {
	for i, b := range text {
		if b <= '\r' && (b == 0 || isLineEnd(b)) {
			return i
		}
	}
	return len(text)
}
