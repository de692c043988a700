package intervals

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/fieldname"
)

// newColumns returns the columns that follow those of BED4.
func (w *Writer) newColumns() []bed.Column {
	columns := slices.Concat(newCompositionColumns(), w.newLocationColumns())
	if w.options.Genes != nil {
		columns = append(columns, w.options.Genes.Columns()...)
	}
	if w.options.Samples != nil {
		for _, column := range w.options.Samples.Columns() {
			columns = append(columns, extendToCpG(column))
		}
	}
	return append(columns, w.options.Columns...)
}

// newCompositionColumns returns three columns of the island table. A ratio is missing where its
// denominator is 0, except in an island, whose row repeats that table.
func newCompositionColumns() []bed.Column {
	standard := bed.BigBedColumns()
	findColumn := func(name string) bed.Column {
		return standard[slices.IndexFunc(standard, func(c bed.Column) bool { return c.Name == name })]
	}
	return []bed.Column{
		findColumn("cpgNum"),
		omitUnless(findColumn("perGc"), func(c bed.Composition) bool { return c.Bases > 0 }),
		omitUnless(findColumn("obsExp"), func(c bed.Composition) bool { return c.C > 0 && c.G > 0 }),
	}
}

func omitUnless(column bed.Column, isDefined func(bed.Composition) bool) bed.Column {
	appendValue := column.Append
	column.Append = func(b []byte, r bed.Region) []byte {
		if r.Label != bed.Island && !isDefined(r.Composition) {
			return b
		}
		return appendValue(b, r)
	}
	return column
}

// extendToCpG makes a methylation column treat an interval of one base as the CpG that holds the
// base. That CpG, and no other, lies wholly in the base and its two neighbours.
func extendToCpG(column bed.Column) bed.Column {
	appendValue := column.Append
	column.Append = func(b []byte, r bed.Region) []byte {
		if r.Len() == 1 {
			r.Start, r.End = r.Start-1, r.End+1
		}
		return appendValue(b, r)
	}
	return column
}

// newLocationColumns returns the columns that show w.location.
func (w *Writer) newLocationColumns() []bed.Column {
	l := &w.location
	return []bed.Column{{
		Name: "context", Type: bed.Text,
		Append: func(b []byte, _ bed.Region) []byte {
			if !l.hasContext {
				return b
			}
			return append(b, l.context.String()...)
		},
	}, {
		Name: "island", Type: bed.Text,
		Append: func(b []byte, _ bed.Region) []byte {
			if l.island == nil {
				return b
			}
			return l.island.AppendID(b)
		},
	}, {
		Name: "islandDistance", Type: bed.Int64,
		Append: func(b []byte, _ bed.Region) []byte {
			if l.island == nil {
				return b
			}
			return strconv.AppendInt(b, l.distance, 10)
		},
	}}
}

// appendCoordinates appends the first three cells of a row, and a tab.
func appendCoordinates(b []byte, interval bed.Interval) []byte {
	b = strconv.AppendInt(append(bed.AppendCell(b, interval.Chrom), '\t'), interval.Start, 10)
	return append(strconv.AppendInt(append(b, '\t'), interval.End, 10), '\t')
}

// formatHeader returns the header line. As in the island table, a name that repeats an earlier
// one, ignoring case, gets the first free suffix of _2, _3 and so on.
func formatHeader(columns []bed.Column, extraNames []string) string {
	names := []string{"chrom", "start", "end", "name"}
	for _, column := range columns {
		names = append(names, column.Name)
	}
	names = append(names, extraNames...)
	used := fieldname.NewSet()
	for i, name := range names {
		names[i] = used.Add(string(bed.AppendCell(nil, name)))
	}
	return "#" + strings.Join(names, "\t") + "\n"
}

// appendInputCell appends a field of a BED file. Unlike [bed.AppendCell] it leaves strands and
// signed numbers unchanged, which begin like a formula but are none.
func appendInputCell(b, field []byte) []byte {
	if len(field) > 0 && (field[0] == '-' || field[0] == '+') && isSignOrNumbers(field) {
		return append(b, field...)
	}
	return bed.AppendCell(b, string(field))
}

// isSignOrNumbers reports whether field consists of strands, or of numbers and percentages that
// commas or semicolons may separate.
func isSignOrNumbers(field []byte) bool {
	for part := range bytes.FieldsFuncSeq(field, func(c rune) bool { return c == ',' || c == ';' }) {
		if len(bytes.Trim(part, "+-./")) == 0 {
			continue
		}
		if _, err := strconv.ParseFloat(string(bytes.TrimSuffix(part, []byte("%"))), 64); err != nil {
			return false
		}
	}
	return true
}
