// Package seqnames indexes the sequence names of an annotation file, and reports how well
// they match those of a genome.
package seqnames

import (
	"fmt"
	"strings"

	"github.com/cpgscan/cpgscan/internal/names"
)

// maxListed is the number of names that a message lists.
const maxListed = 3

// A Table assigns indices to names, from 0 in order of insertion. The zero value is empty.
type Table struct {
	set       names.Set
	lastName  string // the previous argument of Add, which most rows repeat
	lastIndex int
}

// Add returns the index of name, which it inserts if it is new.
func (t *Table) Add(name []byte) int32 {
	if t.lastName == "" || t.lastName != string(name) {
		t.lastName = string(name)
		t.lastIndex, _ = t.set.Add(t.lastName)
	}
	return int32(t.lastIndex)
}

// Find returns the index of name, or -1.
func (t *Table) Find(name string) int32 {
	if index, found := t.set.Find(name); found {
		return int32(index)
	}
	return -1
}

// Len returns the number of names.
func (t *Table) Len() int { return t.set.Len() }

// Name returns the name at index.
func (t *Table) Name(index int32) string { return string(t.set.At(int(index))) }

// MatchStats counts the sequences of a genome that are present in a [Table] and missing from it.
type MatchStats struct {
	table                    *Table
	foundCount, missingCount int
	missingNames             []string // the first maxListed
	foundSkipped             bool     // the table has a sequence that was not scanned
}

// NewMatchStats returns statistics of no sequences.
func (t *Table) NewMatchStats() *MatchStats { return &MatchStats{table: t} }

// Find is [Table.Find], and counts the sequence as scanned.
func (s *MatchStats) Find(name string) int32 {
	index := s.table.Find(name)
	if index >= 0 {
		s.foundCount++
		return index
	}
	s.missingCount++
	if s.missingCount <= maxListed {
		s.missingNames = append(s.missingNames, name)
	}
	return index
}

// Skip records a sequence of the genome that is not scanned.
func (s *MatchStats) Skip(name string) { s.foundSkipped = s.foundSkipped || s.table.Find(name) >= 0 }

// Check returns an error if all sequences are missing from the table, and a warning if some
// scanned ones are. The caller prefixes either with the name of the file.
func (s *MatchStats) Check() (warning string, err error) {
	missing := formatNames(s.missingCount, func(i int32) string { return s.missingNames[i] })
	switch {
	case s.missingCount == 0:
		return "", nil
	case s.foundCount == 0 && s.foundSkipped:
		return "no rows for the DNA that was read: " + missing, nil
	case s.foundCount == 0:
		return "", fmt.Errorf("no sequence name matches: the file has %s, and the DNA that was read has %s; "+
			"both must be of one assembly, and spell its names alike",
			formatNames(s.table.Len(), s.table.Name), missing)
	}
	total := s.foundCount + s.missingCount
	return fmt.Sprintf("no rows for %d of the %d sequences: %s", s.missingCount, total, missing), nil
}

// formatNames quotes the first maxListed of count names.
func formatNames(count int, getName func(int32) string) string {
	var quoted []string
	for i := range int32(min(count, maxListed)) {
		quoted = append(quoted, fmt.Sprintf("%.60q", getName(i)))
	}
	if count > maxListed {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}
