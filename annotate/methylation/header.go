package methylation

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// A header holds what the lines before the first row declare.
type header struct {
	namesLine         []byte   // the uncommented line of column names, which joined files repeat
	columnNames       []string // nil if there are none
	declaresFractions bool
}

// columnNamesByRole lists the names that the formats' makers and their users give the columns that
// determine a call, in lower case and with letters only. Other names and roles are not checked.
var columnNamesByRole = map[role][]string{
	startRole:    strings.Fields("start chromstart begin pos position"),
	endRole:      strings.Fields("end chromend pos position"),
	coverageRole: strings.Fields("coverage cov validcoverage depth reads total totalreads count counts"),
	levelRole: strings.Fields("freqc modscore beta percent percentage percentmodified fraction " +
		"methylated meth mod m"),
	methylatedRole: strings.Fields("methylated meth mod m numcs modcount estmodcount countmodified countmethylated " +
		"methylatedreads count counts"),
	unmethylatedRole: strings.Fields("unmethylated unmeth unmod u numts freqt unmodcount estunmodcount " +
		"countcanonical countunmethylated unmethylatedreads count counts"),
}

// contradictsRole reports whether name is familiar, and belongs only to roles other than r.
func contradictsRole(name string, r role) bool {
	name = strings.Map(normalizeLetter, name)
	if names, isChecked := columnNamesByRole[r]; !isChecked || slices.Contains(names, name) {
		return false
	}
	for _, names := range columnNamesByRole {
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// mayBeHeader is false for a line that can only be a row: an uncommented one whose second cell is an integer.
func mayBeHeader(r *record) bool {
	return len(r.cells) < 2 || r.cells[1].syntax != integerSyntax || r.line[r.cells[0].start] == '#'
}

// parseLine reports whether r is a comment, a browser or track line, or the column names, and
// records what it declares. Column names are accepted only if beforeRows is true.
func (h *header) parseLine(r *record, beforeRows bool) (isHeader bool, err error) {
	first := r.getCellText(0)
	switch {
	case first[0] == '#':
		if beforeRows && bytes.Contains(bytes.TrimSpace(r.line), []byte("\t")) {
			h.setColumnNames(r.line)
		}
		return true, nil
	case string(first) == "track":
		return true, h.parseTrackLine(string(r.line))
	case string(first) == "browser":
		return true, nil
	case beforeRows && h.namesLine == nil && len(r.cells) >= 4 && !slices.ContainsFunc(r.cells[1:4], r.startsWithDigit):
		h.namesLine = bytes.Clone(r.line)
		h.setColumnNames(r.line)
	}
	return bytes.Equal(r.line, h.namesLine), nil
}

func (r *record) startsWithDigit(c cell) bool { return r.line[c.start]-'0' <= 9 }

func (h *header) setColumnNames(line []byte) {
	names := strings.TrimSpace(string(line))
	h.columnNames = strings.Split(names, "\t")
	if len(h.columnNames) == 1 {
		h.columnNames = strings.Fields(names)
	}
}

// parseTrackLine reads the description in which MethylDackel states what its fourth column holds.
func (h *header) parseTrackLine(line string) error {
	const advice = ", not methylation levels; use the default output of MethylDackel extract"
	switch {
	case strings.Contains(line, "logit transformed"):
		return errors.New("the track line declares logits" + advice)
	case strings.Contains(line, "methylation counts"):
		return errors.New("the track line declares read depths" + advice)
	case strings.Contains(line, "methylation fractions"):
		h.declaresFractions = true
	}
	return nil
}

// validate returns nil unless the header contradicts f.
func (h *header) validate(f *format) *mismatch {
	if h.declaresFractions && !f.hasRole(methylatedRole) && f.getFullLevel() != 1 {
		return &mismatch{format: f, reason: "the track line declares fractions", distance: 2}
	}
	if len(h.columnNames) != len(f.columns) {
		return nil
	}
	for i, name := range h.columnNames {
		if contradictsRole(name, f.columns[i].role) {
			return newMismatch(f, i, []byte(name), "a header that agrees with the order of the format's columns")
		}
	}
	return nil
}

// normalizeLetter converts letters to lower case, and drops other characters.
func normalizeLetter(r rune) rune {
	if unicode.IsLetter(r) {
		return unicode.ToLower(r)
	}
	return -1
}
