package bbi

import "math"

// write writes a whole file.
func (t format) write(f *file, sequences *sequenceIndex) (err error) {
	f.write(t.appendHeader(nil, header{})) // a placeholder without the magic number
	h := header{magic: t.magic, names: f.offset}
	sequences.writeTree(f)

	h.data = f.offset
	f.write(le.AppendUint64(nil, 0)) // a placeholder for the count
	blocks := blockWriter{file: f, bigWig: t.magic == bigWigMagic, index: rTree{slots: newSpill()}}
	defer blocks.index.slots.Reset()
	zoom := newZoom(t.zoomShift)
	defer zoom.spill.Reset()
	err = sequences.forEachRow(func(r row) {
		value := float32(1) // The zoom levels of bigBed show what is covered.
		if blocks.bigWig {
			value = math.Float32frombits(le.Uint32(r.rest))
		}
		blocks.add(r)
		zoom.add(r.sequence, r.start, r.end, value)
	})
	if err != nil {
		return err
	}
	blocks.flush()
	count := sequences.rowCount
	if blocks.bigWig {
		count = uint64(blocks.index.blocks)
	}

	h.index = f.offset
	if err := blocks.index.write(f); err != nil {
		return err
	}
	h.levels, err = zoom.write(f, sequences.rowCount)
	if err != nil {
		return err
	}
	f.write(le.AppendUint32(nil, t.magic))

	h.total, h.maxBlockSize = zoom.total, f.maxBlockSize
	f.overwrite(h.data, le.AppendUint64(nil, count))
	f.overwrite(0, t.appendHeader(nil, h))
	return f.err
}

// A header holds the values that are known only at the end, mostly offsets.
type header struct {
	magic              uint32
	names, data, index uint64
	levels             []zoomLevel
	total              summary
	maxBlockSize       int
}

// appendHeader appends all that precedes the names. Its size depends only on the format.
func (t format) appendHeader(b []byte, h header) []byte {
	const (
		version   = 4
		fixedSize = 64
		levelSize = 24
		sqlStart  = fixedSize + maxZoomLevels*levelSize
	)
	sql, sqlOffset := "", uint64(0)
	if t.autoSQL != "" {
		sql, sqlOffset = t.autoSQL+"\x00", sqlStart
	}
	totalOffset := uint64(sqlStart + len(sql))

	b = le.AppendUint32(b, h.magic)
	b = le.AppendUint16(b, version)
	b = le.AppendUint16(b, uint16(len(h.levels)))
	b = le.AppendUint64(b, h.names)
	b = le.AppendUint64(b, h.data)
	b = le.AppendUint64(b, h.index)
	b = le.AppendUint16(b, t.fields)
	b = le.AppendUint16(b, t.bedFields)
	b = le.AppendUint64(b, sqlOffset)
	b = le.AppendUint64(b, totalOffset)
	b = le.AppendUint32(b, uint32(h.maxBlockSize))
	b = le.AppendUint64(b, 0) // no extension

	for _, level := range h.levels {
		b = le.AppendUint32(b, level.bin)
		b = le.AppendUint32(b, 0) // reserved
		b = le.AppendUint64(b, level.data)
		b = le.AppendUint64(b, level.index)
	}
	b = append(b, make([]byte, (maxZoomLevels-len(h.levels))*levelSize)...)
	b = append(b, sql...)

	total := h.total
	b = le.AppendUint64(b, total.bases)
	for _, x := range []float64{float64(total.min), float64(total.max), total.sum, total.sumOfSquares} {
		b = le.AppendUint64(b, math.Float64bits(x))
	}
	return b
}
