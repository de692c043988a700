package twobit

import (
	"cmp"
	"slices"
	"sort"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
)

type block struct{ start, end uint32 }

// blocks lists the unknown or the masked parts of a record.
type blocks []block // sorted and disjoint

// read replaces the list with that at the start of in, where blocks may overlap.
func (b *blocks) read(in *fieldReader, length int64) {
	list := (*b)[:0]
	count := int64(in.readUint32())
	if count > length+1 {
		in.fail(newCorruptError("a record has more blocks than bases"))
	}
	for ; count > 0 && in.err == nil; count-- {
		list = append(list, block{start: in.readUint32()})
	}
	for i := range list {
		end := int64(list[i].start) + int64(in.readUint32())
		list[i].end = uint32(end)
		if end > length {
			in.fail(newCorruptError("a block lies outside its record"))
		}
	}
	slices.SortFunc(list, func(x, y block) int { return cmp.Compare(x.start, y.start) })
	for i := 1; i < len(list); i++ {
		list[i].start = max(list[i].start, list[i-1].end)
		list[i].end = max(list[i].end, list[i].start)
	}
	*b = list
}

func skipBlocks(in *fieldReader) {
	count := int64(in.readUint32())
	in.seekTo(in.offset + 8*count)
}

// setBits sets bits in the bases of p that lie in a block. The first base of p is at position.
func (b blocks) setBits(p []byte, position int64, bits byte) {
	end := position + int64(len(p))
	first := sort.Search(len(b), func(i int) bool { return int64(b[i].end) > position })
	for i := first; i < len(b) && int64(b[i].start) < end; i++ {
		bases.SetBits(p[max(int64(b[i].start), position)-position:min(int64(b[i].end), end)-position], bits)
	}
}
