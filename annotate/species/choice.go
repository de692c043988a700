package species

import "slices"

const (
	// maxGenomeVote bounds the evidence of one window against a model in the vote on a genome.
	maxGenomeVote = 6 * nat
	// A model beats another if its lead exceeds minGenomeLead, which takes more than 3 kb, plus
	// minGenomeLeadPerWindow for each full window, which is more than mammals differ from one another.
	minGenomeLead          = 60 * nat
	minGenomeLeadPerWindow = 3 * nat / 10
)

// A Choice is the result of the vote on a genome. It is safe for concurrent use.
type Choice struct {
	chooser   *Chooser
	votes     scores
	baseCount int // in the windows that voted
}

// countVotes returns the Choice for windows of known bases. A window that repeats earlier ones does not vote.
func (c *Chooser) countVotes(windows [][]byte) (*Choice, error) {
	choice := &Choice{chooser: c}
	if maxGenomeVote*len(windows) <= minGenomeLead {
		return choice, nil
	}
	scorer, err := c.getScorer()
	if err != nil {
		return nil, err
	}
	var repeats repeatDetector
	repeats.reset(len(windows))
	for _, window := range windows {
		if repeats.addWindow(window) {
			continue
		}
		for i, logRatio := range scorer.scoreWindow(window) {
			choice.votes[i] += max(logRatio, -maxGenomeVote)
		}
		choice.baseCount += len(window)
	}
	return choice, nil
}

// Model returns the name of the chosen model.
func (c *Choice) Model() string { return names[c.getModelIndex()] }

func (c *Choice) getModelIndex() int {
	if best := c.votes.findMaxIndex(); c.beats(best, mammalIndex) {
		return best
	}
	return mammalIndex
}

// IsAssumed reports whether the input had too little non-repetitive DNA to decide, so that [Mammal] was assumed.
func (c *Choice) IsAssumed() bool {
	const decisiveBaseCount = 100_000 // A close vote on this many bases is due to the species, not to the length.
	isMammal := c.beats(mammalIndex, fishIndex) && c.beats(mammalIndex, undepletedIndex)
	return c.Model() == Mammal && !isMammal && c.baseCount < decisiveBaseCount
}

// Rejects reports whether the DNA clearly does not fit the built-in model with the given name. It never
// rejects [Mammal] for mouse DNA, which that model fits almost as well, nor a model that is not in [Names].
func (c *Choice) Rejects(model string) bool {
	chosen, index := c.getModelIndex(), slices.Index(names[:], model)
	return index >= 0 && c.beats(chosen, index) && (chosen != mouseIndex || index != mammalIndex)
}

// beats reports whether the model with index winner has a decisive lead over the one with index loser.
func (c *Choice) beats(winner, loser int) bool {
	return c.votes[winner]-c.votes[loser] > minGenomeLead+minGenomeLeadPerWindow*c.baseCount/windowLength
}
