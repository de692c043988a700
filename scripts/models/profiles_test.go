package main

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var readOnce = sync.OnceValues(func() (genomes, error) { return readGenomes(os.Getenv("CPGSCAN_GENOMES")) })

func realGenomes(t *testing.T) genomes {
	t.Helper()
	if os.Getenv("CPGSCAN_GENOMES") == "" {
		t.Skip("CPGSCAN_GENOMES is not set")
	}
	return must(readOnce())
}

func hardMasked(name string) []record {
	return must(readRecords(os.Getenv("CPGSCAN_GENOMES")+"/"+name+"/genome.fa.gz", fasta.Options{Mask: true}))
}

// cut concatenates records and splits them into new ones of the given length. The last may be shorter.
func cut(records []record, length int) (contigs []record) {
	var parts [][]byte
	for _, r := range records {
		parts = append(parts, r.letters)
	}
	for letters := range slices.Chunk(slices.Concat(parts...), length) {
		contigs = append(contigs, record{fmt.Sprint(len(contigs)), letters})
	}
	return contigs
}

// simulateSatellite returns 6 Mb of copies of a CpG-rich unit, in which the fraction divergence of the bases is
// randomized.
func simulateSatellite(unitLength int, divergence float64) record {
	rng := rand.New(rand.NewPCG(1, uint64(unitLength)))
	unit := make([]byte, unitLength)
	for i := range unit {
		unit[i] = "ACCGGT"[rng.IntN(6)]
	}
	letters := bytes.Repeat(unit, 6_000_000/unitLength)
	for i := range letters {
		if rng.Float64() < divergence {
			letters[i] = "ACGT"[rng.IntN(4)]
		}
	}
	return record{"satellite", letters}
}

// getSpecies returns the species of a set, whose name starts with that of its species or assembly.
func getSpecies(setName string) string {
	switch prefix, _, _ := strings.Cut(setName, "-"); prefix {
	case "hg19", "t2t":
		return "human"
	case "mm9", "mm10":
		return "mouse"
	default:
		return prefix
	}
}

// getKindIndex returns the index in kinds of a set's species, or -1 if no profile is fitted to it.
func getKindIndex(setName string) int {
	return slices.IndexFunc(kinds, func(setNames []string) bool {
		return slices.ContainsFunc(setNames, func(name string) bool { return getSpecies(name) == getSpecies(setName) })
	})
}

func isAmniote(model string) bool { return model == species.Mammal || model == species.Mouse }

// refitChooser returns a Chooser with the built-in profiles, except that the one with index kindIndex is fitted
// to the named sets of g.
func refitChooser(g genomes, kindIndex int, setNames []string) *species.Chooser {
	var profiles []*hmm.Model
	for _, name := range species.Names() {
		content := must(os.ReadFile("../../annotate/species/profiles/" + name + ".json"))
		profiles = append(profiles, must(hmm.Read(bytes.NewReader(content))))
	}
	profiles[kindIndex] = must(fitProfile(species.Names()[kindIndex], sampleProfileWindows(g, setNames)))
	return must(species.NewChooser(profiles))
}

// choosersBySpecies caches the results of refitChooserWithout.
var choosersBySpecies sync.Map

// refitChooserWithout returns a Chooser whose profiles have not been fitted to the named species.
func refitChooserWithout(g genomes, speciesName string) *species.Chooser {
	if chooser, ok := choosersBySpecies.Load(speciesName); ok {
		return chooser.(*species.Chooser)
	}
	kindIndex := getKindIndex(speciesName)
	isExcluded := func(setName string) bool { return getSpecies(setName) == speciesName }
	chooser := refitChooser(g, kindIndex, slices.DeleteFunc(slices.Clone(kinds[kindIndex]), isExcluded))
	choosersBySpecies.Store(speciesName, chooser)
	return chooser
}

// A chooseFunc is species.Choose or the method of a Chooser.
type chooseFunc func(*fasta.Reader) (*species.Choice, error)

func chooseForRecords(choose chooseFunc, records ...record) *species.Choice {
	genome := fasta.NewReader(text(records), fasta.Options{})
	defer genome.Close() //nolint:errcheck // Close returns nil.
	return must(choose(genome))
}

func selectModel(selector *species.Selector, r record) string {
	return species.Names()[must(selector.SelectModel(bytes.NewReader(encodeLetters(r.letters))))]
}

// selectModelAlone returns the model that a record gets when it is the whole input.
func selectModelAlone(choose chooseFunc, r record) string {
	return selectModel(chooseForRecords(choose, r).NewSelector(), r)
}

// findMismatches returns the records for which getModel does not return expected.
func findMismatches(records []record, expected string, getModel func(record) string) []record {
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool { return getModel(r) == expected })
}

// findOverruling returns the records that overrule choice.
func findOverruling(choice *species.Choice, records []record) []record {
	selector := choice.NewSelector()
	return findMismatches(records, choice.Model(), func(r record) string { return selectModel(selector, r) })
}

