package engine

import (
	"bytes"
	"errors"
	"io"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/unknown"
)

// A methodSelector runs the scan's [Selector], if it has one, on the start of each record.
type methodSelector struct {
	selector      Selector
	defaultMethod int
	lookahead     lookahead
}

func newMethodSelector(config *Config) *methodSelector {
	s := &methodSelector{defaultMethod: config.DefaultMethod}
	if config.NewSelector != nil {
		s.selector = config.NewSelector()
	}
	return s
}

// selectMethod returns the method for a record, and a reader of all its bases that is valid until
// the next call.
func (s *methodSelector) selectMethod(bases io.Reader) (method int, replay io.Reader, err error) {
	if s.selector == nil {
		return s.defaultMethod, bases, nil
	}
	method = s.defaultMethod
	s.lookahead.reset(bases)
	isLong, err := s.lookahead.hasAtLeast(s.selector.MinLength())
	if isLong {
		method, err = s.selector.SelectModel(&s.lookahead)
	}
	s.lookahead.rewind()
	return method, &s.lookahead, err
}

const (
	lookaheadBlockLength = 4 << 10
	// maxLookaheadBlocks bounds the stored bases to 16 MiB. The selector sees the record end there.
	maxLookaheadBlocks = 16 << 20 / lookaheadBlockLength
	// maxFreeBlocks is the number of blocks that are kept for the next record. It covers the 2 MiB
	// that the built-in selector reads of most long records.
	maxFreeBlocks = 528
)

// unknownBlock stands for every full block of unknown bases, so that a long gap takes almost no memory.
var unknownBlock = bytes.Repeat([]byte{fasta.Unknown}, lookaheadBlockLength)

// A lookahead reads a record twice. Until rewind it stores what it reads, in blocks at fixed
// coordinates; after rewind it replays and releases those blocks, and then reads on from the source.
type lookahead struct {
	source      io.Reader
	atEOF       bool // source has ended
	isReplaying bool

	blocks      [][]byte
	storedCount int // the number of blocks other than unknownBlock
	next        int // the index of the block after unread
	unread      []byte
	freeBlocks  [][]byte
}

func (l *lookahead) reset(source io.Reader) {
	for i := range l.blocks {
		l.releaseBlock(i)
	}
	l.source, l.atEOF, l.isReplaying = source, false, false
	l.blocks, l.storedCount, l.next, l.unread = l.blocks[:0], 0, 0, nil
}

func (l *lookahead) rewind() { l.isReplaying, l.next, l.unread = true, 0, nil }

// hasAtLeast reports whether the record has at least length positions.
func (l *lookahead) hasAtLeast(length int) (bool, error) {
	for length > 0 {
		if err := l.storeBlock(); errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		length -= len(l.blocks[len(l.blocks)-1])
	}
	return true, nil
}

// storeBlock appends the next block of the source to l.blocks. The block is short or empty at the end.
func (l *lookahead) storeBlock() error {
	if l.atEOF || l.storedCount == maxLookaheadBlocks {
		return io.EOF
	}
	if len(l.freeBlocks) == 0 {
		l.freeBlocks = append(l.freeBlocks, make([]byte, lookaheadBlockLength))
	}
	block := l.freeBlocks[len(l.freeBlocks)-1][:lookaheadBlockLength]
	length, err := readBlock(l.source, block)
	if err != nil {
		return err
	}
	l.atEOF = length < len(block)
	if !l.atEOF && unknown.CountLeading(block) == length {
		l.blocks = append(l.blocks, unknownBlock)
		return nil
	}
	l.blocks, l.freeBlocks = append(l.blocks, block[:length]), l.freeBlocks[:len(l.freeBlocks)-1]
	l.storedCount++
	return nil
}

func (l *lookahead) releaseBlock(index int) {
	block := l.blocks[index]
	if block != nil && &block[:1][0] != &unknownBlock[0] && len(l.freeBlocks) < maxFreeBlocks {
		l.freeBlocks = append(l.freeBlocks, block)
	}
	l.blocks[index] = nil
}

// Read implements [io.Reader].
func (l *lookahead) Read(bases []byte) (int, error) {
	for len(l.unread) == 0 {
		switch {
		case l.next < len(l.blocks):
			l.unread = l.blocks[l.next]
			if l.isReplaying { // No block is written again before reset.
				l.releaseBlock(l.next)
			}
			l.next++
		case l.isReplaying && !l.atEOF:
			return l.source.Read(bases)
		default:
			if err := l.storeBlock(); err != nil {
				return 0, err
			}
		}
	}
	n := copy(bases, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}
