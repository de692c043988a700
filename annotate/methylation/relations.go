package methylation

import (
	"math"
	"slices"
)

// getExplicitCounts serves the formats that have a column for each count.
func getExplicitCounts(r *record) (reads, methylated float64) {
	methylated = r.getValue(methylatedRole)
	reads = methylated + r.getValue(unmethylatedRole)
	if r.format.hasRole(otherModificationRole) {
		reads += r.getValue(otherModificationRole)
	}
	return reads, methylated
}

// getCountsFromLevel serves the formats that have a level and its coverage.
func getCountsFromLevel(r *record) (reads, methylated float64) {
	return r.applyLevel(r.getValue(coverageRole))
}

// getCountsFromScore serves modbam2bed, whose coverage includes reads without a call. The score omits
// the reads with another modification, which the level includes, so the number of reads is the least
// from that of the score that can give the level.
func getCountsFromScore(r *record) (reads, methylated float64) {
	const sufficientReads = 10_000 // So many reads can give every percentage with two decimals.
	maxCalledReads := min(r.getValue(coverageRole), sufficientReads)
	for calledReads := r.getScoredReads(); ; calledReads++ {
		r.reads, r.methylated = r.applyLevel(calledReads)
		if calledReads >= maxCalledReads || isLevelOfIntegerCount(r) {
			return r.reads, r.methylated
		}
	}
}

// getScoredReads returns the number of reads that modbam2bed's score implies. The score is their
// fraction of the coverage, truncated to thousandths.
func (r *record) getScoredReads() float64 {
	return math.Ceil(min(r.getValue(scoreRole), maxScore) * r.getValue(coverageRole) / maxScore)
}

// getCountsFromFrequencies serves methylKit, whose coverage includes bases other than C and T.
func getCountsFromFrequencies(r *record) (reads, methylated float64) {
	coverage := r.getValue(coverageRole)
	if coverage == 0 {
		return 0, 0
	}
	methylated = math.Round(coverage * r.getValue(levelRole) / 100)
	return min(methylated+math.Round(coverage*r.getValue(unmethylatedRole)/100), coverage), methylated
}

// applyLevel returns the counts that the row's level implies, which are 0 if it is missing.
func (r *record) applyLevel(coverage float64) (reads, methylated float64) {
	level := r.getValue(levelRole)
	if math.IsNaN(level) {
		return 0, 0
	}
	return coverage, math.Round(coverage * level / r.format.getFullLevel())
}

// A relation is a condition between the columns of a row.
type relation struct {
	role     role   // the column that an error names
	expected string // describes the valid values of that column
	holds    func(*record) bool
}

const (
	// maxLevelError is the error of a level that was truncated to an integer percentage, as a fraction.
	maxLevelError = 0.01
	// minLevelError is the error of a level that was computed in single precision, as a fraction.
	minLevelError = 1e-6
	// minFrequencySum is the percentage of C and T below which methylKit omits a position.
	minFrequencySum = 90
)

var (
	levelEqualsCounts = relation{
		levelRole, "the level that the read counts give",
		func(r *record) bool { return r.reads == 0 || r.getLevelError() <= maxLevelError+minLevelError },
	}
	levelGivesIntegerCount = relation{
		levelRole, "a level that an integer number of the reads gives", isLevelOfIntegerCount,
	}
	coverageEqualsCounts = relation{
		coverageRole, "the sum of the methylated and unmethylated reads",
		func(r *record) bool { return r.getValue(coverageRole) == r.reads },
	}
	coverageIncludesCounts = relation{
		coverageRole, "at least the sum of the methylated and unmethylated reads",
		func(r *record) bool { return r.getValue(coverageRole) >= r.reads },
	}
	scoreEqualsCoverage = relation{
		scoreRole, "the coverage, capped at 1000",
		func(r *record) bool {
			return min(r.getValue(scoreRole), maxScore) == min(r.getValue(coverageRole), maxScore)
		},
	}
	scoreEqualsCalledFraction = relation{
		scoreRole, "the fraction of the reads that have a call, in thousandths",
		func(r *record) bool {
			score, coverage := r.getValue(scoreRole), r.getValue(coverageRole)
			return coverage == 0 || math.Abs(maxScore*r.getScoredReads()/coverage-score) < 1 ||
				math.IsNaN(r.getValue(levelRole))
		},
	}
	modificationIsAbbreviated = relation{
		modificationRole, "the abbreviation of a modification, such as 5mC",
		func(r *record) bool {
			name := string(r.getText(modificationRole))
			return name == "5mC" || name == "modC" || slices.Contains(otherModifications, name)
		},
	}
	frequenciesAreComplete = relation{
		unmethylatedRole, "a percentage that sums with freqC to between 90 and 100",
		func(r *record) bool {
			sum := r.getValue(levelRole) + r.getValue(unmethylatedRole)
			const tolerance = 100 * maxLevelError
			return r.getValue(coverageRole) == 0 || sum >= minFrequencySum-tolerance && sum <= 100+tolerance
		},
	}
)

// getLevelError returns the difference between the row's level and its counts, as a fraction.
func (r *record) getLevelError() float64 {
	return math.Abs(r.getValue(levelRole)/r.format.getFullLevel() - r.methylated/r.reads)
}

// isLevelOfIntegerCount reports whether the level differs from that of the nearest integer
// count by less than its last digit. This distinguishes fractions from percentages.
func isLevelOfIntegerCount(r *record) bool {
	if r.reads == 0 {
		return true
	}
	lastDigit := math.Pow10(-int(r.cells[r.format.indexOf[levelRole]].decimals)) / r.format.getFullLevel()
	const strictness = 1 - 1e-9 // An error of exactly one digit must fail despite rounding.
	return r.getLevelError() < strictness*min(max(lastDigit, minLevelError), maxLevelError)
}
