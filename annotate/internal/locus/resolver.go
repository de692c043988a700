package locus

import (
	"fmt"
	"strings"
)

// maxExampleNames is the number of sequence names that an error message lists.
const maxExampleNames = 5

// A resolver matches the specs of a Selection with the records of one scan. A nil resolver
// selects every record.
type resolver struct {
	*Selection
	onSkip          func(name string)
	matchedNames    []string // by spec: the sequence that it names
	hasInvalidRange []bool   // by spec: it names a sequence, but its range is invalid
	exampleNames    []string
}

func (s *Selection) newResolver(onSkip func(name string)) *resolver {
	return &resolver{
		Selection:       s,
		onSkip:          onSkip,
		matchedNames:    make([]string, len(s.specs)),
		hasInvalidRange: make([]bool, len(s.specs)),
	}
}

// matchSequence reports whether any part of the named sequence is selected.
func (r *resolver) matchSequence(name string) (bool, error) {
	if r == nil {
		return true, nil
	}
	if len(r.exampleNames) <= maxExampleNames {
		r.exampleNames = append(r.exampleNames, name)
	}
	for _, spec := range r.invalidRanges[name] {
		r.hasInvalidRange[spec] = true
	}
	interpretations := r.interpretations[name]
	if len(interpretations) == 0 {
		r.onSkip(name)
		return false, nil
	}
	if r.matchedNames[interpretations[0].spec] == name { // An earlier subsequence has matched.
		return true, nil
	}
	for _, i := range interpretations {
		if other := r.matchedNames[i.spec]; other != "" && other != name {
			return false, fmt.Errorf("the region %q is ambiguous, since there are sequences named %q and %q; "+
				"put the name in {braces}", r.specs[i.spec], other, name)
		}
		r.matchedNames[i.spec] = name
	}
	return true, nil
}

// checkAllMatched returns an error if a spec has matched no sequence.
func (r *resolver) checkAllMatched() error {
	if r == nil {
		return nil
	}
	for i, spec := range r.specs {
		if r.matchedNames[i] != "" {
			continue
		}
		if r.hasInvalidRange[i] {
			return fmt.Errorf("region %q: %w", spec, ErrRange)
		}
		if len(r.exampleNames) > maxExampleNames {
			r.exampleNames[maxExampleNames] = "..."
		}
		return fmt.Errorf("region %q: the genome has no sequence of that name; it has %s",
			spec, strings.Join(r.exampleNames, ", "))
	}
	return nil
}
