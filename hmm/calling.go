package hmm

import "fmt"

// Calling holds the parameters with which package annotate turns a decoded path into
// island calls. Package hmm only validates and stores them. A zero field is not declared.
type Calling struct {
	// MinGap is the length of the shortest run of unknown symbols that interrupts decoding.
	MinGap int `json:"minGap,omitzero"`
	// MaxRepeatFraction is the largest tandem-repeated fraction of a reported island.
	MaxRepeatFraction float64 `json:"maxRepeatFraction,omitzero"`
	// MinScore is the lowest score of a reported island.
	MinScore int `json:"minScore,omitzero"`
	// MinLength is the lowest number of counted bases in a reported island.
	MinLength int `json:"minLength,omitzero"`
}

// Inclusive limits on the fields of [Calling].
const (
	minGapLowerLimit   = 10
	minGapUpperLimit   = 512
	minScoreUpperLimit = 1000
)

// Calling returns [Params.Calling] without copying the other parameters.
func (m *Model) Calling() Calling { return m.params.Calling }

// RejectsIslands reports whether c declares any criterion that an island can fail.
func (c Calling) RejectsIslands() bool {
	return c.MaxRepeatFraction > 0 || c.MinScore > 0 || c.MinLength > 0
}

func (c Calling) validate() error {
	switch {
	case c.MinGap != 0 && (c.MinGap < minGapLowerLimit || c.MinGap > minGapUpperLimit):
		return fmt.Errorf("minGap is %d; expected %d to %d", c.MinGap, minGapLowerLimit, minGapUpperLimit)
	case !(c.MaxRepeatFraction >= 0 && c.MaxRepeatFraction <= 1):
		return fmt.Errorf("maxRepeatFraction is %g; expected a fraction above 0 and at most 1", c.MaxRepeatFraction)
	case c.MinScore < 0 || c.MinScore > minScoreUpperLimit:
		return fmt.Errorf("minScore is %d; expected 0 to %d", c.MinScore, minScoreUpperLimit)
	case c.MinLength < 0:
		return fmt.Errorf("minLength is %d; expected at least 0", c.MinLength)
	}
	return nil
}
