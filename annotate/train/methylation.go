package train

import (
	"bytes"

	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// These are both the symbols and the states of the HMM that segments the CpGs of a genome by their methylation.
const (
	uncovered = iota
	methylated
	unmethylated
)

// newSegmenter returns that HMM. It allows for three uncovered CpGs in ten within covered DNA, and for noise at low
// coverage, so a change of state takes about six consecutive CpGs.
func newSegmenter() (*hmm.Model, error) {
	const change, stay = 0.005, 0.99
	start := []float64{uncovered: 0.3, methylated: 0.6, unmethylated: 0.1}
	transitions := [][]float64{{stay, change, change}, {change, stay, change}, {change, change, stay}}
	emissions := [][]float64{
		uncovered:    {0.96, 0.02, 0.02},
		methylated:   {0.3, 0.55, 0.15},
		unmethylated: {0.3, 0.05, 0.65},
	}
	return hmm.Dense(start, transitions, emissions)
}

// A methylationLabeller labels a genome from its methylation. The CpG-dense cores of a long unmethylated run are
// islands. Its shores, and methylated DNA, are background. Short unmethylated runs, which may be enhancers or parts
// of islands, are unlabelled, as is DNA without reads.
type methylationLabeller struct {
	matcher   *methylation.Matcher
	segmenter *hmm.Model

	// These buffers describe the bases that are being labelled.
	sites     []methylation.Site
	positions []int64 // of the C of each CpG
	symbols   []byte  // parallel to positions
}

func newMethylationLabeller(calls *methylation.Calls) (*methylationLabeller, error) {
	segmenter, err := newSegmenter()
	return &methylationLabeller{matcher: calls.NewMatcher(), segmenter: segmenter}, err
}

func (l *methylationLabeller) beginRecord(name string) (bool, error) {
	return l.matcher.Begin(name, 0), nil
}

func (l *methylationLabeller) labelBases(bases []byte, start int64) ([]segment, error) {
	l.classifyCpGs(bases, start)
	path, _, err := l.segmenter.Viterbi(l.symbols)
	if err != nil {
		return nil, err
	}
	var covered, cores []segment
	for first, end := 0, 0; first < len(path); first = end {
		state := path[first]
		for end < len(path) && path[end] == state {
			end++
		}
		positions := l.positions[first:end]
		if state == uncovered || state == unmethylated && len(positions) < minIslandCpGs {
			continue
		}
		run := newSegment(positions[0], positions[len(positions)-1]+2, background)
		if state == unmethylated {
			cores = appendCores(cores, positions, minCoreDensityRatio*float64(len(positions))/float64(run.Len()))
		}
		// The bases between two consecutive labelled runs are background too.
		if last := len(covered) - 1; last >= 0 && covered[last].End == l.positions[first-1]+2 {
			run.Start = covered[last].End
		}
		covered = append(covered, run)
	}
	all := []segment{newSegment(0, int64(len(bases)), unlabelled)}
	return deleteBackground(overlaySegments(all, overlaySegments(mergeSegments(covered), cores))), nil
}

// appendCores appends, in order, the maximal-scoring segments of the CpGs at positions. A segment's score is the
// number of CpGs that it has in excess of minDensity.
func appendCores(cores []segment, positions []int64, minDensity float64) []segment {
	computeExcess := func(first, last int) float64 {
		return float64(last-first) - float64(minDensity*float64(positions[last]-positions[first]))
	}
	bestFirst, bestLast := 0, 0
	for first, last := 0, 0; last < len(positions); last++ {
		if excess := computeExcess(first, last); excess < 0 {
			first = last
		} else if excess > computeExcess(bestFirst, bestLast) {
			bestFirst, bestLast = first, last
		}
	}
	if bestLast-bestFirst < minIslandCpGs/2 {
		return cores
	}
	cores = appendCores(cores, positions[:bestFirst], minDensity)
	cores = append(cores, newSegment(positions[bestFirst], positions[bestLast]+2, island))
	return appendCores(cores, positions[bestLast+1:], minDensity)
}

// classifyCpGs sets l.positions and l.symbols for the CpGs in bases, which begin at position start of the record.
func (l *methylationLabeller) classifyCpGs(bases []byte, start int64) {
	l.sites = l.matcher.Append(l.sites[:0], bases)
	l.positions, l.symbols = l.positions[:0], l.symbols[:0]
	sites := l.sites
	for position := int64(0); ; position += 2 {
		distance := bytes.Index(bases[position:], []byte{fasta.C, fasta.G})
		if distance < 0 {
			return
		}
		position += int64(distance)
		for len(sites) > 0 && sites[0].Pos < start+position {
			sites = sites[1:]
		}
		symbol := byte(methylated)
		if len(sites) == 0 || sites[0].Pos != start+position {
			symbol = uncovered
		} else if sites[0].Methylated < maxUnmethylatedLevel*float64(sites[0].Reads) {
			symbol = unmethylated
		}
		l.positions = append(l.positions, position)
		l.symbols = append(l.symbols, symbol)
	}
}

func (*methylationLabeller) endRecord(int64) error { return nil }

func (l *methylationLabeller) validateMatch() (warnings []string, err error) {
	warning, err := l.matcher.Check()
	if warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings, err
}
