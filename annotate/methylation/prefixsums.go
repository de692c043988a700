package methylation

import (
	"cmp"
	"slices"

	"github.com/cpgscan/cpgscan/internal/spill"
)

const (
	// minCachedBins suffices for queries in order of position.
	minCachedBins = 2
	// maxCacheSize is the number of bytes at which the cache stops growing. It holds all
	// sites of the longest human chromosome.
	maxCacheSize = 40 << 20
)

// A prefixSum totals the sites before some position.
type prefixSum struct {
	siteCount int64
	counts
}

// prefixSums holds the cumulative counts at each site of one sequence, so that the total of any
// interval costs two lookups. The sites are grouped into bins by position. Complete bins are in a
// temporary file, behind a cache that grows only when an evicted bin is needed again.
type prefixSums struct {
	origin   int64 // the position at which the first bin starts
	bins     []bin
	total    prefixSum
	lastBin  binData // the sites of the last element of bins
	complete spill.Buffer

	cache     []cacheEntry // a ring, in which next is evicted first
	next      int
	cacheSize int // the total capacity of the entries, in bytes
	err       error
}

type bin struct {
	fileOffset int64
	cacheIndex int32 // valid if that entry holds this bin
	wasLoaded  bool
}

type cacheEntry struct {
	binIndex int // -1 if the entry is unused
	buffer   []byte
	binData  // slices of buffer
}

// reset removes all sites. Later positions must be at least origin.
func (p *prefixSums) reset(origin int64) {
	p.complete.Reset()
	p.complete.Memory = bufferSize
	p.origin, p.bins, p.total = origin, p.bins[:0], prefixSum{}
	for i := range p.cache {
		p.cache[i].binIndex = -1
	}
}

// add appends a site, whose position must exceed those of the previous sites.
func (p *prefixSums) add(position int64, site counts) {
	offset := position - p.origin
	for int64(len(p.bins)) <= offset>>binBits {
		p.beginBin()
	}
	p.total.siteCount++
	p.total.add(site)
	p.lastBin.add(uint16(offset), p.total.counts)
}

// beginBin moves the last bin, if there is one, to the temporary file, and appends an empty one.
func (p *prefixSums) beginBin() {
	if len(p.bins) > 0 {
		for _, field := range p.lastBin.encode() {
			_, err := p.complete.Write(field)
			p.err = cmp.Or(p.err, err)
		}
	}
	p.lastBin.reset(p.total)
	p.bins = append(p.bins, bin{fileOffset: p.complete.Size()})
}

// sumBefore returns the total of the sites before position.
func (p *prefixSums) sumBefore(position int64) prefixSum {
	if position <= p.origin {
		return prefixSum{}
	}
	offset := position - p.origin
	if offset>>binBits >= int64(len(p.bins)) {
		return p.total
	}
	data := p.getBin(int(offset >> binBits))
	sum, siteCount := data.before, data.countBefore(int(uint16(offset)))
	sum.siteCount += int64(siteCount)
	sum.add(data.getSum(siteCount))
	return sum
}

// visitSites calls yield with each site from start up to end, until it returns false.
func (p *prefixSums) visitSites(start, end int64, yield func(position int64, site counts) bool) {
	start, end = max(start-p.origin, 0), end-p.origin
	for index := start >> binBits; index < int64(len(p.bins)) && index<<binBits < end; index++ {
		binStart := index << binBits
		for i := p.getBin(int(index)).countBefore(int(max(start-binStart, 0))); ; i++ {
			data := p.getBin(int(index)) // A query by yield may have evicted the bin.
			if i >= data.getSiteCount() {
				break
			}
			offset := binStart + int64(data.getOffset(i))
			if offset >= end || !yield(p.origin+offset, data.getSum(i+1).subtract(data.getSum(i))) {
				return
			}
		}
	}
}

// getBin returns the sites of a bin, which are valid until the next call. After an error it returns none.
func (p *prefixSums) getBin(index int) *binData {
	if p.err != nil {
		return &binData{}
	}
	if index == len(p.bins)-1 {
		return &p.lastBin
	}
	b := &p.bins[index]
	if int(b.cacheIndex) < len(p.cache) && p.cache[b.cacheIndex].binIndex == index {
		return &p.cache[b.cacheIndex].binData
	}
	if len(p.cache) < minCachedBins || b.wasLoaded && p.cacheSize < maxCacheSize {
		b.cacheIndex = int32(len(p.cache))
		p.cache = append(p.cache, cacheEntry{})
	} else {
		b.cacheIndex = int32(p.next)
		p.next = (p.next + 1) % len(p.cache)
	}
	b.wasLoaded = true
	entry := &p.cache[b.cacheIndex]
	size := int(p.bins[index+1].fileOffset - b.fileOffset)
	p.cacheSize -= cap(entry.buffer)
	// Without this, every entry would eventually have the capacity of the largest bin.
	if cap(entry.buffer) > 2*size && p.cacheSize >= maxCacheSize {
		entry.buffer = nil
	}
	entry.buffer = slices.Grow(entry.buffer[:0], size)[:size]
	p.cacheSize += cap(entry.buffer)
	p.err = readTemporary(&p.complete, entry.buffer, b.fileOffset)
	if p.err != nil {
		return &binData{}
	}
	entry.binIndex, entry.binData = index, decodeBin(entry.buffer)
	return &entry.binData
}
