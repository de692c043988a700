// Package island evaluates a decoded candidate island: its score, how much of it is
// repeated, and whether a model's calling criteria accept it.
package island

import (
	"math"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/portable"
)

const (
	// depletedRate is the number of CpGs per base in DNA that is GC-rich but CpG-depleted.
	depletedRate = 0.02
	// halfScoreLogRatio is the evidence, in nats, that scores 500.
	halfScoreLogRatio = 50
	// minCoreScore is the score that the unique core of a mostly repeated candidate must reach.
	// It separates islands that contain an expansion from arrays with a CpG-rich flank.
	minCoreScore = 250
)

// Score rates from 0 to 1000 how much DNA of a given composition resembles a CpG island.
//
// The evidence is the Poisson log likelihood ratio of the CpG count against the depleted
// rate. Real islands have about as many Cs as Gs and tandem repeats often do not, so it is
// multiplied by the square of their ratio, and by the fraction that is not repeated.
func Score(c bed.Composition, repeatFraction float64) int {
	// The conversions keep any CPU from fusing a product with the next sum.
	observed, expected := float64(c.CpG), float64(depletedRate*float64(c.Bases))
	if observed <= expected {
		return 0
	}
	balance := float64(min(c.C, c.G)) / float64(max(c.C, c.G))
	logRatio := float64(observed*portable.Log(observed/expected)) - (observed - expected)
	evidence := float64(logRatio * balance * balance * (1 - repeatFraction))
	return int(math.Round(1000 * evidence / (evidence + halfScoreLogRatio)))
}

// ComputeCallingScore returns the score of a candidate under a model's calling criteria. Only a model
// that limits repeats discounts them.
func ComputeCallingScore(calling hmm.Calling, c bed.Composition, repeats Repeats) int {
	if calling.MaxRepeatFraction == 0 {
		return Score(c, 0)
	}
	return Score(c, repeats.Fraction())
}

// IsAccepted reports whether a candidate meets a model's calling criteria. It must reach the
// minimum length and score, and must not be a tandem array.
func IsAccepted(calling hmm.Calling, c bed.Composition, repeats Repeats) bool {
	return !isArray(calling, repeats) && c.Bases >= int64(calling.MinLength) &&
		ComputeCallingScore(calling, c, repeats) >= calling.MinScore
}

// isArray reports whether calling rejects a candidate as a tandem array: mostly duplicated, with no
// core that is an island by itself.
func isArray(calling hmm.Calling, repeats Repeats) bool {
	return calling.MaxRepeatFraction > 0 && repeats.CoreScore < minCoreScore &&
		float64(repeats.Duplicated) > calling.MaxRepeatFraction*float64(repeats.Known)
}
