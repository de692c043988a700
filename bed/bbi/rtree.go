package bbi

import (
	"io"

	"github.com/cpgscan/cpgscan/internal/spill"
)

// bounds extend from a position on one sequence to a position on the same or
// a later one.
type bounds struct{ startSequence, start, endSequence, end uint32 }

// extendTo returns the bounds from the start of s to the end of last.
func (s bounds) extendTo(last bounds) bounds {
	return bounds{s.startSequence, s.start, last.endSequence, last.end}
}

func (s bounds) append(b []byte) []byte {
	b = le.AppendUint32(le.AppendUint32(b, s.startSequence), s.start)
	return le.AppendUint32(le.AppendUint32(b, s.endSequence), s.end)
}

// An rTree indexes blocks that are sorted and disjoint.
type rTree struct {
	blocks int
	slots  *spill.Buffer // one for each block, as in the file
	leaves []bounds      // one for every fanOut blocks
}

const leafSlotSize = 32

// writeBlock writes a block and adds it to the index.
func (r *rTree) writeBlock(f *file, s bounds, block []byte) {
	if r.blocks%fanOut == 0 {
		r.leaves = append(r.leaves, s)
	}
	leaf := &r.leaves[r.blocks/fanOut]
	*leaf = leaf.extendTo(s)
	r.blocks++

	offset := f.offset
	f.writeCompressed(block)
	slot := s.append(make([]byte, 0, leafSlotSize))
	_, _ = r.slots.Write(le.AppendUint64(le.AppendUint64(slot, offset), f.offset-offset)) // write reports the error.
}

// boundsOf returns the bounds of the leaves that hold the blocks from i up to j.
func (r *rTree) boundsOf(i, j int) bounds {
	if i == j {
		return bounds{}
	}
	return r.leaves[i/fanOut].extendTo(r.leaves[(j-1)/fanOut])
}

// write writes the index, which must directly follow its blocks.
func (r *rTree) write(f *file) error {
	const magic = 0x2468ACE0
	err := r.slots.Err()
	slots, slot := newSpillReader(r.slots), make([]byte, leafSlotSize)
	t := tree{
		items: r.blocks, leafSize: leafSlotSize, branchSize: 24,
		appendItem: func(b []byte, _ int) []byte {
			if err == nil {
				_, err = io.ReadFull(slots, slot)
			}
			return append(b, slot...)
		},
		appendKey: func(b []byte, i, j int) []byte { return r.boundsOf(i, j).append(b) },
	}
	b := le.AppendUint32(nil, magic)
	b = le.AppendUint32(b, uint32(t.slots()))
	b = le.AppendUint64(b, uint64(r.blocks))
	b = r.boundsOf(0, r.blocks).append(b)
	b = le.AppendUint64(b, f.offset) // the end of the blocks
	b = le.AppendUint32(b, rowsPerBlock)
	f.write(le.AppendUint32(b, 0)) // reserved
	t.write(f)
	return err
}
