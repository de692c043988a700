package species

import "math"

// testClade and testRodent are sequential probability ratio tests. Each sums the bounded log-likelihood ratios
// of sampled windows until the sum crosses a stopping bound. If the windows run out first, its sign decides.

const (
	// maxCladeVote bounds the evidence of one window. It equals the usual initial lead of the prior.
	maxCladeVote = 12 * nat
	// The prior gains priorBonusPerWindow with every window. Repeats cannot vote against it, so satellites
	// keep the prior.
	priorBonusPerWindow = 3 * nat / 2
	// undepletedPenalty applies unless Undepleted is the prior, because selecting it discards every island.
	undepletedPenalty = 6 * nat
	// The stopping bound grows by cladeBoundScale times the square root of the span's window count, since an
	// error costs more in a longer sequence. The bound for overruling the prior is twice as high.
	cladeBoundScale = 3 * nat
)

// getInitialLead returns the lead with which the prior enters testClade.
func (c *Choice) getInitialLead() int {
	switch {
	case c.IsAssumed():
		return 6 * nat
	case c.Model() == Undepleted: // Up to 2 kb of a plant or an insect can resemble a vertebrate.
		return 32 * nat
	default:
		return 12 * nat
	}
}

// testClade returns mammalIndex, fishIndex or undepletedIndex for the span of windows. In the result and in
// prior, mammalIndex stands for both Mammal and Mouse.
func testClade(windows *windowSampler, prior, initialLead int) int {
	clades := [...]int{mammalIndex, fishIndex, undepletedIndex}
	var totals scores
	totals[undepletedIndex] = -undepletedPenalty
	totals[prior] = initialLead
	bound := max(initialLead, maxCladeVote) + cladeBoundScale*int(math.Sqrt(float64(windows.windowCount)))
	// Repeat detection costs as much as scoring. A span that is too short for testRodent needs no estimate of
	// its unique length, so only its votes against the prior are checked.
	needsUniqueLength := len(windows.span) >= minRodentTestLength

	leader := prior
	for windows.hasNext() {
		logRatios := windows.scoreNext()
		logRatios[mammalIndex] = max(logRatios[mammalIndex], logRatios[mouseIndex])
		if (needsUniqueLength || logRatios[prior] < 0) && windows.detectRepeat() {
			logRatios = scores{}
		}
		totals[prior] += priorBonusPerWindow
		first, second := math.MinInt, math.MinInt
		for _, clade := range clades {
			totals[clade] += max(logRatios[clade], -maxCladeVote)
			second = max(second, min(first, totals[clade]))
			if totals[clade] > first {
				first, leader = totals[clade], clade
			}
		}
		if lead := first - second; lead > 2*bound || (leader == prior && lead > bound) {
			break
		}
	}
	return leader
}

const (
	// minRodentTestLength is the number of non-repetitive bases below which local composition outweighs the
	// difference between Mouse and Mammal. A mouse promoter, for example, fits the Mammal profile better.
	minRodentTestLength = 750_000
	// The mean lead of Mouse per window is above 0.39 nats in 2 Mb of rodent DNA, or above about 0 after
	// masking, and below -0.1 in other mammals. These are its thresholds under each prior.
	minLeadToSelectMouse = nat / 4
	minLeadToKeepMouse   = nat / 32
	rodentBound          = 130 * nat
)

// testRodent reports whether the span of windows, which testClade has assigned to mammalIndex, gets Mouse.
func testRodent(windows *windowSampler, isPriorMouse bool) bool {
	if windows.estimateUniqueLength() < minRodentTestLength {
		return isPriorMouse
	}
	minLead := minLeadToSelectMouse
	if isPriorMouse {
		minLead = minLeadToKeepMouse
	}
	total := 0
	for windows.hasNext() && max(total, -total) < rodentBound {
		logRatios := windows.scoreNext()
		if !windows.detectRepeat() {
			total += max(logRatios[mouseIndex], -maxGenomeVote) - max(logRatios[mammalIndex], -maxGenomeVote) - minLead
		}
	}
	return total > 0
}
