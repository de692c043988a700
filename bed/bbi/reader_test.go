package bbi

import (
	"bytes"
	"compress/zlib"
	"io"
	"strings"
	"testing"
)

// A testReader looks things up in a file as a browser does, through its indexes. The
// checks with other people's readers are in .ci/formats.
type testReader struct {
	*testing.T
	data []byte
}

func (r testReader) u16(offset int) int { return int(le.Uint16(r.data[offset:])) }
func (r testReader) u32(offset int) int { return int(le.Uint32(r.data[offset:])) }
func (r testReader) u64(offset int) int { return int(le.Uint64(r.data[offset:])) }

// sequence searches the B+ tree.
func (r testReader) sequence(name string) (id, length int) {
	tree := r.u64(8)
	keySize := r.u32(tree + 8)
	for node := tree + 32; ; {
		found, key := 0, ""
		for i := range r.u16(node + 2) {
			slot := node + 4 + i*(keySize+8)
			if k := strings.TrimRight(string(r.data[slot:slot+keySize]), "\x00"); k <= name {
				found, key = slot+keySize, k
			}
		}
		switch leaf := r.data[node] == 1; {
		case leaf && key == name:
			return r.u32(found), r.u32(found + 4)
		case leaf || found == 0:
			r.Fatalf("no sequence %q", name)
		}
		node = r.u64(found)
	}
}

// blocks returns the inflated blocks below an R-tree node that overlap a range,
// whose ends are given as sequence<<32 | position.
func (r testReader) blocks(node, from, to int) (blocks [][]byte) {
	leaf, slotSize := r.data[node] == 1, 24
	if leaf {
		slotSize = 32
	}
	for i := range r.u16(node + 2) {
		slot := node + 4 + i*slotSize
		switch {
		case r.u32(slot)<<32|r.u32(slot+4) >= to || r.u32(slot+8)<<32|r.u32(slot+12) <= from:
		case leaf:
			blocks = append(blocks, r.inflate(r.data[r.u64(slot+16):][:r.u64(slot+24)]))
		default:
			blocks = append(blocks, r.blocks(r.u64(slot+16), from, to)...)
		}
	}
	return blocks
}

func (r testReader) inflate(compressed []byte) []byte {
	src := bytes.NewReader(compressed)
	z, err := zlib.NewReader(src)
	if err != nil {
		r.Fatal(err)
	}
	block, err := io.ReadAll(z)
	if err != nil || src.Len() > 0 || len(block) > r.u32(52) {
		r.Fatalf("block of %d bytes (header says %d at most), %d left over: %v", len(block), r.u32(52), src.Len(), err)
	}
	return block
}

const rootOffset = 48 // from the start of an R-tree

// rows returns the blocks of rows that overlap a range of a sequence.
func (r testReader) rows(id, start, end int) [][]byte {
	return r.blocks(r.u64(24)+rootOffset, id<<32|start, id<<32|end)
}

// level returns the bin width and all records of a zoom level.
func (r testReader) level(i int) (bin int, records []zoomRecord) {
	header := 64 + 24*i
	for _, block := range r.blocks(r.u64(header+16)+rootOffset, 0, 1<<62) {
		for ; len(block) > 0; block = block[zoomRecordSize:] {
			records = append(records, decodeZoomRecord(block))
		}
	}
	if count := r.u32(r.u64(header + 8)); count != len(records) {
		r.Errorf("level %d says %d records and has %d", i, count, len(records))
	}
	return r.u32(header), records
}

// A memFile is an io.WriteSeeker that fails beyond a limit, if it has one.
type memFile struct {
	data          []byte
	offset, limit int
}

func (m *memFile) Write(p []byte) (int, error) {
	if m.limit > 0 && m.offset+len(p) > m.limit {
		return 0, io.ErrShortWrite
	}
	m.data = append(m.data, p[copy(m.data[m.offset:], p):]...)
	m.offset += len(p)
	return len(p), nil
}

func (m *memFile) Seek(offset int64, whence int) (int64, error) {
	m.offset = int(offset) + map[int]int{io.SeekCurrent: m.offset, io.SeekEnd: len(m.data)}[whence]
	return int64(m.offset), nil
}
