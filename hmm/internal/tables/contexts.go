package tables

import (
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
)

// Contexts finds the emission that applies at each position.
//
// A position's k-mer is its symbol and the Order symbols before it, read as a number in base
// SymbolCount+1. The extra digit represents an unknown symbol, or a position outside the
// sequence. K-mers are computed without branches. A table then maps each k-mer to its emission
// ID, which is an index into the concatenated emission tables of all orders.
type Contexts struct {
	SymbolCount, Order int
	Lookahead          int // the number of symbols by which a k-mer extends beyond its position
	EmissionCount      int // the number of emission IDs
	EmissionIDByKmer   []int32
	firstIDs           []int // the first emission ID of each order, then that of an unknown symbol
}

// NewContexts returns the contexts of a Markov chain.
func NewContexts(symbolCount, order int) *Contexts {
	c := &Contexts{SymbolCount: symbolCount, Order: order, firstIDs: []int{0}}
	for k := range order + 1 {
		c.firstIDs = append(c.firstIDs, c.firstIDs[k]+Pow(symbolCount, k+1))
	}
	c.EmissionCount = int(c.UnknownID()) + 1
	base := symbolCount + 1
	c.EmissionIDByKmer = make([]int32, Pow(base, order+1))
	for kmer := range c.EmissionIDByKmer {
		knownCount, index, digitWeight := 0, 0, 1
		for digits := kmer; knownCount <= order && digits%base != symbolCount; digits /= base {
			index += digits % base * digitWeight
			digitWeight *= symbolCount
			knownCount++
		}
		c.EmissionIDByKmer[kmer] = c.UnknownID()
		if knownCount > 0 {
			c.EmissionIDByKmer[kmer] = c.EmissionID(knownCount-1, index)
		}
	}
	return c
}

// EmissionID returns the ID of an entry in the emission table of an order.
func (c *Contexts) EmissionID(order, index int) int32 { return int32(c.firstIDs[order] + index) }

// UnknownID returns the emission ID of an unknown symbol.
func (c *Contexts) UnknownID() int32 { return c.EmissionID(c.Order+1, 0) }

// Centred returns the contexts in which a position's k-mer is centred on it. A partly known
// k-mer has an emission ID of its own, since its score depends on both its ends.
func (c *Contexts) Centred() *Contexts {
	centred := *c
	centred.Lookahead, centred.EmissionIDByKmer = c.Order/2, slices.Clone(c.EmissionIDByKmer)
	for kmer, id := range c.EmissionIDByKmer[:len(c.EmissionIDByKmer)-1] {
		if id < c.EmissionID(c.Order, 0) || id == c.UnknownID() {
			centred.EmissionIDByKmer[kmer] = int32(centred.EmissionCount)
			centred.EmissionCount++
		}
	}
	return &centred
}

// MirrorKmer returns the mirror image of Order+1 symbols that are read as a number in base,
// which is SymbolCount+1 if some may be unknown and SymbolCount otherwise.
func (c *Contexts) MirrorKmer(kmer, base int) (image int) {
	for range c.Order + 1 {
		digit := kmer % base
		if digit < c.SymbolCount {
			digit = c.SymbolCount - 1 - digit
		}
		image, kmer = image*base+digit, kmer/base
	}
	return image
}

// Validate returns a PositionError for the first byte of w.Obs[w.From:w.To] that is out of range.
func (c *Contexts) Validate(w Window) error {
	obs := w.Obs[w.From:w.To]
	if kernel.Best.IsValid(obs, c.SymbolCount) {
		return nil
	}
	t := slices.IndexFunc(obs, func(x byte) bool { return int(x) >= c.SymbolCount && x != kernel.Unknown })
	return PositionError{int64(w.From + t), true, obs[t]}
}

// MaxNarrowKmers is the number of k-mers that 16-bit indices distinguish.
const MaxNarrowKmers = 1 << 16

// HasNarrowKmers reports whether every k-mer fits 16 bits.
func (c *Contexts) HasNarrowKmers() bool { return len(c.EmissionIDByKmer) <= MaxNarrowKmers }

// ComputeKmers sets dst[i] to the k-mer of position from+i. It requires HasNarrowKmers.
func (c *Contexts) ComputeKmers(dst []uint16, obs []byte, from int) {
	computeKmers(c, dst, obs, from, kernel.Best.ComputeKmers)
}

// computeKmers calls computeInterior for the k-mers that lie within obs, and computeKmer for
// the others.
func computeKmers[T uint16 | int32](
	c *Contexts, dst []T, obs []byte, from int, computeInterior func(dst []T, obs []byte, order, symbolCount int),
) {
	first := from + c.Lookahead - c.Order // the index at which the k-mer of dst[0] starts
	interiorStart := min(max(-first, 0), len(dst))
	interiorEnd := max(min(len(dst), len(obs)-first-c.Order), interiorStart)
	if interiorStart < interiorEnd {
		computeInterior(dst[interiorStart:interiorEnd], obs[first+interiorStart:], c.Order, c.SymbolCount)
	}
	for i := range interiorStart {
		dst[i] = T(c.computeKmer(obs, first+i))
	}
	for i := interiorEnd; i < len(dst); i++ {
		dst[i] = T(c.computeKmer(obs, first+i))
	}
}

// computeKmer returns the k-mer that starts at obs[first], and may extend beyond either end of obs.
func (c *Contexts) computeKmer(obs []byte, first int) (kmer int) {
	for t := first; t <= first+c.Order; t++ {
		digit := c.SymbolCount
		if t >= 0 && t < len(obs) {
			digit = min(int(obs[t]), digit)
		}
		kmer = kmer*(c.SymbolCount+1) + digit
	}
	return kmer
}

// TileLength is a number of positions whose emission IDs fit the L1 cache.
const TileLength = 4096

// An EmissionIDBuffer is scratch space for the emission IDs of consecutive positions.
type EmissionIDBuffer struct {
	kmers []uint16
	ids   []int32
}

// Fill returns the emission IDs of obs[from:to], which are valid until the next call.
func (b *EmissionIDBuffer) Fill(c *Contexts, obs []byte, from, to int) []int32 {
	b.ids = Resize(b.ids, to-from)
	if c.HasNarrowKmers() {
		b.kmers = Resize(b.kmers, to-from)
		c.ComputeKmers(b.kmers, obs, from)
		lookUpIDs(b.ids, b.kmers, c.EmissionIDByKmer)
	} else {
		computeKmers(c, b.ids, obs, from, kernel.ComputeKmers)
		lookUpIDs(b.ids, b.ids, c.EmissionIDByKmer)
	}
	return b.ids
}

func lookUpIDs[T uint16 | int32](ids []int32, kmers []T, idByKmer []int32) {
	ids = ids[:len(kmers)]
	for t, kmer := range kmers {
		ids[t] = idByKmer[kmer]
	}
}

// Pow returns base raised to exponent, which must not be negative.
func Pow(base, exponent int) int {
	power := 1
	for range exponent {
		power *= base
	}
	return power
}