// checkFraction reports an error if count is more than the fraction maxFraction of total.
func checkFraction(t *testing.T, description string, count, total int, maxFraction float64) {
	t.Helper()
	t.Logf("%s: %d of %d", description, count, total)
	if total == 0 || float64(count) > maxFraction*float64(total) {
		t.Errorf("%s: got %d of %d, expected at most %g%%", description, count, total, 100*maxFraction)
	}
}

// TestChoiceForUnseenSpecies checks every set with profiles that were fitted to the other species only.
func TestChoiceForUnseenSpecies(t *testing.T) {
	g := realGenomes(t)
	satellites := []record{simulateSatellite(68, 0), simulateSatellite(171, 0.1), simulateSatellite(3300, 0.02)}
	setsBySpecies := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(g)) {
		if getKindIndex(name) >= 0 {
			setsBySpecies[getSpecies(name)] = append(setsBySpecies[getSpecies(name)], name)
		}
	}
	for speciesName, setNames := range setsBySpecies {
		t.Run(speciesName, func(t *testing.T) {
			t.Parallel()
			chooser, expected := refitChooserWithout(g, speciesName), species.Names()[getKindIndex(speciesName)]
			for _, name := range setNames {
				t.Run(name, func(t *testing.T) {
					checkGenomeChoices(t, chooser.Choose, g[name].records, hardMasked(name), satellites, expected)
					if isAmniote(expected) {
						checkPromoterChoices(t, chooser.Choose, g[name])
					}
				})
			}
		})
	}
}

func checkChoice(t *testing.T, choose chooseFunc, description string, records []record, allowed ...string) {
	t.Helper()
	if model := chooseForRecords(choose, records...).Model(); !slices.Contains(allowed, model) {
		t.Errorf("%s: got %s, expected one of %v", description, model, allowed)
	}
}

func checkGenomeChoices(t *testing.T, choose chooseFunc, records, masked, satellites []record, expected string) {
	t.Helper()
	checkChoice(t, choose, "whole", records, expected)
	allowed := []string{expected}
	if expected == species.Mouse {
		allowed = append(allowed, species.Mammal)
	}
	for _, r := range cut(records, 1_000_000) {
		if len(r.letters) == 1_000_000 {
			checkChoice(t, choose, "Mb "+r.name, []record{r}, allowed...)
		}
	}
	checkChoice(t, choose, "in contigs of 2 kb", cut(records, 2000), allowed...)
	checkChoice(t, choose, "hard-masked", masked, allowed...)
	for i, satellite := range satellites {
		checkChoice(t, choose, fmt.Sprint("after satellite ", i), append([]record{satellite}, records...), allowed...)
	}
	choice := chooseForRecords(choose, records...)
	for _, length := range []int{20_000, 500_000} {
		contigs := cut(records, length)
		description := fmt.Sprintf("contigs of %d bases that overrule the prior", length)
		checkFraction(t, description, len(findOverruling(choice, contigs)), len(contigs), 0.005)
	}
}

// checkPromoterChoices checks that files of the most CpG-rich DNA of a mammal or bird keep its clade's models.
func checkPromoterChoices(t *testing.T, choose chooseFunc, s set) {
	t.Helper()
	for form, records := range map[string][]record{
		"promoters of 300":  s.around("tss", 150),
		"promoters of 1000": s.around("tss", 500),
		"promoters of 4000": s.around("tss", 2000),
		"measured islands":  s.around("capseq", 0),
		"islands by rule":   s.around("peer-ucsc-unmasked", 0),
	} {
		for _, count := range []int{1, 3, 10, 100, 1000} {
			for group := range slices.Chunk(records, count) {
				description := fmt.Sprint(count, " ", form, " from ", group[0].name)
				checkChoice(t, choose, description, group, species.Mammal, species.Mouse)
			}
		}
	}
}

// chooseEachModel returns a Choice, made with the built-in profiles, for each of species.Names.
func chooseEachModel(t *testing.T, g genomes) (choices []*species.Choice) {
	t.Helper()
	for i, setNames := range kinds {
		choice := chooseForRecords(species.Choose, g[setNames[0]].records...)
		if choice.Model() != species.Names()[i] {
			t.Fatalf("%s: got %s, expected %s", setNames[0], choice.Model(), species.Names()[i])
		}
		choices = append(choices, choice)
	}
	return choices
}

func TestLongSequenceGetsItsModelUnderEveryPrior(t *testing.T) {
	const minLength = 2_000_000
	g := realGenomes(t)
	choices := chooseEachModel(t, g)
	for name, s := range g {
		if getSpecies(name) != "human" && getSpecies(name) != "mouse" {
			continue
		}
		records := slices.Clone(s.records)
		if name != telomereToTelomere { // A piece of a satellite array has no evidence and keeps the prior.
			for _, r := range s.records {
				records = append(records, cut([]record{r}, minLength)...)
			}
		}
		records = slices.DeleteFunc(records, func(r record) bool { return len(r.letters) < minLength })
		t.Logf("%s: %d sequences", name, len(records))
		expected := species.Names()[getKindIndex(name)]
		for _, choice := range choices {
			selector := choice.NewSelector()
			for _, r := range records {
				if model := selectModel(selector, r); model != expected {
					t.Errorf("%s %s, prior %s: got %s, expected %s", name, r.name, choice.Model(), model, expected)
				}
			}
		}
	}
}

