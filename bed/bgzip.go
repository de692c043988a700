package bed

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"time"

	"github.com/klauspost/compress/gzip"
)

// BGZF (SAM specification, section 4.1) is a series of gzip members, each with its
// own size in an extra field. The writer of biogo/hts is not used because its Close
// can block for ever after a failed write.
const (
	bgzipBlockSize  = 0xff00 // uncompressed bytes; the block fits the 64 KiB limit even if they are incompressible
	bgzipExtra      = "BC\x02\x00\x00\x00"
	bgzipSizeOffset = 16
	bgzipEnd        = "\x1f\x8b\x08\x04\x00\x00\x00\x00\x00\xff\x06\x00BC\x02\x00" +
		"\x1b\x00\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"
)

type bgzipWriter struct {
	w     io.Writer
	gz    *gzip.Writer
	text  []byte
	block bytes.Buffer
	err   error
}

// NewBgzipWriter returns a writer that compresses to bgzip, the kind of gzip that
// tabix can index. The bytes depend only on the text. Close writes the end block
// and does not close w.
func NewBgzipWriter(w io.Writer) io.WriteCloser {
	gz, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // Only an invalid level fails.
	return &bgzipWriter{w: w, gz: gz, text: make([]byte, 0, bgzipBlockSize)}
}

func (z *bgzipWriter) Write(p []byte) (n int, err error) {
	for n < len(p) && z.err == nil {
		chunk := p[n:min(len(p), n+bgzipBlockSize-len(z.text))]
		z.text = append(z.text, chunk...)
		n += len(chunk)
		if len(z.text) == bgzipBlockSize {
			z.err = z.writeBlock()
		}
	}
	return n, z.err
}

func (z *bgzipWriter) Close() error {
	if z.err == nil && len(z.text) > 0 {
		z.err = z.writeBlock()
	}
	if z.err != nil {
		return z.err
	}
	z.err = fs.ErrClosed
	_, err := io.WriteString(z.w, bgzipEnd)
	return err
}

func (z *bgzipWriter) writeBlock() error {
	z.block.Reset()
	z.gz.Reset(&z.block)
	z.gz.Extra, z.gz.ModTime = []byte(bgzipExtra), time.Unix(0, 0)
	// Writes to a bytes.Buffer do not fail.
	_, _ = z.gz.Write(z.text)
	_ = z.gz.Close()
	z.text = z.text[:0]
	binary.LittleEndian.PutUint16(z.block.Bytes()[bgzipSizeOffset:], uint16(z.block.Len()-1))
	_, err := z.w.Write(z.block.Bytes())
	return err
}
