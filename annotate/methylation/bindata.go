package methylation

import "encoding/binary"

const (
	// binBits and bucketBits are the base-2 logarithms of the numbers of positions in a bin and in
	// each of its buckets.
	binBits     = 16
	bucketBits  = 8
	bucketCount = 1 << (binBits - bucketBits)

	uint16Size = 2
	pairSize   = 8     // the bytes of 32 bits of each of a site's two counts
	headerSize = 4 * 8 // the bytes of an encoded bin's prefixSum and site count
)

// binData holds the sites of one bin. Its slices are arrays of little-endian integers, so that
// decoding a bin copies nothing.
type binData struct {
	before prefixSum // of the previous bins
	// buckets holds the index of each bucket's first site, up to at least the last site's bucket.
	buckets []byte
	offsets []byte // of each site in the bin
	// low and high hold the low and the high 32 bits of the counts of the bin, up to and including
	// each site. high is empty if it would be all zero.
	low, high []byte
}

// reset removes all sites.
func (d *binData) reset(before prefixSum) {
	*d = binData{before, d.buckets[:0], d.offsets[:0], d.low[:0], d.high[:0]}
}

// add appends a site, where total includes it and all previous sites of the sequence.
func (d *binData) add(offset uint16, total counts) {
	sum := total.subtract(d.before.counts)
	if (sum.reads|sum.methylated)>>32 != 0 {
		d.high = append(d.high, make([]byte, len(d.low)-len(d.high))...)
		d.high = appendPair(d.high, sum.reads>>32, sum.methylated>>32)
	}
	d.extendBuckets(int(offset>>bucketBits) + 1)
	d.offsets = binary.LittleEndian.AppendUint16(d.offsets, offset)
	d.low = appendPair(d.low, sum.reads, sum.methylated)
}

func (d *binData) extendBuckets(count int) {
	for len(d.buckets) < count*uint16Size {
		d.buckets = binary.LittleEndian.AppendUint16(d.buckets, uint16(d.getSiteCount()))
	}
}

// encode completes the bin, and returns the slices whose concatenation [decodeBin] accepts.
func (d *binData) encode() [5][]byte {
	header := make([]byte, 0, headerSize)
	for _, field := range [...]int64{d.before.siteCount, d.before.reads, d.before.methylated, int64(d.getSiteCount())} {
		header = binary.LittleEndian.AppendUint64(header, uint64(field))
	}
	d.extendBuckets(bucketCount)
	return [...][]byte{header, d.buckets, d.offsets, d.low, d.high}
}

// decodeBin returns a bin that shares the memory of encoded.
func decodeBin(encoded []byte) (d binData) {
	consume := func(size int64) (field []byte) {
		field, encoded = encoded[:size], encoded[size:]
		return field
	}
	consumeInteger := func() int64 { return int64(binary.LittleEndian.Uint64(consume(8))) }
	d.before = prefixSum{consumeInteger(), counts{consumeInteger(), consumeInteger()}}
	siteCount := consumeInteger()
	d.buckets = consume(bucketCount * uint16Size)
	d.offsets = consume(siteCount * uint16Size)
	d.low = consume(siteCount * pairSize)
	d.high = encoded
	return d
}

func appendPair(b []byte, first, second int64) []byte {
	return binary.LittleEndian.AppendUint64(b, uint64(uint32(first))|uint64(second)<<32)
}

func getPair(pairs []byte, index int) (first, second int64) {
	pair := binary.LittleEndian.Uint64(pairs[index*pairSize:])
	return int64(uint32(pair)), int64(pair >> 32)
}

func getUint16(array []byte, index int) int {
	return int(binary.LittleEndian.Uint16(array[index*uint16Size:]))
}

func (d *binData) getSiteCount() int       { return len(d.offsets) / uint16Size }
func (d *binData) getOffset(index int) int { return getUint16(d.offsets, index) }

// getSum returns the total of the first siteCount sites of the bin.
func (d *binData) getSum(siteCount int) (sum counts) {
	if siteCount == 0 {
		return sum
	}
	sum.reads, sum.methylated = getPair(d.low, siteCount-1)
	if len(d.high) > 0 {
		reads, methylated := getPair(d.high, siteCount-1)
		sum.add(counts{reads << 32, methylated << 32})
	}
	return sum
}

// countBefore returns the number of sites before offset, which must not be negative.
func (d *binData) countBefore(offset int) int {
	bucket, siteCount := offset>>bucketBits, d.getSiteCount()
	if bucket >= len(d.buckets)/uint16Size {
		return siteCount
	}
	count := getUint16(d.buckets, bucket)
	for count < siteCount && d.getOffset(count) < offset {
		count++
	}
	return count
}
