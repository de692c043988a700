package species

import (
	"math/bits"
	"slices"
)

const (
	// K-mers of repeatKmerLength seldom recur by chance in maxWindowCount windows, but often recur between
	// the diverged copies of a satellite.
	repeatKmerLength = 12
	// minBitsPerKmer keeps the false-positive rate of the k-mer set under 12%.
	minBitsPerKmer = 8
)

// A repeatDetector recognizes windows that repeat earlier ones, so that a tandem array has only a few votes
// regardless of its length. Call reset before the first window.
type repeatDetector struct {
	kmerSet   []uint64 // a Bloom filter with one hash function
	hashShift uint     // 64 minus the base-2 logarithm of the number of bits in kmerSet
}

// reset empties the detector and sizes it for windowCount windows, which must be positive. It allocates only
// if that is more than in every earlier call.
func (d *repeatDetector) reset(windowCount int) {
	log2Size := bits.Len(uint(windowCount * windowLength * minBitsPerKmer))
	wordCount := 1 << log2Size / 64
	d.kmerSet = slices.Grow(d.kmerSet[:0], wordCount)[:wordCount]
	clear(d.kmerSet)
	d.hashShift = uint(64 - log2Size)
}

// addWindow records the k-mers of window, and reports whether more than a third of them had been recorded.
func (d *repeatDetector) addWindow(window []byte) (isRepeat bool) {
	const (
		kmerMask   = 1<<(2*repeatKmerLength) - 1
		multiplier = 0x9e3779b97f4a7c15 // Fibonacci hashing: 2^64 divided by the golden ratio
	)
	var kmer, seenCount uint64
	for _, base := range window[:repeatKmerLength-1] {
		kmer = kmer<<2 | uint64(base)
	}
	kmerSet, shift := d.kmerSet, d.hashShift%64
	for _, base := range window[repeatKmerLength-1:] {
		kmer = kmer<<2 | uint64(base)
		hash := (kmer & kmerMask) * multiplier >> shift
		word := &kmerSet[hash/64]
		seenCount += *word >> (hash % 64) & 1
		*word |= 1 << (hash % 64)
	}
	return 3*int(seenCount) > len(window)
}
