// Package unknown measures runs of unknown bases among observation indices.
package unknown

import (
	"encoding/binary"
	"math"
)

// Index is the observation index of an unknown base.
const Index = 0xFF

// CountLeading returns the number of indices before the first known base.
func CountLeading(indices []byte) int {
	le, rest := binary.LittleEndian, indices
	for len(rest) >= 32 &&
		le.Uint64(rest)&le.Uint64(rest[8:])&le.Uint64(rest[16:])&le.Uint64(rest[24:]) == math.MaxUint64 {
		rest = rest[32:]
	}
	for len(rest) > 0 && rest[0] == Index {
		rest = rest[1:]
	}
	return len(indices) - len(rest)
}
