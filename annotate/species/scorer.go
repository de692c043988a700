package species

import (
	"embed"
	"fmt"
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// A profile describes the DNA that one model is for as a mixture of Markov chains. It is stored as an
// [hmm.Model] with ProfileStates states of order ProfileOrder, whose transitions are ignored.
const (
	ProfileStates = 8
	ProfileOrder  = 3
)

const (
	// nat is the fixed-point representation of one nat. All scores are integers, and so equal on every CPU.
	nat = 128

	kmerCount  = 4 << (2 * ProfileOrder)
	chainCount = len(names) * ProfileStates

	// The costs of laneCount chains are packed into one uint64 and summed with one addition.
	laneBits  = 16
	laneCount = 64 / laneBits
	// blockLength is the number of k-mers that are summed before the lanes are unpacked, and maxKmerCost
	// (5.1 nats) is the largest cost of which that many fit in a lane.
	blockLength = 100
	maxKmerCost = math.MaxUint16 / blockLength
)

// scores holds a value for each of names, in units of 1/nat.
type scores [len(names)]int

// findMaxIndex returns the lowest index of the highest value.
func (s *scores) findMaxIndex() int { return slices.Index(s[:], slices.Max(s[:])) }

// A scorer computes the likelihood of a window under all profiles in one pass. A cost is a negated log
// probability; chain j of profile i has index i*ProfileStates+j.
type scorer struct {
	startCosts [chainCount]int
	// kmerCosts are relative to the chain with the lowest cost for that k-mer.
	kmerCosts [kmerCount][chainCount / laneCount]uint64
	// logSumTable[d] is log(1+exp(-d)). It rounds to 0 beyond the last entry.
	logSumTable [6 * nat]uint8
}

// newScorer returns the scorer for profiles, which are in the order of names.
func newScorer(profiles []*hmm.Model) (*scorer, error) {
	if len(profiles) != len(names) {
		return nil, fmt.Errorf("got %d profiles, expected one for each of %d models", len(profiles), len(names))
	}
	var chains []hmm.State
	for i, profile := range profiles {
		p := profile.Params()
		if len(p.States) != ProfileStates || p.Order != ProfileOrder || p.Alphabet != "ACGT" {
			return nil, fmt.Errorf("profile of %s: expected %d states of order %d over ACGT",
				names[i], ProfileStates, ProfileOrder)
		}
		chains = append(chains, p.States...)
	}

	s := new(scorer)
	for j, chain := range chains {
		s.startCosts[j] = toCost(chain.Start, math.MaxUint16)
	}
	for kmer := range s.kmerCosts {
		var maxProbability float64
		for _, chain := range chains {
			maxProbability = max(maxProbability, chain.Emit[ProfileOrder][kmer])
		}
		for j, chain := range chains {
			cost := toCost(chain.Emit[ProfileOrder][kmer]/maxProbability, maxKmerCost)
			s.kmerCosts[kmer][j/laneCount] |= uint64(cost) << (j % laneCount * laneBits)
		}
	}
	for d := range s.logSumTable {
		s.logSumTable[d] = uint8(toCost(1/(1+portable.Exp(-float64(d)/nat)), nat))
	}
	return s, nil
}

// toCost returns -log(probability) in units of 1/nat, or maxCost if that is lower or undefined.
func toCost(probability float64, maxCost int) int {
	if cost := math.Round(-nat * portable.Log(probability)); cost < float64(maxCost) {
		return int(cost)
	}
	return maxCost
}

//go:embed profiles/*.json
var profileFiles embed.FS

func readBuiltinProfile(name string) (*hmm.Model, error) {
	file, err := profileFiles.Open("profiles/" + name + ".json")
	if err != nil {
		return nil, err
	}
	return hmm.Read(file)
}

func newBuiltinScorer() (*scorer, error) {
	profiles := make([]*hmm.Model, len(names))
	for i, name := range names {
		var err error
		if profiles[i], err = readBuiltinProfile(name); err != nil {
			return nil, err
		}
	}
	return newScorer(profiles)
}

// scoreWindow returns the log-likelihood of window under each profile minus the highest of them. The
// likelihoods are conditional on the first ProfileOrder bases. All bases of window must be known.
func (s *scorer) scoreWindow(window []byte) (logRatios scores) {
	var kmer byte // A byte holds exactly ProfileOrder+1 bases.
	for _, base := range window[:ProfileOrder] {
		kmer = kmer<<2 | base
	}
	costs := s.startCosts
	for rest := window[ProfileOrder:]; len(rest) > 0; {
		length := min(len(rest), blockLength)
		kmer = s.addBlockCosts(&costs, kmer, rest[:length])
		rest = rest[length:]
	}
	for i := range logRatios {
		cost := costs[i*ProfileStates]
		for _, other := range costs[i*ProfileStates+1:][:ProfileStates-1] {
			difference := min(max(cost-other, other-cost), len(s.logSumTable)-1)
			cost = min(cost, other) - int(s.logSumTable[difference])
		}
		logRatios[i] = -cost
	}
	best := slices.Max(logRatios[:])
	for i := range logRatios {
		logRatios[i] -= best
	}
	return logRatios
}

// addBlockCosts adds the cost of at most blockLength bases that follow kmer to costs, and returns the last k-mer.
func (s *scorer) addBlockCosts(costs *[chainCount]int, kmer byte, bases []byte) byte {
	var s0, s1, s2, s3, s4, s5, s6, s7 uint64 // Unlike an array, these stay in registers.
	table := &s.kmerCosts
	for _, base := range bases {
		kmer = kmer<<2 | base
		c := &table[kmer]
		s0, s1, s2, s3, s4, s5, s6, s7 = s0+c[0], s1+c[1], s2+c[2], s3+c[3], s4+c[4], s5+c[5], s6+c[6], s7+c[7]
	}
	for i, sum := range [...]uint64{s0, s1, s2, s3, s4, s5, s6, s7} {
		lanes := costs[i*laneCount:][:laneCount]
		lanes[0] += int(uint16(sum))
		lanes[1] += int(uint16(sum >> laneBits))
		lanes[2] += int(uint16(sum >> (2 * laneBits)))
		lanes[3] += int(uint16(sum >> (3 * laneBits)))
	}
	return kmer
}
