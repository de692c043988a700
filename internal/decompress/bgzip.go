package decompress

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// A bgzip block is a gzip member that states its own size (SAM specification,
// section 4.1), so it can be passed to a worker without being inflated.
const (
	extraOffset     = memberHeaderSize + 2 // after the extra field's length
	maxBlockContent = 64 << 10
)

var errBlockSize = errors.New("wrong block size")

// peekHeader returns the start of in, to the end of a member's extra field if
// one begins there.
func peekHeader(in *bufio.Reader) ([]byte, error) {
	head, err := in.Peek(extraOffset)
	if err != nil || !isMemberHeader(head) || head[3]&hasExtra == 0 {
		return head, err
	}
	return in.Peek(extraOffset + int(le.Uint16(head[memberHeaderSize:])))
}

// parseBlockSize returns the size of the bgzip block with this header, or 0 if it
// is not a bgzip block. Any of the subfields may give it.
func parseBlockSize(head []byte) int {
	for offset := extraOffset; offset+6 <= len(head); offset += 4 + int(le.Uint16(head[offset+2:])) {
		if string(head[offset:offset+4]) == "BC\x02\x00" {
			return int(le.Uint16(head[offset+4:])) + 1
		}
	}
	return 0
}

// An inflater is the scratch space for inflating blocks.
type inflater struct {
	memberReader
	stored []byte
}

// An inflaterPool holds those of a fixed number of inflaters that are idle.
type inflaterPool chan *inflater

func newInflaterPool(n int) inflaterPool {
	pool := make(inflaterPool, n)
	for range n {
		pool <- new(inflater)
	}
	return pool
}

// inflate sends the content of the blocks at the start of in, of which the
// last must be the empty one that marks the end.
func (pool inflaterPool) inflate(out *prefetcher, in *bufio.Reader) error {
	for {
		c, err := out.acquireChunk()
		if err != nil {
			return err
		}
		hasEnded, err := readBlocks(c, in)
		z := <-pool
		c.filled.Go(func() {
			if err := z.inflate(c.data, c.compressed); err != nil {
				c.data, c.err = nil, newCorruptError("bgzip", err)
			}
			pool <- z
		})
		out.send(c)
		if hasEnded || err != nil {
			return err
		}
	}
}

// readBlocks appends whole blocks to c.compressed, and sizes c.data for their content,
// until c is full or an empty block has ended the run.
func readBlocks(c *chunk, in *bufio.Reader) (hasEnded bool, err error) {
	for len(c.data)+maxBlockContent <= chunkSize && len(c.compressed) < chunkSize {
		head, err := peekHeader(in)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		size := parseBlockSize(head)
		if size == 0 {
			return false, newTruncatedError("bgzip's end block is missing")
		}
		if size < len(head)+memberTrailerSize {
			return false, errBlockSize
		}
		block, err := in.Peek(size)
		if err != nil {
			return false, err
		}
		content := le.Uint32(block[size-4:])
		if content > maxBlockContent {
			return false, errBlockSize
		}
		c.compressed = append(c.compressed, block...)
		c.data = c.data[:len(c.data)+int(content)]
		if _, err := in.Discard(size); err != nil || content == 0 {
			return true, err
		}
	}
	return false, nil
}

// inflate fills content, exactly, from whole blocks, and checks their checksums.
func (z *inflater) inflate(content, blocks []byte) error {
	for in := bytes.NewReader(blocks); in.Len() > 0; {
		if err := z.readHeader(in); err != nil {
			return err
		}
		for hasEnded := false; !hasEnded; {
			buffer := content
			if len(buffer) == 0 {
				buffer = make([]byte, 1)
			}
			n, err := z.Read(buffer)
			hasEnded = errors.Is(err, io.EOF)
			if err != nil && !hasEnded {
				return err
			}
			if n > len(content) {
				return errBlockSize
			}
			content = content[n:]
		}
	}
	if len(content) > 0 {
		return errBlockSize
	}
	return nil
}
