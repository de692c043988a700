package rule

import (
	"bytes"
	"math"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// This file holds the rules as their authors describe them, for the finders to be
// tested against. Thresholds are integer percentages.

func referenceComposition(bases []byte) bed.Composition {
	count := func(pattern ...byte) int64 { return int64(bytes.Count(bases, pattern)) }
	return bed.Composition{Bases: int64(len(bases)), C: count(fasta.C), G: count(fasta.G), CpG: count(fasta.C, fasta.G)}
}

func referencePasses(r Rule, bases []byte) bool {
	c := referenceComposition(bases)
	gc, minGC := 100*(c.C+c.G), int64(r.PercentGC)*c.Bases
	observed, expected := c.CpG*c.Bases, c.C*c.G
	if r.Name() == "takai-jones" {
		observed, expected = 4*observed, (c.C+c.G)*(c.C+c.G)
	}
	if r.Name() == "ucsc" && (c.Bases <= r.Length || gc == minGC) {
		return false
	}
	return gc >= minGC && 100*observed >= int64(math.Round(100*r.ObsExp))*max(expected, 1)
}

func referenceUCSC(r Rule, bases []byte) (islands [][2]int) {
	isCpG := func(i int) bool { return bytes.HasPrefix(bases[i:], []byte{fasta.C, fasta.G}) }
	for start := 0; start < len(bases); {
		if !isCpG(start) {
			start++
			continue
		}
		score, maxScore, end := 0, 0, 0
		for i := start; i < len(bases) && (i == start || score > 0); i++ {
			score--
			if isCpG(i) {
				score += 18
			}
			if score > maxScore {
				maxScore, end = score, i+2
			}
		}
		if referencePasses(r, bases[start:end]) {
			islands = append(islands, [2]int{start, end})
		}
		start = end
	}
	return islands
}

// referenceWindows also counts the joins that fail.
func referenceWindows(r Rule, bases []byte) (islands [][2]int, failedJoins int) {
	width := max(min(int(r.Length), 200), 1)
	passes := func(from, to int) bool { return referencePasses(r, bases[from:to]) }
	trim := func(from, to int) ([2]int, bool) {
		for ; to-from >= width; from, to = from+1, to-1 {
			if passes(from, to) {
				return [2]int{from, to}, true
			}
		}
		return [2]int{}, false
	}
	var all [][2]int
	for slideStart := 0; ; {
		first := slideStart
		for first+width <= len(bases) && !passes(first, first+width) {
			first++
		}
		if first+width > len(bases) {
			break
		}
		end := first + width
		for end < len(bases) && passes(end-width, end) {
			end = min(end+width, len(bases))
		}
		for !passes(end-width, end) {
			end--
		}
		island, ok := trim(first, end)
		if !ok {
			slideStart = end
			continue
		}
		if last := len(all) - 1; last >= 0 && island[0]-all[last][1] < 100 {
			island, ok = trim(all[last][0], island[1])
			if !ok {
				slideStart += 101
				failedJoins++
				continue
			}
			all = all[:last]
		}
		all, slideStart = append(all, island), island[1]
	}
	for _, island := range all {
		if island[1]-island[0] >= int(r.Length) {
			islands = append(islands, island)
		}
	}
	return islands, failedJoins
}
