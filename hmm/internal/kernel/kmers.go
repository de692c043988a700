package kernel

// Unknown is the byte of a missing symbol.
const Unknown = 0xFF

// isValid reports whether each byte of obs is below symbolCount, or Unknown.
func isValid(obs []byte, symbolCount int) bool {
	for _, x := range obs {
		if int(x+1) > symbolCount { // Adding one turns Unknown into zero.
			return false
		}
	}
	return true
}

// ComputeKmers sets dst[i] to the index of the k-mer obs[i:i+order+1], which is that k-mer read as
// a number in base symbolCount+1. The highest digit represents any byte that is not a symbol.
// dst must not be empty.
func ComputeKmers[T uint16 | int32](dst []T, obs []byte, order, symbolCount int) {
	base, kmer, oldestWeight := symbolCount+1, 0, 1
	for _, x := range obs[:order+1] {
		kmer, oldestWeight = kmer*base+min(int(x), symbolCount), oldestWeight*base
	}
	dst[0], dst = T(kmer), dst[1:]
	in, out := obs[order+1:][:len(dst)], obs[:len(dst)]
	for i := range dst {
		kmer = kmer*base + (min(int(in[i]), symbolCount) - oldestWeight*min(int(out[i]), symbolCount))
		dst[i] = T(kmer)
	}
}
