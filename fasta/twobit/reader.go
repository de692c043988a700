// Package twobit reads UCSC's 2bit format: versions 0 and 1,
// in either byte order, from a file or a pipe.
package twobit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
)

// SignatureSize is the number of bytes that HasSignature needs.
const SignatureSize = 4

const (
	littleSignature = "\x43\x27\x41\x1a"
	bigSignature    = "\x1a\x41\x27\x43"
)

var errTruncated = errors.New("the file is truncated (2bit data ends too early); download or copy it again")

func newCorruptError(cause string) error {
	return fmt.Errorf("corrupt 2bit data (%s); download or copy the file again", cause)
}

// HasSignature reports whether head is the start of a 2bit file.
func HasSignature(head []byte) bool {
	return bytes.HasPrefix(head, []byte(littleSignature)) || bytes.HasPrefix(head, []byte(bigSignature))
}

// A Reader returns the records of a 2bit file in the order of its index. It
// holds the index and the current record's blocks in memory, but no bases.
type Reader struct {
	in       *fieldReader
	mask     bool
	maskBits byte
	index    index
	end      int64 // of the record that lies last in the file, so far

	length, position int64 // bases in the current record, and bases returned
	basesOffset      int64 // the offset of its first base
	unknown, masked  blocks
}

// NewReader reads the index of the 2bit file that starts at r's position. With
// mask, bases in mask blocks are unknown, as those in N blocks always are.
//
// If r is an io.Seeker, records are skipped without being read and may lie in
// any order. Otherwise they must lie in the order of the index, as UCSC's tools
// write them.
func NewReader(r io.Reader, mask bool) (*Reader, error) {
	in := newFieldReader(r)
	index, err := readIndex(in)
	if err != nil {
		return nil, err
	}
	return &Reader{in: in, mask: mask, maskBits: bases.Unknown, index: index, end: in.offset}, nil
}

// SetMaskBits makes a Reader with mask set only these bits in the index of a base
// in a mask block, so that the base and its case can both be read.
func (r *Reader) SetMaskBits(bits byte) { r.maskBits = bits }

// Next moves to the next record and returns its name, also with an error in
// that record. After the last one it checks that the file ends there, apart from
// short padding or a line end, and returns io.EOF.
func (r *Reader) Next() (name string, err error) {
	r.length, r.position = 0, 0
	name, offset, ok := r.index.next()
	if !ok {
		return "", r.checkEnd()
	}
	return name, r.SeekRecord(offset)
}

// Index yields the name and the offset of each record that Next has yet to reach.
func (r *Reader) Index() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for rest := r.index; len(rest) > 0; {
			if name, offset, _ := rest.next(); !yield(name, offset) {
				return
			}
		}
	}
}

// SeekRecord makes the record at an offset from [Reader.Index] the current one.
func (r *Reader) SeekRecord(offset int64) error {
	r.length, r.position = 0, 0
	r.in.seekTo(offset)
	length := int64(r.in.readUint32())
	r.unknown.read(r.in, length)
	if r.mask {
		r.masked.read(r.in, length)
	} else {
		skipBlocks(r.in)
	}
	r.in.readUint32() // reserved
	if r.in.err != nil {
		return r.in.err
	}
	r.length, r.basesOffset = length, r.in.offset
	r.end = max(r.end, r.in.offset+(length+3)/4)
	return nil
}

// SeekBase moves to a position in the current record. The next Read returns any
// error of the seek.
func (r *Reader) SeekBase(position int64) {
	r.position = min(max(position, 0), r.length)
	r.in.seekTo(r.basesOffset + r.position/4)
}

func (r *Reader) checkEnd() error {
	r.in.seekTo(r.end)
	if r.in.err != nil {
		return r.in.err
	}
	tail, err := r.in.buffer.Peek(bufferSize)
	if err == nil || len(bytes.Trim(tail, "\x00\r\n")) > 0 {
		return errors.New("trailing bytes after the last 2bit record; " +
			"2bit files cannot be joined, so give each as a file of its own")
	}
	return err
}

// Len returns the number of bases in the current record.
func (r *Reader) Len() int64 { return r.length }

// Read fills p with the next bases of the current record: 0 to 3 for A, C, G
// and T, and 0xFF for an unknown base. After the last it returns 0 and io.EOF.
func (r *Reader) Read(p []byte) (int, error) {
	if r.position == r.length {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), r.length-r.position)]
	for done := 0; done < len(p); {
		packed := r.in.peekBuffered()
		if r.in.err != nil {
			return 0, r.in.err
		}
		// A byte stays in the buffer until its last base has been returned.
		phase := int((r.position + int64(done)) % 4)
		n := decodeBases(p[done:], packed, phase)
		r.in.discard((phase + n) / 4)
		done += n
	}
	r.unknown.setBits(p, r.position, bases.Unknown)
	r.masked.setBits(p, r.position, r.maskBits)
	r.position += int64(len(p))
	return len(p), nil
}

// basesByByte holds the four bases of each byte.
var basesByByte = func() (q [256][4]byte) {
	order := [4]byte{bases.T, bases.C, bases.A, bases.G}
	for b := range q {
		q[b] = [4]byte{order[b>>6], order[b>>4&3], order[b>>2&3], order[b&3]}
	}
	return q
}()

// decodeBases writes at least one base to dst, starting at base phase of packed[0],
// and returns how many.
func decodeBases(dst, packed []byte, phase int) int {
	byteCount := min(len(dst)/4, len(packed))
	if phase > 0 || byteCount == 0 {
		return copy(dst, basesByByte[packed[0]][phase:])
	}
	q, i := &basesByByte, 0
	for ; i+8 <= byteCount; i += 8 {
		d, s := (*[32]byte)(dst[4*i:4*i+32]), (*[8]byte)(packed[i:i+8])
		*(*[4]byte)(d[0:]), *(*[4]byte)(d[4:]) = q[s[0]], q[s[1]]
		*(*[4]byte)(d[8:]), *(*[4]byte)(d[12:]) = q[s[2]], q[s[3]]
		*(*[4]byte)(d[16:]), *(*[4]byte)(d[20:]) = q[s[4]], q[s[5]]
		*(*[4]byte)(d[24:]), *(*[4]byte)(d[28:]) = q[s[6]], q[s[7]]
	}
	for ; i < byteCount; i++ {
		*(*[4]byte)(dst[4*i:]) = q[packed[i]]
	}
	return 4 * byteCount
}
