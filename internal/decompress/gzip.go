package decompress

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// maxTrailingBytes is the limit on what follows the last member. The index that razip
// appends, as in the reference hs37d5, takes about 130 kB a gigabase.
const maxTrailingBytes = 8 << 20

// decodeGzip inflates any mixture of gzip members and bgzip blocks.
func decodeGzip(out *prefetcher, in *bufio.Reader, o Options) error {
	var z memberReader
	blocks := newInflaterPool(o.countWorkers())
	for {
		head, err := peekHeader(in)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case len(head) == 0:
			return nil
		case parseBlockSize(head) > 0:
			err = blocks.inflate(out, in)
		case startsMember(head):
			if err = z.readHeader(in); err == nil {
				err = out.copyFrom(&z, chunkSize)
			}
		default:
			return skipTrailingBytes(out, in)
		}
		if err != nil {
			return err
		}
	}
}

// startsMember reports whether head, which is not empty, is the start of a
// member, even a truncated one or one with a corrupt byte in its magic number.
func startsMember(head []byte) bool {
	return head[0] == gzipMagic[0] || bytes.HasPrefix(head[1:], []byte("\x8b\x08"))
}

// skipTrailingBytes reads what follows the last member, and accepts it unless it could
// be lost data.
func skipTrailingBytes(out *prefetcher, in io.Reader) error {
	tail, err := io.ReadAll(io.LimitReader(in, maxTrailingBytes+1))
	switch {
	case err != nil:
		return err
	case isText(tail) || containsBases(tail):
		return finalError{errors.New("text after the end of the gzip data; " +
			"was a plain file appended to a compressed one?")}
	case containsCompressedStream(tail):
		return newTrailingDataError("gzip")
	case len(tail) > maxTrailingBytes:
		return finalError{fmt.Errorf("over %d MiB of trailing bytes after the end of the gzip data; "+
			"the file is corrupt", maxTrailingBytes>>20)}
	}
	return out.sendWarning(fmt.Errorf("ignored %d bytes of binary data after the end of the gzip data", len(tail)))
}

// isText reports whether b, NUL bytes aside, is text in some encoding.
func isText(b []byte) bool {
	b = bytes.Trim(b, "\x00")
	return len(b) > 0 && !bytes.ContainsFunc(b, func(r rune) bool {
		return r != 0 && r < ' ' && (r < '\t' || r > '\r')
	})
}

// containsBases reports whether b contains a run of bases that is too long to be random.
func containsBases(b []byte) bool {
	run := 0
	for _, c := range b {
		switch c {
		case 'A', 'C', 'G', 'T', 'U', 'N', 'a', 'c', 'g', 't', 'u', 'n':
			run++
			if run == 12 {
				return true
			}
		case '\n', '\r':
		default:
			run = 0
		}
	}
	return false
}

// containsCompressedStream reports whether a compressed stream starts anywhere in b.
func containsCompressedStream(b []byte) bool {
	for _, magic := range []string{zstdMagic, xzMagic, bzip2Block} {
		if bytes.Contains(b, []byte(magic)) {
			return true
		}
	}
	for {
		_, rest, found := bytes.Cut(b, []byte(gzipMagic))
		if !found || isPlausibleHeader(rest) {
			return found
		}
		b = rest
	}
}

// isPlausibleHeader reports whether h, as far as it goes, could follow gzip's
// magic number (RFC 1952). The number alone occurs in any large index.
func isPlausibleHeader(h []byte) bool {
	var fields [8]byte
	fields[0] = 8
	copy(fields[:], h)
	method, flags, level, system := fields[0], fields[1], fields[6], fields[7]
	return method == 8 && flags < 0x20 && level <= 4 && (system < 0x20 || system == 0xFF)
}
