package bbi

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"io"

	"github.com/klauspost/compress/zlib"
)

// A file appends to the output, tracks its offset, and keeps its first error.
type file struct {
	dst          io.WriteSeeker
	buf          *bufio.Writer
	offset       uint64
	err          error
	maxBlockSize int // before compression; readers size their buffers by it

	deflater   *zlib.Writer
	compressed bytes.Buffer
}

func newFile(dst io.WriteSeeker) *file {
	f := &file{dst: dst, buf: bufio.NewWriterSize(dst, 64<<10)}
	f.deflater, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // Only an invalid level fails.
	return f
}

func (f *file) write(b []byte) {
	if f.err == nil {
		_, f.err = f.buf.Write(b)
	}
	f.offset += uint64(len(b))
}

// writeCompressed writes b as a zlib stream.
func (f *file) writeCompressed(b []byte) {
	// A short scaffold has a block to itself, where building a Huffman code would
	// take most of the time and save nothing.
	const minDeflateSize = 512
	f.maxBlockSize = max(f.maxBlockSize, len(b))
	f.compressed.Reset()
	if len(b) < minDeflateSize {
		f.compressed.Write(appendStoredZlib(f.compressed.AvailableBuffer(), b))
	} else {
		f.deflater.Reset(&f.compressed)
		// Writes to a bytes.Buffer do not fail.
		_, _ = f.deflater.Write(b)
		_ = f.deflater.Close()
	}
	f.write(f.compressed.Bytes())
}

// appendStoredZlib appends a zlib stream (RFC 1950) of one stored block (RFC 1951, section 3.2.4)
// that holds data, which must be shorter than 64 KiB.
func appendStoredZlib(b, data []byte) []byte {
	const zlibHeader, finalStoredBlock = "\x78\x01", "\x01"
	b = append(b, zlibHeader+finalStoredBlock...)
	b = le.AppendUint16(le.AppendUint16(b, uint16(len(data))), ^uint16(len(data)))
	return binary.BigEndian.AppendUint32(append(b, data...), adler32.Checksum(data))
}

// overwrite replaces bytes that were written earlier.
func (f *file) overwrite(offset uint64, b []byte) {
	seek := func(offset uint64) {
		if f.err == nil {
			f.err = f.buf.Flush()
		}
		if f.err == nil {
			_, f.err = f.dst.Seek(int64(offset), io.SeekStart)
		}
	}
	end := f.offset
	seek(offset)
	f.write(b)
	seek(end)
	f.offset = end
}
