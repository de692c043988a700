package rule

import (
	"math"
	"math/bits"

	"github.com/cpgscan/cpgscan/bed"
)

// thresholdScale is the denominator of the thresholds. It keeps the comparisons exact for
// sequences of up to 2^40 bases.
const thresholdScale = 1_000_000

// criteria are a rule's thresholds on composition, in integers.
type criteria struct {
	gc, obsExp int64 // in units of 1/thresholdScale
	gcExcess   int64 // 1 if G+C must be over its threshold
	pooled     bool  // as in Rule
}

func newCriteria(r Rule) criteria {
	c := criteria{
		gc:     int64(math.Round(r.PercentGC * thresholdScale / 100)),
		obsExp: int64(math.Round(r.ObsExp * thresholdScale)),
		pooled: r.pooled,
	}
	if r.strict {
		c.gcExcess = 1
	}
	return c
}

// passes reports whether bases have enough G+C and CpG.
func (c *criteria) passes(bases bed.Composition) bool {
	return bases.C+bases.G >= c.minGC(bases.Bases) && c.hasEnoughCpG(bases.CpG, bases.Bases, bases.C, bases.G)
}

// minGC returns how many of length bases must be C or G.
func (c *criteria) minGC(length int64) int64 {
	return (c.gc*length + c.gcExcess + thresholdScale - 1) / thresholdScale
}

// hasEnoughCpG compares cpgs·length/(cs·gs) with its threshold. Without a CpG that ratio
// is 0, even if none is expected.
func (c *criteria) hasEnoughCpG(cpgs, length, cs, gs int64) bool {
	if cpgs == 0 {
		return c.obsExp == 0
	}
	if c.pooled {
		cpgs, cs, gs = 4*cpgs, cs+gs, cs+gs
	}
	observedHigh, observedLow := bits.Mul64(uint64(cpgs*thresholdScale), uint64(length))
	expectedHigh, expectedLow := bits.Mul64(uint64(cs*c.obsExp), uint64(gs))
	return observedHigh > expectedHigh || observedHigh == expectedHigh && observedLow >= expectedLow
}
