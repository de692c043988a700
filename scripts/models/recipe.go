package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/species"
)

// A recipe describes how one built-in model is fitted by train.Fit, and how it is cross-validated.
type recipe struct {
	name, description string
	// seed describes the starting model.
	seed []seedState
	// sets names the training data. The labels are their measured islands or, if they have none, their promoters.
	sets []string
	// promoterSet names a set in which each record is one promoter. The records are embedded in DNA of the other
	// sets; alone, they would teach that islands lie at the ends of records.
	promoterSet string
	// rounds, baseBonus and edgeCost are those of train.Options.
	rounds              int
	baseBonus, edgeCost float64
	// minScore is that of hmm.Calling. A higher one loses islands that the end of a short record truncates.
	minScore int
	// minLength is that of hmm.Calling. It removes the fragments that masking leaves. The classic 200 bases cost no
	// accuracy in human or mouse.
	minLength int
	// Cross-validation holds out each of folds in turn. assignFold returns the fold of a record, given its index in
	// its set. A record whose fold is not in folds is never held out.
	folds      []string
	assignFold func(index int, r record) string
}

// These sets are excerpts of the genomes, as opposed to whole chromosomes.
var (
	humanSets = []string{"human", "human-genes", "human-blocks"}
	mouseSets = []string{"mouse", "mouse-extra"}
)

// duplicatedRecords matches the names of the records that consist of segmental duplications: the short arm of human
// chromosome 21, and mouse chromosome 14 up to 7.1 Mb. CAP-seq cannot map reads there, so their islands would be
// labelled as background. These records are evaluated, but not trained on.
var duplicatedRecords = regexp.MustCompile(`^(hg19_chr21_(9|10)|mm9_chr14_[3-6])\d{6}$`)

// These fields of hmm.Calling are the same in every fitted model.
const (
	minGap            = 200 // A longer limit splits fewer hard-masked islands, but fuses more neighbours.
	maxRepeatFraction = 0.5
)

// mammalianBackground holds the states that the seeds of mammal and mouse share.
var mammalianBackground = []seedState{
	{"at-rich", 0.38, 0.15, 0.58, 1000},
	{"gc-rich", 0.54, 0.22, 0.23, 1000},
	{"alu-like", 0.52, 0.36, 0.10, 250},
	{"cpg-rich", 0.62, 0.55, 0.047, 500},
	{"repeat", 0.72, 0.50, 0.03, 200},
}

var recipes = []recipe{
	{
		name: species.Mammal, description: "Unmethylated CpG islands of mammals and birds",
		seed: slices.Concat(mammalianBackground, []seedState{{"island", 0.67, 0.75, 0.013, 1000}}),
		sets: slices.Concat(humanSets, humanChromosomes),
		// Longer calls at a higher edge cost are as accurate in human, and more accurate in dog and chicken, whose
		// backgrounds have many more short CpG-rich intervals.
		baseBonus: 0.004, edgeCost: 1.65, rounds: 3, minScore: 10, minLength: 200,
		folds: []string{"chr19", "chr21"}, assignFold: assignByChromosome,
	},
	{
		name: species.Mouse, description: "Unmethylated CpG islands of mouse and rat, which are weaker than human ones",
		// A further background state takes the DNA that resembles the weaker islands. In human it gains nothing.
		seed: slices.Concat(mammalianBackground, []seedState{
			{"island", 0.58, 0.60, 0.01, 500},
			{"weakly-depleted", 0.52, 0.70, 0.02, 300},
		}),
		sets: slices.Concat(mouseSets, mouseChromosomes),
		// The background states need more rounds to adapt from the seed to mouse repeats.
		baseBonus: -0.0005, edgeCost: 0.75, rounds: 5, minScore: 70, minLength: 200,
		folds: []string{"chr14", "chr19"}, assignFold: assignByChromosome,
	},
	{
		name:        species.Fish,
		description: "CpG-rich promoters of fish; fitted to transcription starts, not to measured islands",
		seed: []seedState{
			{"at-rich", 0.30, 0.40, 0.365, 500},
			{"average", 0.40, 0.40, 0.30, 500},
			{"gc-rich", 0.48, 0.45, 0.15, 500},
			{"coding", 0.56, 0.55, 0.10, 200},
			{"cpg-rich", 0.58, 0.85, 0.04, 300},
			{"weakly-depleted", 0.44, 0.65, 0.03, 2000},
			{"repeat", 0.40, 0.80, 0.03, 200},
			{"island", 0.44, 1.00, 0.005, 600},
		},
		sets: []string{"zebrafish-genes", "zebrafish", "pufferfish"}, promoterSet: "zebrafish-promoters",
		// Fish islands are barely richer in CpG than the score's null model, so their scores are low.
		edgeCost: -0.4, rounds: 2, minScore: 7, minLength: 100,
		folds: []string{"0", "1", "2", "3"}, assignFold: assignByIndex,
	},
}

// assignByChromosome returns the chromosome in a record name of the form assembly_chromosome_start. A chromosome is
// therefore held out together with every excerpt of it, whatever the assembly.
func assignByChromosome(_ int, r record) string {
	_, location, _ := strings.Cut(r.name, "_")
	chromosome, _, _ := strings.Cut(location, "_")
	return chromosome
}

// assignByIndex assigns the records of a set to four folds in rotation.
func assignByIndex(index int, _ record) string { return strconv.Itoa(index % 4) }
