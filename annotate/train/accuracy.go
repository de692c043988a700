package train

import (
	"math"

	"github.com/cpgscan/cpgscan/bed"
)

// An Accuracy compares calls with labelled islands. A call is correct, and an island is found, if the two have a base
// in common. Unlabelled DNA does not count.
type Accuracy struct {
	Calls, CorrectCalls int64
	Islands, Found      int64
	// These count the bases that are called, that lie in an island, and both.
	CalledBases, IslandBases, CorrectBases int64
}

// Precision returns the fraction of the calls that are correct.
func (a Accuracy) Precision() float64 { return divideCounts(a.CorrectCalls, a.Calls) }

// Recall returns the fraction of the islands that are found.
func (a Accuracy) Recall() float64 { return divideCounts(a.Found, a.Islands) }

// F1 returns the harmonic mean of precision and recall.
func (a Accuracy) F1() float64 {
	return divideCounts(2*a.CorrectCalls*a.Found, a.CorrectCalls*a.Islands+a.Found*a.Calls)
}

// BaseF1 returns F1 counted in bases, which also penalises calls of the wrong length.
func (a Accuracy) BaseF1() float64 {
	return divideCounts(2*a.CorrectBases, a.CalledBases+a.IslandBases)
}

// IsSignificantlyBetter reports whether a is significantly better than other, which must be for the same islands.
func (a Accuracy) IsSignificantlyBetter(other Accuracy) bool {
	return a.computeObjective()-other.computeObjective() > 2*a.estimateStdError()
}

// computeObjective returns the weighted mean of F1 and base F1 that the operating point maximises. This F1 counts
// each island once, so splitting an island into several calls gains nothing.
func (a Accuracy) computeObjective() float64 {
	return a.averageWithBaseF1(divideCounts(2*a.Found, a.Islands+a.Found+a.Calls-a.CorrectCalls))
}

// computeAgreement replaces computeObjective where the labels are another model's calls. A new call costs less than
// a lost one, because it may be an island that the other model missed.
func (a Accuracy) computeAgreement() float64 {
	return a.averageWithBaseF1(a.Recall() - float64(newCallWeight*divideCounts(a.Calls-a.CorrectCalls, a.Islands)))
}

func (a Accuracy) averageWithBaseF1(islandScore float64) float64 {
	return float64(islandScoreWeight*islandScore) + float64((1-islandScoreWeight)*a.BaseF1())
}

// estimateStdError returns the standard error of the difference between the objectives of two similar models.
func (a Accuracy) estimateStdError() float64 {
	return objectiveStdDev / math.Sqrt(float64(max(a.Islands, 1)))
}

// divideCounts returns numerator/denominator, and 0 for 0/0.
func divideCounts(numerator, denominator int64) float64 {
	return float64(numerator) / float64(max(denominator, 1))
}

// Compare returns the accuracy of calls. Intervals of one list that overlap or abut count as one.
func Compare(calls, labelled []bed.Interval) (a Accuracy) {
	bySequence := map[string][2][]segment{}
	for i, intervals := range [][]bed.Interval{calls, labelled} {
		for _, interval := range intervals {
			lists := bySequence[interval.Chrom]
			lists[i] = append(lists[i], newSegment(interval.Start, interval.End, island))
			bySequence[interval.Chrom] = lists
		}
	}
	for _, lists := range bySequence {
		a.addCalls(mergeSegments(lists[0]), mergeSegments(lists[1]))
	}
	return a
}

// compareChunks returns the accuracy of calls, which holds a list for each chunk.
func compareChunks(calls [][]segment, chunks []chunk) (a Accuracy) {
	for i, c := range chunks {
		a.addCalls(calls[i], c.labels)
	}
	return a
}

// addCalls adds the calls and the labels of one sequence.
func (a *Accuracy) addCalls(calls, labels []segment) {
	for _, call := range selectIslands(calls) {
		rightBases := countOverlap(call.Range, labels, island)
		unlabelledBases := countOverlap(call.Range, labels, unlabelled)
		a.CalledBases += call.Len() - unlabelledBases
		a.CorrectBases += rightBases
		if rightBases > 0 {
			a.CorrectCalls++
		}
		if rightBases > 0 || unlabelledBases == 0 {
			a.Calls++
		}
	}
	for _, labelled := range selectIslands(labels) {
		a.Islands++
		a.IslandBases += labelled.Len()
		if countOverlap(labelled.Range, calls, island) > 0 {
			a.Found++
		}
	}
}

func (a *Accuracy) add(other Accuracy) {
	a.Calls += other.Calls
	a.CorrectCalls += other.CorrectCalls
	a.Islands += other.Islands
	a.Found += other.Found
	a.CalledBases += other.CalledBases
	a.IslandBases += other.IslandBases
	a.CorrectBases += other.CorrectBases
}
