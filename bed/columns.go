package bed

import (
	"slices"
	"strconv"
)

// Missing stands for a missing value in TSV and bigBed. GFF3 omits the attribute instead.
const Missing = "NA"

// A Column is a value that TSV, GFF3 and bigBed give for each region beyond the fields
// of BED. Their writers have the standard columns of this file, and accept extra ones.
type Column struct {
	// Name may be any text. A format that restricts names changes it as its writer describes,
	// and a name that repeats an earlier one, ignoring case, gets a suffix such as _2.
	Name        string
	Description string // a few words, for the autoSql of bigBed
	Type        ColumnType
	// Optional reports that the value may be missing for some regions.
	Optional bool
	// Append appends the region's value to b, or nothing if it is missing. The writers
	// escape it. Each of them calls Append once for each row, in order.
	Append func(b []byte, r Region) []byte

	notInBigBed bool
}

// A ColumnType is the type of the values of a [Column].
type ColumnType uint8

// The column types.
const (
	Text    ColumnType = iota // any text, which each format escapes so that it stays text
	Uint32                    // an integer from 0 to 2^32-1; the bigBed writer rejects any other value
	Decimal                   // a number with a decimal point
	Int64                     // a signed integer, or a count that may exceed 2^32-1
)

// standardColumns have the names of UCSC's cpgIslandExt table, except for the last.
var standardColumns = []Column{
	newCountColumn("length", "Length", Region.Len),
	newCountColumn("cpgNum", "Number of CpGs", func(r Region) int64 { return r.CpG }),
	newCountColumn("gcNum", "Number of C and G", func(r Region) int64 { return r.C + r.G }),
	newDecimalColumn("perCpg", "Percentage of positions in a CpG", 2, Region.PercentCpG),
	newDecimalColumn("perGc", "Percentage of positions that are C or G", 2, Region.PercentGC),
	newDecimalColumn("obsExp", "Ratio of observed to expected CpGs", 3, Region.ObsExp),
	{
		Name: "edge", Description: "1 beside a gap or an end of the sequence", Type: Uint32, notInBigBed: true,
		Append: func(b []byte, r Region) []byte {
			if r.Edge {
				return append(b, '1')
			}
			return append(b, '0')
		},
	},
}

// RepeatFractionColumn returns the extra column repeatFraction, which gives
// [Region.RepeatFraction] to three decimals.
func RepeatFractionColumn() Column {
	return newDecimalColumn("repeatFraction", "Fraction of positions in a repeat within the region", 3,
		func(r Region) float64 { return r.RepeatFraction })
}

func newCountColumn(name, description string, value func(Region) int64) Column {
	return Column{Name: name, Description: description, Type: Uint32, Append: func(b []byte, r Region) []byte {
		return strconv.AppendInt(b, value(r), 10)
	}}
}

func newDecimalColumn(name, description string, digits int, value func(Region) float64) Column {
	return Column{Name: name, Description: description, Type: Decimal, Append: func(b []byte, r Region) []byte {
		return AppendDecimal(b, value(r), digits)
	}}
}

// BigBedColumns returns the columns that follow those of BED in bigBed, the extra
// ones last.
func BigBedColumns(extra ...Column) []Column {
	return slices.DeleteFunc(slices.Concat(standardColumns, extra), func(c Column) bool { return c.notInBigBed })
}

// AppendField appends a tab and the region's value, or [Missing], as a field of bigBed. An
// underscore replaces each control character, which could end the field or the row.
func (c *Column) AppendField(b []byte, r Region) []byte {
	start := len(b) + 1
	b = c.Append(append(b, '\t'), r)
	switch {
	case len(b) == start:
		return append(b, Missing...)
	case c.Type == Text:
		replaceControls(b[start:])
	}
	return b
}

// AppendCell appends a tab and the region's value, or [Missing], as a cell of TSV. Text is
// escaped as by the function [AppendCell].
func (c *Column) AppendCell(b []byte, r Region) []byte {
	start := len(b) + 1
	b = c.AppendField(b, r)
	if c.Type == Text {
		return escapeFormula(b, start)
	}
	return b
}

func replaceControls(text []byte) {
	for i, c := range text {
		if c < ' ' || c == 0x7f {
			text[i] = '_'
		}
	}
}
