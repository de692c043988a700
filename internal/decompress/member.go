package decompress

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
)

// The layout of a gzip member (RFC 1952).
const (
	memberHeaderSize  = 10
	memberTrailerSize = 8

	hasHeaderCRC = 1 << 1
	hasExtra     = 1 << 2
	hasName      = 1 << 3
	hasComment   = 1 << 4
)

var le = binary.LittleEndian

// A memberReader reads one gzip member and nothing after it. Package gzip would reject
// a name or a comment of over 511 bytes.
type memberReader struct {
	in       flate.Reader
	inflater io.ReadCloser
	crc      uint32
	size     uint32
}

// isMemberHeader reports whether head, of at least four bytes, starts a member.
func isMemberHeader(head []byte) bool { return string(head[:3]) == gzipMagic+"\x08" && head[3] < 0x20 }

// readHeader reads the header at the start of in.
func (m *memberReader) readHeader(in flate.Reader) error {
	var head [memberHeaderSize]byte
	if _, err := io.ReadFull(in, head[:]); err != nil {
		return err
	}
	if !isMemberHeader(head[:]) {
		return errors.New("invalid header")
	}
	if err := skipOptionalFields(in, head[3]); err != nil {
		return err
	}
	m.in, m.crc, m.size = in, 0, 0
	if m.inflater == nil {
		m.inflater = flate.NewReader(in)
		return nil
	}
	return m.inflater.(flate.Resetter).Reset(in, nil)
}

func skipOptionalFields(in flate.Reader, flags byte) (err error) {
	var field [2]byte
	if flags&hasExtra != 0 {
		if _, err = io.ReadFull(in, field[:]); err == nil {
			_, err = io.CopyN(io.Discard, in, int64(le.Uint16(field[:])))
		}
	}
	for _, text := range []byte{hasName, hasComment} {
		for b := flags & text; b != 0 && err == nil; {
			b, err = in.ReadByte()
		}
	}
	if flags&hasHeaderCRC != 0 && err == nil {
		_, err = io.ReadFull(in, field[:])
	}
	return err
}

// Read returns io.EOF once, when the checksum has been verified.
func (m *memberReader) Read(p []byte) (int, error) {
	n, err := m.inflater.Read(p)
	m.crc, m.size = crc32.Update(m.crc, crc32.IEEETable, p[:n]), m.size+uint32(n)
	if err != io.EOF {
		return n, err
	}
	var trailer [memberTrailerSize]byte
	if _, err := io.ReadFull(m.in, trailer[:]); err != nil {
		return n, io.ErrUnexpectedEOF
	}
	if le.Uint32(trailer[:]) != m.crc || le.Uint32(trailer[4:]) != m.size {
		return n, errors.New("wrong checksum")
	}
	return n, io.EOF
}
