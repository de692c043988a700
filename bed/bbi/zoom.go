package bbi

import (
	"io"

	"github.com/cpgscan/cpgscan/internal/spill"
)

const (
	maxZoomLevels = 10
	levelShift    = 2 // each level's bins are 1<<levelShift times as wide as the last's
)

// A zoom builds the zoom levels. While rows arrive it stores only the finest, and
// counts the records of the others; at the end it derives those that are much smaller.
type zoom struct {
	finest binMerger
	spill  *spill.Buffer
	last   zoomRecord // the last record in spill
	counts []uint64   // records in each level, finest first
	total  summary
}

// A zoomLevel holds the bin width of a level, and the offsets of its data and index.
type zoomLevel struct {
	bin         uint32
	data, index uint64
}

func newZoom(shift int) *zoom {
	levels := min(maxZoomLevels, (31-shift)/levelShift+1)
	z := &zoom{spill: newSpill(), counts: make([]uint64, levels)}
	z.finest = binMerger{shift: shift, emit: z.storeRecord}
	return z
}

func (z *zoom) shift(level int) int { return z.finest.shift + level*levelShift }

// add adds a row, cut at the edges of the finest bins.
func (z *zoom) add(sequence, start, end uint32, value float32) {
	mask, v := uint32(1)<<z.finest.shift-1, float64(value)
	for start < end {
		stop := min(start|mask, end-1) + 1
		n := float64(stop - start)
		// The conversions forbid a fused multiply-add, whose result depends on the CPU.
		values := summary{uint64(stop - start), value, value, float64(n * v), float64(n * v * v)}
		z.finest.add(&zoomRecord{sequence, start, stop, values})
		start = stop
	}
}

func (z *zoom) storeRecord(s *zoomRecord) {
	for level := range z.counts {
		if z.counts[level] > 0 && s.isInSameBin(&z.last, z.shift(level)) {
			break
		}
		z.counts[level]++
	}
	z.last = *s
	z.total.add(s.summary)
	var record [zoomRecordSize]byte
	_, _ = z.spill.Write(s.append(record[:0])) // write reports the error.
}

// write writes each level that has at most half the records of the one before it,
// starting from the rows themselves, or else the finest alone.
func (z *zoom) write(f *file, rows uint64) ([]zoomLevel, error) {
	z.finest.flush()
	if z.spill.Err() != nil || rows == 0 {
		return nil, z.spill.Err()
	}
	var selectedLevels []int
	for level, count := range z.counts {
		if count <= rows/2 {
			selectedLevels, rows = append(selectedLevels, level), count
		}
	}
	if selectedLevels == nil {
		selectedLevels = []int{0}
	}
	levels := make([]zoomLevel, len(selectedLevels))
	for i, level := range selectedLevels {
		var err error
		levels[i], err = z.writeLevel(f, level)
		if err != nil {
			return nil, err
		}
	}
	return levels, nil
}

func (z *zoom) writeLevel(f *file, level int) (zoomLevel, error) {
	result := zoomLevel{bin: 1 << z.shift(level), data: f.offset}
	f.write(le.AppendUint32(nil, uint32(z.counts[level])))

	// Unlike a block of rows, a block of records may span sequences.
	index := rTree{slots: newSpill()}
	defer index.slots.Reset()
	var block []byte
	var covered bounds
	flushBlock := func() {
		if len(block) > 0 {
			index.writeBlock(f, covered, block)
		}
		block = block[:0]
	}
	bins := binMerger{shift: z.shift(level), emit: func(s *zoomRecord) {
		if len(block) == 0 {
			covered.startSequence, covered.start = s.sequence, s.start
		}
		covered.endSequence, covered.end = s.sequence, s.end
		block = s.append(block)
		if len(block) == rowsPerBlock*zoomRecordSize {
			flushBlock()
		}
	}}

	finest := newSpillReader(z.spill)
	record := make([]byte, zoomRecordSize)
	for range z.counts[0] {
		if _, err := io.ReadFull(finest, record); err != nil {
			return result, err
		}
		s := decodeZoomRecord(record)
		bins.add(&s)
	}
	bins.flush()
	flushBlock()
	result.index = f.offset
	return result, index.write(f)
}
