package fasta

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

const (
	indexedReadSize = 256 << 10 // bases read at a time
	checkedBases    = 1 << 10   // bases at each end of a selected record that are read to check the index

	// Looking up a record takes about as long as reading lookupCost bytes sequentially.
	// Up to minLookupLimit records are looked up regardless.
	lookupCost     = 128 << 10
	minLookupLimit = 1000
)

var errIndexMismatch = errors.New("the lines are not as the .fai index says")

// An indexedText is FASTA with random access.
type indexedText struct {
	content io.ReaderAt
	size    int64
	table   *bases.Table
	buffer  []byte
}

// lookupText returns the selected records of a FASTA file that starts with head.
func lookupText(file *os.File, head []byte, options Options, isSelected func(string) bool) ([]*Record, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, errNoIndex
	}
	fai, err := openIndex(file.Name()+faiSuffix, info)
	if err != nil {
		return nil, err
	}
	defer fai.Close() //nolint:errcheck // The file is only read.
	text := &indexedText{content: file, size: info.Size(), table: bases.For(bases.CaseFor(options.Mask))}
	if decompress.IsEncoded(head) {
		blocks, err := openBlocks(file, info, options.Threads)
		if err != nil {
			return nil, err
		}
		text.content, text.size = blocks, blocks.Size()
	}
	return text.lookupRecords(fai, isSelected)
}

// openIndex opens an index of a genome file.
func openIndex(path string, genome fs.FileInfo) (*os.File, error) {
	switch info, err := os.Stat(path); {
	case err != nil || !info.Mode().IsRegular():
		return nil, errNoIndex
	case info.ModTime().Unix() < genome.ModTime().Unix(): // Some copies keep only whole seconds.
		return nil, fmt.Errorf("it is newer than %s", info.Name())
	}
	return os.Open(path)
}

func openBlocks(file *os.File, info fs.FileInfo, threads int) (*decompress.Blocks, error) {
	gzi, err := openIndex(file.Name()+gziSuffix, info)
	if err != nil {
		return nil, err
	}
	defer gzi.Close() //nolint:errcheck // The file is only read.

	// A valid index is smaller than its file, since a block is larger than its entry.
	index, err := io.ReadAll(io.LimitReader(gzi, info.Size()))
	if err != nil {
		return nil, err
	}
	return decompress.NewBlocks(file, info.Size(), index, decompress.Options{Threads: threads})
}

// lookupRecords returns the selected records of a .fai index, if it matches the text.
func (t *indexedText) lookupRecords(fai io.Reader, isSelected func(string) bool) (records []*Record, err error) {
	rows, err := readFai(fai, t.size, isSelected, max(minLookupLimit, t.size/lookupCost))
	if err != nil {
		return nil, err
	}
	for i := range rows {
		row := &rows[i]
		isLast := i == len(rows)-1
		if !t.matchesHeader(row) || (row.isSelected || isLast) && !t.matchesBases(row) || isLast && !t.endsAfter(row) {
			return nil, errIndexMismatch
		}
		if !row.isSelected {
			continue
		}
		readBases := func(p []byte, start int64) error {
			if err := t.readBases(row, p, start); err != nil {
				return fmt.Errorf("%w; make the index again with 'samtools faidx', or delete it", err)
			}
			return nil
		}
		records = append(records, &Record{Name: row.name, Len: row.length, readBases: readBases})
	}
	return records, nil
}

// readRange returns the text between two offsets. It is valid until the next call.
func (t *indexedText) readRange(start, end int64) ([]byte, error) {
	if start < 0 || end < start || end > t.size || end-start > (1+maxLineOverhead)*indexedReadSize {
		return nil, errIndexMismatch
	}
	t.buffer = slices.Grow(t.buffer[:0], int(end-start))[:end-start]
	_, err := t.content.ReadAt(t.buffer, start)
	return t.buffer, err
}

// readBases fills p from position start of a record. It checks that every line ends where
// the index says, and that all other bytes are letters.
func (t *indexedText) readBases(row *faiRow, p []byte, start int64) error {
	for chunk := range slices.Chunk(p, indexedReadSize) {
		text, err := t.readRange(row.baseOffset(start), row.baseOffset(start+int64(len(chunk))-1)+1)
		if err != nil {
			return err
		}
		for end := row.lineBases - start%row.lineBases; end < int64(len(text)); end += row.lineBytes {
			if !isLineEnd(text[end]) {
				return errIndexMismatch
			}
		}
		if written, read, _ := t.table.Lines(chunk, text, false); written < len(chunk) || read < len(text) {
			return errIndexMismatch
		}
		start += int64(len(chunk))
	}
	return nil
}

// matchesBases reports whether the first and last bases of a record are where its row says.
func (t *indexedText) matchesBases(row *faiRow) bool {
	p := make([]byte, min(row.length, checkedBases))
	return t.readBases(row, p, 0) == nil && t.readBases(row, p, row.length-int64(len(p))) == nil
}

// matchesHeader reports whether the text between the bases of a record and those of the previous
// one holds its header, and no other header or base.
func (t *indexedText) matchesHeader(row *faiRow) bool {
	text, err := t.readRange(row.previousEnd, row.offset)
	if err != nil || row.previousEnd > 0 && !isLineEnd(text[0]) || !isLineEnd(text[len(text)-1]) {
		return false
	}
	p := newTextParser(bufio.NewReader(bytes.NewReader(text)), "")
	p.table = t.table
	var h header
	return p.readHeader(&h) == nil && h.name == row.name && !p.lacksHeader && p.headerBases == nil && len(p.unread) == 0
}

// endsAfter reports whether only white space follows a record.
func (t *indexedText) endsAfter(row *faiRow) bool {
	rest, err := t.readRange(row.endOffset(), t.size)
	return err == nil && len(bytes.TrimSpace(rest)) == 0
}
