package train

import (
	"cmp"
	"slices"

	"github.com/cpgscan/cpgscan/internal/ranges"
)

// chunkOverhead is the number of bytes that a chunk occupies besides its bases. Counting it bounds the memory for a
// genome of tiny scaffolds.
const chunkOverhead = 256

// A chunk is an ungapped interval of a sequence, with its labels.
type chunk struct {
	bases  []byte
	labels []segment
	weight float64 // the inverse of the sampling rate at which the chunk was last sampled
}

// bounds returns the range of all positions of c.
func (c chunk) bounds() ranges.Range { return ranges.Range{End: int64(len(c.bases))} }

// slice returns the part of c in r. It shares the bases of c.
func (c chunk) slice(r ranges.Range) chunk {
	return chunk{c.bases[r.Start:r.End], clipSegments(c.labels, r), c.weight}
}

func countBases(chunks []chunk) (baseCount int64) {
	for _, c := range chunks {
		baseCount += int64(len(c.bases))
	}
	return baseCount
}

// A sampler keeps a deterministic, uniform sample of a stream of chunks within a memory limit.
//
// The key of chunk i is the fractional part of i times the golden ratio, and the chunks with the lowest keys are
// kept. They are evenly spaced in the stream, whatever their number.
type sampler struct {
	limit, size int // in bytes
	kept        []keyedChunk
	chunkCount  uint64 // of the stream so far
	baseCount   int64  // of the stream so far
	keyCutoff   uint64 // the lowest key that was evicted, or 0 if none was
}

type keyedChunk struct {
	chunk
	key uint64
}

// add returns a pointer to the sampler's copy of c, or nil if c is not sampled. The pointer is valid until the next
// call.
func (s *sampler) add(c chunk) *chunk {
	const goldenRatio = 0x9E3779B97F4A7C15 // its fractional part, in 64-bit fixed point
	if s.size > s.limit+s.limit/8 {
		s.evictExcess()
	}
	key := s.chunkCount * goldenRatio
	s.chunkCount++
	s.baseCount += int64(len(c.bases))
	if s.keyCutoff > 0 && key >= s.keyCutoff {
		return nil
	}
	s.kept = append(s.kept, keyedChunk{c, key})
	s.size += len(c.bases) + chunkOverhead
	return &s.kept[len(s.kept)-1].chunk
}

// evictExcess sorts the chunks by key, and evicts the last ones until the size is within the limit.
func (s *sampler) evictExcess() {
	slices.SortFunc(s.kept, func(a, b keyedChunk) int { return cmp.Compare(a.key, b.key) })
	for last := len(s.kept) - 1; last > 0 && s.size > s.limit; last-- {
		s.size -= len(s.kept[last].bases) + chunkOverhead
		s.keyCutoff = s.kept[last].key
		s.kept = slices.Delete(s.kept, last, last+1)
	}
}

// collectChunks returns the sample in key order, weighted so that it represents the whole stream.
func (s *sampler) collectChunks() []chunk {
	s.evictExcess()
	chunks := make([]chunk, len(s.kept))
	for i, kept := range s.kept {
		chunks[i] = kept.chunk
	}
	weight := float64(s.baseCount) / float64(countBases(chunks))
	for i := range chunks {
		chunks[i].weight = weight
	}
	return chunks
}
