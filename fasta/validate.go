package fasta

import (
	"errors"
	"fmt"
	"sort"

	"github.com/cpgscan/cpgscan/internal/names"
)

// ErrPositionsIgnored is wrapped by a warning, and by the error for a duplicate name, when headers hold
// positions but [Options.Subsequences] is not set. A command can add the option that sets it.
var ErrPositionsIgnored = errors.New("the headers hold positions, but rows count from the start of each record")

var errNoPositions = errors.New(
	"no header holds a position such as chr1:1001-3000, so rows count from the start of each record")

// A headerValidator checks the headers of a genome against each other, and warns about them.
type headerValidator struct {
	options Options
	inputs  []input

	names        names.Set
	firstNames   []int // for each input reached so far, the index in names of its first name
	hasPositions bool  // some header has held a position
	hasWarned    bool
}

// validate checks that a record's name can be written in an output row, and identifies that record alone.
func (v *headerValidator) validate(h *header) error {
	if h.name == "" {
		return errors.New("the record has no name; give every record a name of its own")
	}
	for i := range len(h.name) {
		if h.name[i] <= ' ' || h.name[i] == 0x7F {
			return fmt.Errorf("the name %.80q holds a control character or a blank; rename the record", h.name)
		}
	}
	hasPosition := h.subsequence.Chrom != ""
	v.hasPositions = v.hasPositions || hasPosition
	if hasPosition && v.options.Subsequences {
		return nil
	}
	for len(v.firstNames) <= h.inputIndex {
		v.firstNames = append(v.firstNames, v.names.Len())
	}
	if index, isDuplicate := v.names.Add(h.name); isDuplicate {
		return v.newDuplicateError(h, sort.SearchInts(v.firstNames, index+1)-1)
	}
	return nil
}

// newDuplicateError reports that the name of h first occurred in the input with index firstInput.
func (v *headerValidator) newDuplicateError(h *header, firstInput int) error {
	problem := fmt.Sprintf("duplicate name %.80q", h.name)
	advice := errors.New("a name is the first word of a header, and each record needs its own")
	if firstInput != h.inputIndex {
		problem += ", already used in " + v.inputs[firstInput].name
		advice = errors.New("several files are read as one genome, so scan different genomes in separate runs")
	}
	if h.subsequence.Chrom != "" && !h.hasIdentityPosition() {
		advice = ErrPositionsIgnored
	}
	return fmt.Errorf("%s; %w", problem, advice)
}

// hasIdentityPosition reports whether the header's position changes no row, as in Ensembl's genomes.
func (h *header) hasIdentityPosition() bool {
	return h.subsequence.Chrom == h.name && h.subsequence.from == 1 && !h.subsequence.Reverse
}

// endSubsequence is called with the length of each record whose header holds a position.
// It warns about the first position that is ignored.
func (v *headerValidator) endSubsequence(h *header, length int64) {
	if v.options.Subsequences || v.hasWarned || h.hasIdentityPosition() {
		return
	}
	// After other sequences of a genome, a name such as HLA-A*02:10 is not a position.
	if h.subsequence.matchesLength(length) || h.subsequence.mayBeClipped && v.names.Len() == 1 {
		v.hasWarned = true
		v.inputs[h.inputIndex].warn(v.options, ErrPositionsIgnored)
	}
}

// endGenome is called after the last record.
func (v *headerValidator) endGenome() {
	if v.options.Subsequences && !v.hasPositions && v.options.Warn != nil {
		v.options.Warn(errNoPositions)
	}
}
