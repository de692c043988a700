package bbi

import "math"

// A summary holds the statistics of the values of some positions.
type summary struct {
	bases             uint64
	min, max          float32
	sum, sumOfSquares float64
}

func (m *summary) add(o summary) {
	if m.bases == 0 || o.min < m.min {
		m.min = o.min
	}
	if m.bases == 0 || o.max > m.max {
		m.max = o.max
	}
	m.bases += o.bases
	m.sum += o.sum
	m.sumOfSquares += o.sumOfSquares
}

// A zoomRecord is the summary of one bin, which it spans
// from the first position with a value to the last.
type zoomRecord struct {
	sequence, start, end uint32
	summary
}

// zoomRecordSize is the number of bytes in an encoded zoomRecord.
const zoomRecordSize = 32

// isInSameBin reports whether s and o start in one bin of 1<<shift positions.
func (s *zoomRecord) isInSameBin(o *zoomRecord, shift int) bool {
	return s.sequence == o.sequence && s.start>>shift == o.start>>shift
}

func (s *zoomRecord) append(b []byte) []byte {
	for _, word := range [...]uint32{
		s.sequence, s.start, s.end, uint32(s.bases),
		math.Float32bits(s.min), math.Float32bits(s.max),
		math.Float32bits(float32(s.sum)), math.Float32bits(float32(s.sumOfSquares)),
	} {
		b = le.AppendUint32(b, word)
	}
	return b
}

func decodeZoomRecord(b []byte) zoomRecord {
	word := func(i int) uint32 { return le.Uint32(b[4*i:]) }
	float := func(i int) float32 { return math.Float32frombits(word(i)) }
	values := summary{uint64(word(3)), float(4), float(5), float64(float(6)), float64(float(7))}
	return zoomRecord{word(0), word(1), word(2), values}
}

// A binMerger merges sorted records, none of which crosses the edge of a bin, into
// one for each bin of 1<<shift positions.
type binMerger struct {
	shift int
	bin   zoomRecord
	emit  func(*zoomRecord)
}

func (b *binMerger) add(s *zoomRecord) {
	if b.bin.bases > 0 && b.bin.isInSameBin(s, b.shift) {
		b.bin.end = s.end
		b.bin.add(s.summary)
		return
	}
	b.flush()
	b.bin = *s
}

func (b *binMerger) flush() {
	if b.bin.bases > 0 {
		b.emit(&b.bin)
	}
	b.bin = zoomRecord{}
}
