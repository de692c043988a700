package bbi

// rowsPerBlock is the number of rows, or of zoom records, that are compressed together.
const rowsPerBlock = 1024

// A blockWriter gathers the rows of one sequence into blocks, and indexes them.
type blockWriter struct {
	file   *file
	bigWig bool
	index  rTree

	block  []byte
	rows   int
	bounds bounds
}

// sectionHeaderSize is the size of the header that starts a block of bigWig.
const sectionHeaderSize = 24

func (w *blockWriter) add(r row) {
	if w.rows == rowsPerBlock || r.sequence != w.bounds.endSequence {
		w.flush()
	}
	if w.rows == 0 {
		w.bounds = bounds{r.sequence, r.start, r.sequence, r.end}
	}
	switch {
	case !w.bigWig:
		w.block = le.AppendUint32(w.block, r.sequence)
	case w.rows == 0:
		w.block = append(w.block, make([]byte, sectionHeaderSize)...)
	}
	w.block = append(le.AppendUint32(le.AppendUint32(w.block, r.start), r.end), r.rest...)
	w.bounds.end = r.end
	w.rows++
}

func (w *blockWriter) flush() {
	if w.rows == 0 {
		return
	}
	if w.bigWig { // Rows of bedGraph type leave the step and the span at zero.
		const bedGraphType = 1
		le.PutUint32(w.block[0:], w.bounds.startSequence)
		le.PutUint32(w.block[4:], w.bounds.start)
		le.PutUint32(w.block[8:], w.bounds.end)
		w.block[20] = bedGraphType
		le.PutUint16(w.block[22:], uint16(w.rows))
	}
	w.index.writeBlock(w.file, w.bounds, w.block)
	w.block, w.rows = w.block[:0], 0
}
