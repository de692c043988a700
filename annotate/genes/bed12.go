package genes

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/cpgscan/cpgscan/internal/position"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// The column indices of BED12.
const (
	bedSequence, bedStart, bedEnd, bedName, bedStrand = 0, 1, 2, 3, 5
	bedBlockCount, bedBlockSizes, bedBlockStarts      = 9, 10, 11

	bedColumnCount = 12
)

// isBEDRow reports whether a row must be validated as BED12 rather than as GTF or GFF3: it has a
// number in the column of their type, or a strand in BED's column and none in theirs.
func isBEDRow(cells [][]byte) bool {
	if _, isNumber := position.ParseCoordinate(cells[bedEnd]); isNumber {
		return true
	}
	if string(cells[bedStrand]) != "+" && string(cells[bedStrand]) != "-" {
		return false
	}
	_, err := parseStrand(cells[gffStrand])
	return err != nil
}

// parseBED12Row appends a transcript and its exons. The name column is the gene's ID. Columns
// after the twelfth are ignored.
func (p *rowParser) parseBED12Row(line []byte) error {
	var cells [bedColumnCount + 1][]byte
	if count := splitCells(line, cells[:]); count < bedColumnCount {
		return fmt.Errorf("the row is BED with %d columns: expected BED12, GTF or GFF3", count)
	}
	start, isStartValid := position.ParseCoordinate(cells[bedStart])
	end, isEndValid := position.ParseCoordinate(cells[bedEnd])
	if !isStartValid || !isEndValid {
		return fmt.Errorf("not BED12: %w", newPositionError(cells[bedStart], cells[bedEnd]))
	}
	extent := ranges.Range{Start: start, End: end}
	strand, err := parseStrand(cells[bedStrand])
	if err != nil {
		return fmt.Errorf("not BED12: %w", err)
	}
	f := feature{
		Range: extent, line: p.line, sequence: cells[bedSequence], kind: kindTranscript, strand: strand,
		id: strconv.AppendInt(nil, int64(p.line), 10), parentID: cells[bedName], isLocalID: true,
	}
	if len(f.parentID) == 0 || string(f.parentID) == "." {
		f.parentID = formatRange(extent)
	}
	p.features = append(p.features, f)
	if err := p.appendBlocks(f, cells[bedBlockCount], cells[bedBlockSizes], cells[bedBlockStarts]); err != nil {
		return fmt.Errorf("not BED12: %w", err)
	}
	return nil
}

var errBlockLayout = errors.New("the blocks must ascend from chromStart to chromEnd")

// appendBlocks validates the block columns of a transcript, and appends an exon for each block.
func (p *rowParser) appendBlocks(transcript feature, countCell, sizes, offsets []byte) error {
	count, isCountValid := position.ParseCoordinate(countCell)
	if !isCountValid || count == 0 {
		return fmt.Errorf("blockCount is %.40q: expected an integer >= 1", countCell)
	}
	exon := transcript
	exon.kind, exon.End = kindExon, transcript.Start
	for index := range count {
		var sizeText, offsetText []byte
		sizeText, sizes = cutAtByte(sizes, ',')
		offsetText, offsets = cutAtByte(offsets, ',')
		size, isSizeValid := position.ParseCoordinate(bytes.TrimSpace(sizeText))
		offset, isOffsetValid := position.ParseCoordinate(bytes.TrimSpace(offsetText))
		if !isSizeValid || !isOffsetValid || size == 0 {
			return fmt.Errorf("block %d of %d has size %.40q and start %.40q: expected integers, and a size >= 1",
				index+1, count, sizeText, offsetText)
		}
		start := transcript.Start + offset
		if start < exon.End || index == 0 && offset != 0 {
			return errBlockLayout
		}
		exon.Start, exon.End = start, start+size
		if exon.End > transcript.End {
			return errBlockLayout
		}
		p.features = append(p.features, exon)
	}
	switch {
	case len(sizes) > 0 || len(offsets) > 0:
		return fmt.Errorf("blockSizes or blockStarts has more values than blockCount, which is %d", count)
	case exon.End != transcript.End:
		return errBlockLayout
	}
	return nil
}
