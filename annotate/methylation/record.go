package methylation

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// A record is a line of a file, interpreted as a row of one format.
type record struct {
	line   []byte
	cells  []cell
	format *format

	reads, methylated float64 // set by validate, if the format has counts
}

func (r *record) getValue(role role) float64 { return r.cells[r.format.indexOf[role]].value }
func (r *record) getText(role role) []byte   { return r.getCellText(r.format.indexOf[role]) }

func (r *record) getCellText(index int) []byte {
	return r.line[r.cells[index].start:r.cells[index].end]
}

// A mismatch is the reason why a line is not a row of a format.
type mismatch struct {
	format *format
	reason string
	// distance ranks the formats that a line does not fit: it is the number of columns that are
	// missing, surplus or of the wrong type.
	distance int
}

func newMismatch(f *format, index int, text []byte, expected string) *mismatch {
	reason := fmt.Sprintf("column %d (%s) is %.40q; expected %s", index+1, f.columns[index].name, text, expected)
	return &mismatch{format: f, reason: reason}
}

// validate checks the line against f, and returns nil if it fits.
func (r *record) validate(f *format) *mismatch {
	r.format = f
	if len(r.cells) != len(f.columns) || r.findInvalidCell(0) >= 0 {
		return r.describeInvalidCells()
	}
	if f.hasRole(endRole) {
		// Bismark's merged CpGs and BED rows that cover a whole CpG have the greatest lengths.
		if length := r.getValue(endRole) - r.getValue(startRole); length < 0 || length > 2 {
			return r.rejectColumn(endRole, "the end of one base or one CpG that begins at the start")
		}
	}
	if r.getPosition() < 0 {
		return r.rejectColumn(startRole, "a 1-based position")
	}
	if f.getCounts != nil {
		r.reads, r.methylated = f.getCounts(r)
	}
	for i := range f.relations {
		if relation := &f.relations[i]; !relation.holds(r) {
			return r.rejectColumn(relation.role, relation.expected)
		}
	}
	return nil
}

func (r *record) rejectColumn(role role, expected string) *mismatch {
	return newMismatch(r.format, r.format.indexOf[role], r.getText(role), expected)
}

// findInvalidCell returns the index of the first cell from start that has the wrong type, or -1.
func (r *record) findInvalidCell(start int) int {
	count := min(len(r.cells), len(r.format.columns))
	cells, columns := r.cells[:count], r.format.columns[:count]
	for i := uint(start); i < uint(count); i++ {
		c, t := &cells[i], columns[i].cellType
		if (c.syntax&t.syntax == 0 || c.value > t.max) && !t.parse(c, r.line[c.start:c.end]) {
			return int(i)
		}
	}
	return -1
}

func (r *record) describeInvalidCells() *mismatch {
	actual, expected := len(r.cells), len(r.format.columns)
	m := &mismatch{format: r.format, reason: fmt.Sprintf("the row has %d columns; expected %d", actual, expected)}
	first := r.findInvalidCell(0)
	if actual == expected {
		m = newMismatch(r.format, first, r.getCellText(first), r.format.columns[first].expected)
	}
	m.distance = 2 * max(actual-expected, expected-actual) // A missing column weighs more than an invalid one.
	for i := first; i >= 0; i = r.findInvalidCell(i + 1) {
		m.distance++
	}
	return m
}

// getPosition returns the 0-based position of the row's first base. The start of Bismark's merged
// CpGs is 1-based and less than the end, so for those it returns the G.
func (r *record) getPosition() int64 {
	start := r.getValue(startRole)
	if r.format.hasRole(endRole) && r.getValue(endRole) > start {
		return int64(start)
	}
	return int64(start) - 1
}

// getCall returns the position and the stored value of a valid row. A row of the reverse strand is
// moved to the C of its CpG. The result is false if the row has no call, or cannot lie in a CpG.
func (r *record) getCall() (position int64, value uint64, ok bool) {
	f := r.format
	position = r.getPosition()
	if f.hasRole(strandRole) {
		strand := r.getText(strandRole)[0]
		coversCpG := f.hasRole(endRole) && r.getValue(endRole) == r.getValue(startRole)+2
		if (strand == '-' || strand == 'R') && !coversCpG {
			position--
		}
	}
	if position < 0 || f.hasRole(contextRole) && string(r.getText(contextRole)) != "CG" {
		return 0, 0, false
	}
	if f.getCounts != nil {
		return position, packCounts(int64(r.reads), int64(r.methylated)), r.reads > 0
	}
	level := r.getValue(levelRole)
	return position, uint64(math.Round(level * levelUnits / f.getFullLevel())), !math.IsNaN(level)
}

// otherModifications lists the abbreviations of the modifications other than 5mC.
var otherModifications = []string{
	"5hmC", "5fC", "5caC", "4mC", "6mA", "5hmU", "5fU", "5caU", "5oxoG", "8oxoG", "Xao", "modA", "modG", "modT",
}

// is5mC reports whether the fourth column of bedMethyl denotes 5mC. modkit writes a code of the
// SAM specification there, which is a letter or a ChEBI number, followed by a motif if it was given
// several. modbam2bed writes an abbreviation. Any other text is the name of the row.
func is5mC(text []byte) bool {
	code, motif, hasMotif := text, text[:0], false
	if len(text) > 1 {
		code, motif, hasMotif = bytes.Cut(text, []byte(","))
	}
	switch string(code) {
	case "m", "C", "27551", "5mC", ".": // C is any modification of cytosine.
		return !hasMotif || string(motif) == "CG,0"
	}
	isChEBINumber := len(bytes.TrimLeft(code, "0123456789")) == 0
	return len(code) > 1 && !isChEBINumber && !slices.Contains(otherModifications, string(code))
}