// TestSingleSpeciesKeepsItsModel checks that almost no sequence overrules the choice, so that auto gives the
// rows of the named model.
func TestSingleSpeciesKeepsItsModel(t *testing.T) {
	for name, s := range realGenomes(t) {
		choice := chooseForRecords(species.Choose, s.records...)
		for form, records := range map[string][]record{
			"whole":                s.records,
			"in contigs of 20 kb":  cut(s.records, 20_000),
			"in contigs of 500 kb": cut(s.records, 500_000),
		} {
			description := fmt.Sprintf("%s, %s: records that overrule %s", name, form, choice.Model())
			checkFraction(t, description, len(findOverruling(choice, records)), len(records), 0.005)
		}
	}
}

func TestMaskedChromosomeKeepsItsModel(t *testing.T) {
	g := realGenomes(t)
	for _, name := range slices.Concat(humanChromosomes, mouseChromosomes, []string{telomereToTelomere}) {
		masked, expected := hardMasked(name), species.Names()[getKindIndex(name)]
		checkChoice(t, species.Choose, name+", hard-masked", masked, expected)
		overruling := findOverruling(chooseForRecords(species.Choose, g[name].records...), masked)
		checkFraction(t, name+": masked records that overrule the prior", len(overruling), len(masked), 0)
	}
}

func TestVertebrateContigsKeepTheirIslandsAmongBacteria(t *testing.T) {
	g := realGenomes(t)
	selector := chooseForRecords(species.Choose, g["ecoli"].records...).NewSelector()
	setNames := []string{"hg19-chr19", "hg19-chr21", "mm10-chr19", "dog", "chicken", "pufferfish", "teleosts"}
	for _, name := range setNames {
		model := species.Names()[getKindIndex(name)]
		annotator := must(annotate.New(must(annotate.Model(model)), annotate.Options{}))
		countIslands := func(records []record) int { return len(must(annotator.Regions(t.Context(), text(records)))) }
		contigs := cut(g[name].records, 50_000)
		lost := slices.DeleteFunc(slices.Clone(contigs), func(r record) bool {
			selected := selectModel(selector, r)
			return selected == model || (isAmniote(selected) && isAmniote(model))
		})
		lostCount := 0
		if len(lost) > 0 {
			lostCount = countIslands(lost)
		}
		checkFraction(t, name+": islands lost in contigs of 50 kb", lostCount, countIslands(contigs), 0)
	}
}

func TestUnseenBacterialContigsGetUndepletedAmongVertebrates(t *testing.T) {
	g := realGenomes(t)
	for _, name := range []string{"ecoli", "tuberculosis", "streptomyces"} {
		chooser := refitChooserWithout(g, name)
		for host, maxFractionByLength := range map[string]map[int]float64{
			"human-blocks": {50_000: 0, 5000: 0.01, 1000: 0.15},
			"mouse-extra":  {50_000: 0},
			"teleosts":     {50_000: 0, 5000: 0.1},
		} {
			selector := chooseForRecords(chooser.Choose, g[host].records...).NewSelector()
			getModel := func(r record) string { return selectModel(selector, r) }
			for length, maxFraction := range maxFractionByLength {
				contigs := cut(g[name].records, length)
				contigs = contigs[:len(contigs)-1] // The last one is shorter.
				missed := findMismatches(contigs, species.Undepleted, getModel)
				description := fmt.Sprintf("%s in %s: contigs of %d bases that are missed", name, host, length)
				checkFraction(t, description, len(missed), len(contigs), maxFraction)
			}
		}
	}
}

func TestUnseenHumanPromoterAloneGetsMammal(t *testing.T) {
	g := realGenomes(t)
	chooser := refitChooserWithout(g, "human")
	promoters := g.join(humanChromosomes...).around("tss", 500)
	getModel := func(r record) string { return selectModelAlone(chooser.Choose, r) }
	missed := findMismatches(promoters, species.Mammal, getModel)
	checkFraction(t, "promoters of 1 kb that do not get mammal", len(missed), len(promoters), 0.01)
}

func TestHeldOutZebrafishPromoterAloneGetsFish(t *testing.T) {
	const setName = "zebrafish-promoters"
	g := maps.Clone(realGenomes(t))
	all := g[setName]
	var missed []record
	half := len(all.records) / 2
	halves := [2][]record{all.records[:half], all.records[half:]}
	for i, heldOut := range halves {
		g[setName] = set{records: halves[1-i], tracks: all.tracks}
		chooser := refitChooser(g, getKindIndex(setName), kinds[getKindIndex(setName)])
		getModel := func(r record) string { return selectModelAlone(chooser.Choose, r) }
		missed = append(missed, findMismatches(heldOut, species.Fish, getModel)...)
	}
	checkFraction(t, "promoters of 1 kb that do not get fish", len(missed), len(all.records), 0.2)
}
