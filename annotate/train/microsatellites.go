package train

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// A microsatellite is the sorted list of the k-mers that a model scores in one period of a tandem repeat.
type microsatellite []int

// listMicrosatellites returns the distinct CpG-free repeats of all motifs up to maxMotifLength, for the order and
// symmetry of params.
func listMicrosatellites(params hmm.Params) (repeats []microsatellite) {
	k := params.Order + 1
	for period := 1; period <= maxMotifLength; period++ {
		for motif := range 1 << (2 * period) {
			var kmers microsatellite
			kmer, reverseComplement, hasCpG := 0, 0, false
			for i := range k + period {
				base := motif >> (2 * (i % period)) & 3
				kmer = (kmer<<2 | base) & (1<<(2*k) - 1)
				reverseComplement = reverseComplement>>2 | (fasta.T-base)<<(2*params.Order)
				hasCpG = hasCpG || kmer&15 == fasta.C<<2|fasta.G
				if i < k {
					continue
				}
				kmers = append(kmers, kmer)
				if params.Symmetric {
					kmers = append(kmers, reverseComplement)
				}
			}
			if !hasCpG {
				slices.Sort(kmers)
				repeats = append(repeats, kmers)
			}
		}
	}
	slices.SortFunc(repeats, slices.Compare)
	return slices.CompactFunc(repeats, slices.Equal)
}

// penalizeMicrosatellites lowers the k-mer biases of the island states until some background state outscores them on
// each CpG-free microsatellite. A sample has too few such repeats to teach that poly-G is not an island, and the
// gradient of the loss vanishes on a confident error.
func (t *trainer) penalizeMicrosatellites(params hmm.Params) {
	if t.microsatellites == nil {
		return
	}
	scores := make([][]float64, len(params.States)) // indexed by state and k-mer, without the k-mer's bias
	for j, state := range params.States {
		perBase := scoreSelfTransition(params, j) + state.Bias.Symbol
		for _, probability := range state.Emit[params.Order] {
			scores[j] = append(scores[j], portable.Log(probability)+perBase)
		}
	}
	computeMeanScore := func(state int, kmers microsatellite) (sum float64) {
		biases := ensureKmerBiases(&params.States[state])
		for _, kmer := range kmers {
			sum += scores[state][kmer] + biases[kmer]
		}
		return sum / float64(len(kmers))
	}
	for _, kmers := range t.microsatellites {
		bestBackground := math.Inf(-1)
		for j, c := range t.classes.ofState {
			if c == background {
				bestBackground = max(bestBackground, computeMeanScore(j, kmers))
			}
		}
		for j, c := range t.classes.ofState {
			if c != island {
				continue
			}
			excess := computeMeanScore(j, kmers) - bestBackground + microsatelliteMargin
			if excess > 0 && excess < hmm.MaxBias {
				for _, kmer := range slices.Compact(slices.Clone(kmers)) {
					params.States[j].KmerBias[kmer] -= excess
				}
			}
		}
	}
}
