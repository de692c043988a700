package bbi

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/names"
	"github.com/cpgscan/cpgscan/internal/paged"
)

// A sequenceIndex gives the content of a spool in the order of the file.
type sequenceIndex struct {
	rows     entryReader
	rowCount uint64

	// These are indexed by subsequence, in the order of arrival.
	names    names.List
	lengths  paged.List[uint32]
	rowsEnds paged.List[int64] // offsets in rows

	order            []sortKey          // the subsequences, by name and then by position
	lastSubsequences paged.List[uint32] // by sequence ID
	maxNameLength    int
}

// A sortKey holds the index of a subsequence in its low half. During sorting, its high half holds
// four bytes of the name.
type sortKey uint64

func (k sortKey) subsequence() uint32 { return uint32(k) }
func (k sortKey) nameBytes() uint32   { return uint32(k >> 32) }

func (s *spool) buildIndex() (*sequenceIndex, error) {
	if s.last.Chrom != "" {
		return nil, s.newNotEndedError()
	}
	x := &sequenceIndex{rows: entryReader{buffer: s.rows}, rowCount: s.rowCount}
	x.order = make([]sortKey, s.subsequenceCount)
	subsequences, offset := entryReader{buffer: s.subsequences}, int64(0)
	for i := range x.order {
		e, next, err := subsequences.read(offset)
		if err != nil {
			return nil, err
		}
		offset = next
		x.names.Add(string(e.bytes))
		x.lengths.Add(uint32(e.first))
		x.rowsEnds.Add(int64(e.second))
		x.order[i] = sortKey(i)
		x.maxNameLength = max(x.maxNameLength, len(e.bytes))
	}
	x.sortByName(x.order, 0)
	for i, key := range x.order {
		if i+1 == len(x.order) || !bytes.Equal(x.name(key.subsequence()), x.name(x.order[i+1].subsequence())) {
			x.lastSubsequences.Add(key.subsequence())
		}
	}
	return x, nil
}

// sortByName sorts keys, whose names share their first depth bytes, by four bytes at a time.
// Sorting integers is several times as fast as looking up two names for each comparison.
func (x *sequenceIndex) sortByName(keys []sortKey, depth int) {
	for i, key := range keys {
		var nameBytes [4]byte
		copy(nameBytes[:], x.name(key.subsequence())[depth:])
		keys[i] = sortKey(binary.BigEndian.Uint32(nameBytes[:]))<<32 | sortKey(key.subsequence())
	}
	slices.Sort(keys)
	for len(keys) > 0 {
		ties := 1
		for ties < len(keys) && keys[ties].nameBytes() == keys[0].nameBytes() {
			ties++
		}
		switch {
		case ties == 1:
		case uint8(keys[0].nameBytes()) == 0: // The names may end within these bytes.
			slices.SortFunc(keys[:ties], x.compare)
		default:
			x.sortByName(keys[:ties], depth+4)
		}
		keys = keys[ties:]
	}
}

// compare orders subsequences by name, then by position, then by arrival.
func (x *sequenceIndex) compare(a, b sortKey) int {
	p, q := a.subsequence(), b.subsequence()
	return cmp.Or(bytes.Compare(x.name(p), x.name(q)), cmp.Compare(x.length(p), x.length(q)), cmp.Compare(p, q))
}

func (x *sequenceIndex) name(subsequence uint32) []byte   { return x.names.At(int(subsequence)) }
func (x *sequenceIndex) length(subsequence uint32) uint32 { return *x.lengths.At(int(subsequence)) }

// A row is a row of any type, on the sequence with an ID.
type row struct {
	sequence, start, end uint32
	rest                 []byte // the bytes that follow the position in the file
}

// rowsStart returns the offset at which the rows of a subsequence start, and those of the previous one end.
func (x *sequenceIndex) rowsStart(subsequence uint32) int64 {
	if subsequence == 0 {
		return 0
	}
	return *x.rowsEnds.At(int(subsequence) - 1)
}

// forEachRow passes the rows to visit, in order. Their bytes are valid only during the call.
func (x *sequenceIndex) forEachRow(visit func(row)) error {
	var last row
	for _, key := range x.order {
		subsequence := key.subsequence()
		offset, endOffset := x.rowsStart(subsequence), x.rowsStart(subsequence+1)
		for end := uint32(0); offset < endOffset; {
			e, next, err := x.rows.read(offset)
			if err != nil {
				return err
			}
			offset = next
			start := end + uint32(e.first)
			end = start + uint32(e.second)
			if start < last.end {
				interval := bed.Interval{Chrom: string(x.name(subsequence)), Start: int64(start), End: int64(end)}
				return newOrderError(interval, int64(last.end))
			}
			last = row{last.sequence, start, end, e.bytes}
			visit(last)
		}
		if subsequence == *x.lastSubsequences.At(int(last.sequence)) {
			last = row{sequence: last.sequence + 1}
		}
	}
	return nil
}

// writeTree writes the B+ tree from name to sequence ID and length.
func (x *sequenceIndex) writeTree(f *file) {
	const magic, valueSize = 0x78CA8C91, 8
	keySize := max(1, x.maxNameLength)
	appendKey := func(b []byte, id, _ int) []byte {
		name := x.name(*x.lastSubsequences.At(id))
		return append(append(b, name...), make([]byte, keySize-len(name))...)
	}
	t := tree{
		items: x.lastSubsequences.Len(), leafSize: keySize + valueSize, branchSize: keySize + 8,
		appendItem: func(b []byte, id int) []byte {
			b = le.AppendUint32(appendKey(b, id, id+1), uint32(id))
			return le.AppendUint32(b, x.length(*x.lastSubsequences.At(id)))
		},
		appendKey: appendKey,
	}
	b := le.AppendUint32(nil, magic)
	b = le.AppendUint32(b, uint32(t.slots()))
	b = le.AppendUint32(b, uint32(keySize))
	b = le.AppendUint32(b, valueSize)
	b = le.AppendUint64(b, uint64(t.items))
	f.write(le.AppendUint64(b, 0)) // reserved
	t.write(f)
}
