package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/biogo/biogo/alphabet"

	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// kinds lists, in the order of species.Names, the sets to which each profile is fitted.
var kinds = [][]string{
	{"human", "hg19-chr19", "hg19-chr21", "dog", "marsupial", "platypus", "chicken"},
	{"mouse", "rat"},
	{"zebrafish-genes", "zebrafish-promoters", "pufferfish", "teleosts"},
	{"fly", "yeast", "arabidopsis", "rice", "ecoli", "tuberculosis", "streptomyces"},
}

// profileSetWeights has the weight of each set in its profile, where that is not 1. Dog weighs as much as the
// three human sets, because it stands for all other placental mammals, which are the hardest to tell from mouse.
var profileSetWeights = map[string]int{"dog": 3}

// profileIterations has the number of Baum-Welch iterations for each profile. Iterations fit the repeat families
// of the training species, which suits only a profile for as narrow a group as mouse and rat.
var profileIterations = map[string]int{species.Mammal: 1, species.Mouse: 2, species.Fish: 1, species.Undepleted: 1}

const (
	chainCount = species.ProfileStates
	chainOrder = species.ProfileOrder
	// chainSwitchProbability is effectively 0, but a model without zeros is fitted many times faster.
	chainSwitchProbability = 1e-20
	// profileWindowCount windows are divided among a profile's sets by their weights. A set adds one window
	// from its promoters for every windowsPerPromoterWindow of those.
	profileWindowCount       = 24_000
	windowsPerPromoterWindow = 8
)

// fitProfiles returns a profile for each of species.Names, fitted to the sets in kinds.
func fitProfiles(g genomes) ([]*hmm.Model, error) {
	profiles := make([]*hmm.Model, len(kinds))
	for i, name := range species.Names() {
		var err error
		if profiles[i], err = fitProfile(name, sampleProfileWindows(g, kinds[i])); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// sampleProfileWindows returns the training windows of a profile that is fitted to the named sets.
func sampleProfileWindows(g genomes, setNames []string) (windows [][]byte) {
	getWeight := func(setName string) int { return max(profileSetWeights[setName], 1) }
	totalWeight := 0
	for _, name := range setNames {
		totalWeight += getWeight(name)
	}
	for _, name := range setNames {
		count := profileWindowCount * getWeight(name) / totalWeight
		promoters := g[name].around("tss", promoterReach)
		windows = append(windows, sampleWindows(g[name].records, count)...)
		windows = append(windows, sampleWindows(promoters, count/windowsPerPromoterWindow)...)
	}
	return windows
}

// around returns the intervals of a track, with padding bases added on each side, as records.
func (s set) around(trackName string, padding int64) (records []record) {
	intervals := bySequence(padded(s.tracks[trackName], padding))
	for _, r := range s.records {
		for _, interval := range intervals[r.name] {
			letters := r.letters[interval.Start:min(interval.End, int64(len(r.letters)))]
			records = append(records, record{fmt.Sprint(len(records)), letters})
		}
	}
	return records
}

// sampleWindows returns up to limit windows of records as observation indices, each followed by its reverse
// complement.
func sampleWindows(records []record, limit int) (windows [][]byte) {
	var intervals [][]byte
	for _, r := range records {
		intervals = slices.AppendSeq(intervals, bytes.SplitSeq(r.letters, []byte("N")))
	}
	for _, letters := range species.SampleWindows(intervals, limit) {
		window, reverse := encodeLetters(letters), make([]byte, len(letters))
		for i, base := range window {
			reverse[len(reverse)-1-i] = fasta.T - base
		}
		windows = append(windows, window, reverse)
	}
	return windows
}

// encodeLetters returns the observation indices of the letters of a record.
func encodeLetters(letters []byte) []byte {
	indices := make([]byte, len(letters))
	_ = fasta.Encode(indices, alphabet.BytesToLetters(letters), false) // A record has only A, C, G, T and N.
	return indices
}

// fitProfile sorts windows by their content of G, C and CpG, initializes each chain from one quantile of them,
// and then runs Baum-Welch.
func fitProfile(name string, windows [][]byte) (*hmm.Model, error) {
	computeSortKey := func(window []byte) int {
		count := func(bases ...byte) int { return bytes.Count(window, bases) }
		return 1000 * (count(fasta.C) + count(fasta.G) + 2*count(fasta.C, fasta.G)) / len(window)
	}
	slices.SortStableFunc(windows, func(a, b []byte) int { return computeSortKey(a) - computeSortKey(b) })
	uniform, err := newUniformProfile(name)
	if err != nil {
		return nil, err
	}
	prior, counts := hmm.Prior{Model: uniform, Events: 2}, uniform.NewCounts()
	for i, window := range windows {
		path := slices.Repeat([]int{i * chainCount / len(windows)}, len(window))
		if err := counts.AddPath(window, path); err != nil {
			return nil, err
		}
	}
	for range profileIterations[name] {
		profile, err := hmm.New(counts.Estimate(prior))
		if err != nil {
			return nil, err
		}
		counts = profile.NewCounts()
		for _, window := range windows {
			if _, err := counts.AddExpected(window); err != nil {
				return nil, err
			}
		}
	}
	return train.RoundModel(counts.Estimate(prior))
}

// newUniformProfile returns a profile in which all chains and all bases are equally probable.
func newUniformProfile(name string) (*hmm.Model, error) {
	params := hmm.Params{
		Name: name, Description: "The DNA for which the model of this name is chosen",
		Alphabet: "ACGT", Order: chainOrder,
	}
	for j := range chainCount {
		state := hmm.State{Name: fmt.Sprint(j), Start: 1.0 / chainCount, Emit: make([][]float64, chainOrder+1)}
		state.Emit[chainOrder] = slices.Repeat([]float64{0.25}, 4<<(2*chainOrder))
		for i := range chainCount {
			state.From = append(state.From, hmm.Edge{State: i, P: chainSwitchProbability})
		}
		state.From[j].P = 1 - (chainCount-1)*chainSwitchProbability
		params.States = append(params.States, state)
	}
	return hmm.New(params)
}
