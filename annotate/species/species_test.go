package species

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// simulateBases returns length observation indices from the profile with the given index.
func simulateBases(modelIndex, length int) []byte {
	profile, rng := must(readBuiltinProfile(names[modelIndex])), rand.New(rand.NewPCG(1, 1))
	bases := make([]byte, 0, length)
	for len(bases) < length {
		segment, _ := profile.Sample(rng, min(1000, length-len(bases)))
		bases = append(bases, segment...)
	}
	return bases
}

// getGenomes returns 1 Mb of simulated bases for each of names. Callers must not modify them.
var getGenomes = sync.OnceValue(func() (genomes [len(names)][]byte) {
	for i := range genomes {
		genomes[i] = simulateBases(i, 1_000_000)
	}
	return genomes
})

// simulateSatellite returns length bases of copies of unit, in which 2% of the bases are randomized.
func simulateSatellite(unit []byte, length int) []byte {
	rng := rand.New(rand.NewPCG(2, 2))
	bases := bytes.Repeat(unit, length/len(unit)+1)[:length]
	for range length / 50 {
		bases[rng.IntN(length)] = byte(rng.IntN(4))
	}
	return bases
}

func decodeBases(bases []byte) []byte {
	letters := make([]byte, len(bases))
	for i, base := range bases {
		letters[i] = "ACGT"[base]
	}
	return letters
}

// chooseForLetters returns the Choice for one FASTA record that consists of parts.
func chooseForLetters(options fasta.Options, parts ...[]byte) *Choice {
	text := slices.Concat([]byte(">a\n"), slices.Concat(parts...))
	return must(Choose(fasta.NewReader(bytes.NewReader(text), options)))
}

func TestChooseFindsEachModel(t *testing.T) {
	satellite := decodeBases(simulateSatellite(getGenomes()[undepletedIndex][:700], 5_000_000))
	gap := bytes.Repeat([]byte("N"), SampleSize+1)
	for i, expected := range names {
		letters := decodeBases(getGenomes()[i][:500_000])
		for form, choice := range map[string]*Choice{
			"plain":             chooseForLetters(fasta.Options{}, letters),
			"masked":            chooseForLetters(fasta.Options{Mask: true}, bytes.ToLower(letters)),
			"after a gap":       chooseForLetters(fasta.Options{}, gap, letters),
			"after a satellite": chooseForLetters(fasta.Options{}, satellite, letters),
		} {
			if choice.Model() != expected || choice.IsAssumed() {
				t.Errorf("%s, %s: got %s, IsAssumed = %t", expected, form, choice.Model(), choice.IsAssumed())
			}
		}
	}
}

func TestRejectsModelsThatDoNotFit(t *testing.T) {
	for i, name := range names {
		choice := chooseForLetters(fasta.Options{}, decodeBases(getGenomes()[i]))
		for _, other := range append(Names(), "durbin") {
			fits := other == name || other == "durbin" || (name == Mouse && other == Mammal)
			if choice.Rejects(other) == fits {
				t.Errorf("%s DNA: Rejects(%s) = %t, expected %t", name, other, fits, !fits)
			}
		}
	}
}

func TestMammalIsAssumedForTooLittleDNA(t *testing.T) {
	for _, letters := range []string{
		"A",
		string(decodeBases(getGenomes()[undepletedIndex][:3000])),
		strings.Repeat("CG", 100_000),
	} {
		choice := chooseForLetters(fasta.Options{}, []byte(letters))
		if choice.Model() != Mammal || !choice.IsAssumed() || slices.ContainsFunc(Names(), choice.Rejects) {
			t.Errorf("%.20s: got %s, IsAssumed = %t; expected an assumed mammal that rejects no model",
				letters, choice.Model(), choice.IsAssumed())
		}
	}
	if chooseForLetters(fasta.Options{}, decodeBases(getGenomes()[mammalIndex][:20_000])).IsAssumed() {
		t.Error("20 kb of mammalian DNA: IsAssumed = true, expected false")
	}
}

func TestSampleWindowsIsEvenlySpaced(t *testing.T) {
	intervals := [][]byte{
		make([]byte, minWindowLength-1),
		bytes.Repeat([]byte{1}, 30*windowLength),
		bytes.Repeat([]byte{2}, 9*windowLength+minWindowLength),
	}
	for limit, expected := range map[int][3]int{4: {0, 3, 1}, 40: {0, 30, 10}, 1000: {0, 30, 10}} {
		var counts [3]int
		for _, window := range SampleWindows(intervals, limit) {
			counts[window[0]]++
		}
		if counts != expected {
			t.Errorf("limit %d: got %v windows from the intervals, expected %v", limit, counts, expected)
		}
	}
}

func BenchmarkChoose(b *testing.B) {
	text := slices.Concat([]byte(">a\n"), decodeBases(simulateBases(mammalIndex, SampleSize)))
	for b.Loop() {
		must(Choose(fasta.NewReader(bytes.NewReader(text), fasta.Options{})))
	}
}
