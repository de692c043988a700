// Package rule holds the classic definitions of a CpG island, which count bases
// and need no model. Give a [Rule] to annotate.NewRule to scan a genome with it.
//
// Unknown bases count toward length only, so an island may span them. Counts are
// compared with the thresholds exactly, in integers.
package rule

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Rule is a search algorithm for islands, with the thresholds that they must reach.
// Get one from [Named]; its thresholds may then be changed.
type Rule struct {
	// Length is the minimum length of an island. Below 200 it is also that of the
	// window, in the rules that slide one.
	Length int64
	// PercentGC and ObsExp, the ratio of observed to expected CpGs, count to the
	// fourth and sixth decimal place.
	PercentGC, ObsExp float64

	name, source string
	newSearch    func(Rule, *bitBuffer) search
	strict       bool // the length and G+C must be over their thresholds
	pooled       bool // CpGs are expected as if there were as many Cs as Gs
}

var rules = []Rule{
	{
		name: "ucsc", source: "UCSC's running score",
		Length: 200, PercentGC: 50, ObsExp: 0.6, newSearch: newScoreSearch, strict: true,
	},
	{
		name: "takai-jones", source: "the sliding window of Takai and Jones 2002",
		Length: 500, PercentGC: 55, ObsExp: 0.65, newSearch: newWindowSearch, pooled: true,
	},
	{
		name: "gardiner-garden", source: "a sliding window after Gardiner-Garden and Frommer 1987",
		Length: 200, PercentGC: 50, ObsExp: 0.6, newSearch: newWindowSearch,
	},
}

// Names returns the names of the rules.
func Names() []string {
	var names []string
	for _, r := range rules {
		names = append(names, r.name)
	}
	return names
}

// Named returns a rule with its published thresholds.
func Named(name string) (Rule, error) {
	i := slices.Index(Names(), name)
	if i < 0 {
		return Rule{}, fmt.Errorf("no rule is named %q; there are %s", name, strings.Join(Names(), ", "))
	}
	return rules[i], nil
}

// Name returns the name of the rule.
func (r Rule) Name() string { return r.name }

// String describes the rule's islands, with its current thresholds.
func (r Rule) String() string {
	comparison := "at least"
	if r.strict {
		comparison = "over"
	}
	return fmt.Sprintf("%s %d bases long, with %[1]s %[3]g%% G+C and obs/exp from %g, by %s",
		comparison, r.Length, r.PercentGC, r.ObsExp, r.source)
}

// MinIslandLength returns the length of the shortest island that the rule can find.
func (r Rule) MinIslandLength() int64 {
	if r.strict {
		return min(r.Length, math.MaxInt64-1) + 1
	}
	return r.Length
}

// Validate returns an error if r cannot be used.
func (r Rule) Validate() error {
	switch {
	case r.newSearch == nil:
		return errors.New("the rule does not come from rule.Named")
	case r.Length < 0 || !(r.PercentGC >= 0 && r.PercentGC <= 100) || !(r.ObsExp >= 0 && r.ObsExp <= 10):
		return fmt.Errorf("a rule takes a length from 0, G+C from 0 to 100%% and obs/exp from 0 to 10, "+
			"not %d, %g and %g", r.Length, r.PercentGC, r.ObsExp)
	}
	return nil
}
