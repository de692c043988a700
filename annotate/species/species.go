// Package species selects the built-in model for a genome and for each of its sequences.
//
// A short, strong island resembles bacterial DNA, and a fish's island resembles a fly's DNA, so no model can
// determine locally what kind of genome it is in. Instead, windows of DNA vote by their likelihood under a
// profile of each model's kind of DNA. [Choose] takes that vote on the start of the input. The result is the
// prior of a [Selector], which lets a single sequence overrule it on decisive evidence.
package species

import (
	"slices"
	"sync"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// The candidate models, by their names in package annotate.
const (
	Mammal     = "mammal"     // mammals and birds; the default when the evidence is inconclusive
	Mouse      = "mouse"      // mouse and rat
	Fish       = "fish"       // teleost fish
	Undepleted = "undepleted" // invertebrates, plants, fungi and bacteria
)

// Indices into names.
const (
	mammalIndex = iota
	mouseIndex
	fishIndex
	undepletedIndex
)

var names = [...]string{mammalIndex: Mammal, mouseIndex: Mouse, fishIndex: Fish, undepletedIndex: Undepleted}

// Names returns the names of the candidate models.
func Names() []string { return slices.Clone(names[:]) }

// SampleSize is the maximum number of known bases, from the start of a genome or of a sequence, on which a
// decision is based. It exceeds the satellite array with which a complete assembly may begin.
const SampleSize = 16 << 20

// A Chooser chooses models with one set of profiles. It is safe for concurrent use.
type Chooser struct {
	// getScorer parses the profiles once. Very short input does not wait for them.
	getScorer func() (*scorer, error)
}

var builtinChooser = &Chooser{sync.OnceValues(newBuiltinScorer)}

// NewChooser returns a Chooser for profiles, which are in the order of [Names].
func NewChooser(profiles []*hmm.Model) (*Chooser, error) {
	s, err := newScorer(profiles)
	if err != nil {
		return nil, err
	}
	return &Chooser{func() (*scorer, error) { return s, nil }}, nil
}

// Choose calls [Chooser.Choose] with the built-in profiles.
func Choose(genome *fasta.Reader) (*Choice, error) { return builtinChooser.Choose(genome) }

// Choose returns the choice for a genome from which nothing has been read. The whole genome can still be read
// afterwards. The result depends only on the first [SampleSize] known bases, not on their case or file format.
func (c *Chooser) Choose(genome *fasta.Reader) (*Choice, error) {
	go c.getScorer() //nolint:errcheck // This overlaps parsing with reading; a later call returns the same result.
	var intervals [][]byte
	if err := genome.Preview(SampleSize, func(bases []byte) { intervals = append(intervals, bases) }); err != nil {
		return nil, err
	}
	return c.countVotes(SampleWindows(intervals, maxWindowCount))
}
