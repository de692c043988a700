package intervals

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/bed"
)

// A RowError describes a row of a [List] that the genome does not contain.
type RowError struct {
	Line     int
	Interval bed.Interval
	cause    string
}

func (e *RowError) Error() string {
	return fmt.Sprintf("line %d: the interval %.60s %d %d %s",
		e.Line, e.Interval.Chrom, e.Interval.Start, e.Interval.End, e.cause)
}

// keepFirst returns the error for row on chrom, without a cause, unless e has an earlier line.
// The receiver may be nil.
func (e *RowError) keepFirst(chrom string, row entry) *RowError {
	if e != nil && e.Line < row.line {
		return e
	}
	return &RowError{Line: row.line, Interval: bed.Interval{Chrom: chrom, Start: row.Start, End: row.End}}
}

// checkEnds returns an error for the first row that extends past the end of the whole sequence.
func (s *listSequence) checkEnds(sequence bed.Interval) error {
	var err *RowError
	for _, row := range s.entries {
		if row.End > sequence.End {
			err = err.keepFirst(sequence.Chrom, row)
		}
	}
	if err == nil {
		return nil
	}
	err.cause = fmt.Sprintf("extends past the end of its sequence, at %d; is the file of another assembly?",
		sequence.End)
	return err
}

// checkAllFound returns an error for the first row that is selected but has no result, or whose
// sequence the genome lacks. Subsequences need not cover the sequence of a row that is not selected.
func (l *List) checkAllFound(w *Writer) error {
	var err *RowError
	for chrom, s := range l.sequences {
		isUnknown := !s.isInGenome && !w.options.Subsequences
		for i, row := range s.entries {
			if !s.isDone[i] && (isUnknown || w.isSelected(bed.Interval{Chrom: chrom, Start: row.Start, End: row.End})) {
				err = err.keepFirst(chrom, row)
			}
		}
	}
	switch {
	case err == nil:
		return nil
	case l.sequences[err.Interval.Chrom].isInGenome:
		err.cause = "does not lie within one of the genome's subsequences"
	default:
		err.cause = "lies on a sequence that the genome lacks; " + l.genome.describeAlternatives(err.Interval.Chrom)
	}
	return err
}

// maxExampleNames is the number of sequence names that an error lists.
const maxExampleNames = 3

// genomeNames keeps those names of a genome's sequences that may explain an unknown one.
type genomeNames struct {
	examples  []string          // the first distinct names, and one more than are listed
	spellings map[string]string // by normalized name: the genome's spelling, or ""
}

// normalizeName removes the differences between the usual spellings of a chromosome's name.
func normalizeName(name string) string {
	name = strings.TrimPrefix(strings.ToLower(name), "chr")
	if name == "mt" {
		return "m"
	}
	return name
}

// watchSpelling makes addName keep the genome's spelling of name.
func (g *genomeNames) watchSpelling(name string) {
	if g.spellings == nil {
		g.spellings = map[string]string{}
	}
	g.spellings[normalizeName(name)] = ""
}

func (g *genomeNames) addName(name string) {
	if len(g.examples) <= maxExampleNames && !slices.Contains(g.examples, name) {
		g.examples = append(g.examples, name)
	}
	key := normalizeName(name)
	if _, isWatched := g.spellings[key]; isWatched {
		g.spellings[key] = name
	}
}

// describeAlternatives returns a clause with the genome's spelling of name, or else with its first names.
func (g *genomeNames) describeAlternatives(name string) string {
	if spelling := g.spellings[normalizeName(name)]; spelling != "" {
		return fmt.Sprintf("the file has %.60q where the genome has %.60q", name, spelling)
	}
	var quoted []string
	for _, example := range g.examples {
		quoted = append(quoted, fmt.Sprintf("%.60q", example))
	}
	if len(quoted) > maxExampleNames {
		quoted[maxExampleNames] = "..."
	}
	return "the genome has " + strings.Join(quoted, ", ")
}
