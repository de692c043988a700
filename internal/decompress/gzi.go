package decompress

import (
	"errors"
	"io"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"
)

// ErrIndex means that a .gzi index is not that of its file, or that one of them is damaged.
var ErrIndex = errors.New("the blocks are not where the .gzi index says")

// Blocks gives random access to the content of a bgzip file, through its .gzi index. It
// checks every block that it reads against the index.
type Blocks struct {
	file      io.ReaderAt
	starts    []blockStart // and, last, the end of the file
	inflaters inflaterPool

	cachedIndex int // of the last block that was read in part
	content     []byte
}

type blockStart struct{ stored, content int64 }

// NewBlocks returns the Blocks of a file of the given size, given the bytes of its index.
func NewBlocks(file io.ReaderAt, size int64, gzi []byte, o Options) (*Blocks, error) {
	if len(gzi)%16 != 8 || le.Uint64(gzi) != uint64(len(gzi)/16) {
		return nil, ErrIndex
	}
	b := &Blocks{file: file, inflaters: newInflaterPool(o.countWorkers()), cachedIndex: -1}
	b.starts = make([]blockStart, 1, len(gzi)/16+2)
	for entry := range slices.Chunk(gzi[8:], 16) {
		if !b.addStart(blockStart{int64(le.Uint64(entry)), int64(le.Uint64(entry[8:]))}) {
			return nil, ErrIndex
		}
	}
	// The index does not give the size of the last block. This also finds the end block.
	last := b.starts[len(b.starts)-1]
	lastBlock := NewReader(io.NewSectionReader(file, last.stored, size-last.stored))
	n, err := io.Copy(io.Discard, io.LimitReader(lastBlock, maxBlockContent+1))
	if err != nil || !b.addStart(blockStart{size, last.content + n}) {
		return nil, ErrIndex
	}
	return b, nil
}

// addStart appends next, and reports whether it can follow the last start. Empty blocks may lie between.
func (b *Blocks) addStart(next blockStart) bool {
	last := b.starts[len(b.starts)-1]
	b.starts = append(b.starts, next)
	return uint64(next.stored-last.stored) <= chunkSize && uint64(next.content-last.content) <= maxBlockContent
}

// Size returns the number of bytes in the content.
func (b *Blocks) Size() int64 { return b.starts[len(b.starts)-1].content }

// ReadAt inflates the blocks that p needs in parallel. It must not be called
// concurrently, nor for bytes past the end.
func (b *Blocks) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 || offset+int64(len(p)) > b.Size() {
		return 0, ErrIndex
	}
	var group errgroup.Group
	i := sort.Search(len(b.starts), func(i int) bool { return b.starts[i].content > offset }) - 1
	for ; n < len(p) && err == nil; i++ {
		skip, size := int(offset+int64(n)-b.starts[i].content), int(b.starts[i+1].content-b.starts[i].content)
		if block, dst := i, p[n:min(n+size, len(p))]; skip == 0 && len(dst) == size {
			group.Go(func() error { return b.inflate(dst, block) })
			n += size
		} else if err = b.cacheBlock(i, size); err == nil {
			n += copy(p[n:], b.content[skip:])
		}
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	return n, err
}

// cacheBlock puts block i in b.content.
func (b *Blocks) cacheBlock(i, size int) error {
	if b.cachedIndex != i {
		b.cachedIndex, b.content = -1, slices.Grow(b.content[:0], size)[:size]
		if err := b.inflate(b.content, i); err != nil {
			return err
		}
		b.cachedIndex = i
	}
	return nil
}

func (b *Blocks) inflate(content []byte, i int) error {
	z := <-b.inflaters
	defer func() { b.inflaters <- z }()
	size := int(b.starts[i+1].stored - b.starts[i].stored)
	z.stored = slices.Grow(z.stored[:0], size)[:size]
	if _, err := b.file.ReadAt(z.stored, b.starts[i].stored); err != nil {
		return err
	}
	if z.inflate(content, z.stored) != nil {
		return ErrIndex
	}
	return nil
}
