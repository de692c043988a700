package methylation

import (
	"math"
	"strconv"

	"github.com/cpgscan/cpgscan/bed"
)

// Columns returns the columns cpgCovered and methylation, for the writers of the scan.
func (a *Aggregator) Columns() []bed.Column {
	return []bed.Column{a.newCoveredColumn(""), a.newPercentColumn("")}
}

// SampleColumns returns the columns cpgCovered, methylatedReads, totalReads and methylation, each
// prefixed with name and a dot. The read counts are missing if the file has none.
func (a *Aggregator) SampleColumns(name string) []bed.Column {
	prefix := name + "."
	return []bed.Column{
		a.newCoveredColumn(prefix),
		a.newReadsColumn(prefix+"methylatedReads", "Number of methylated reads on those CpGs",
			func(l *Level) int64 { return int64(l.Methylated) }),
		a.newReadsColumn(prefix+"totalReads", "Number of reads on those CpGs", func(l *Level) int64 { return l.Reads }),
		a.newPercentColumn(prefix),
	}
}

func (a *Aggregator) newCoveredColumn(prefix string) bed.Column {
	return bed.Column{
		Name: prefix + "cpgCovered", Description: "Number of CpGs with methylation calls", Type: bed.Uint32,
		Append: func(b []byte, r bed.Region) []byte {
			return strconv.AppendInt(b, a.getLevel(r.Start, r.End).Covered, 10)
		},
	}
}

func (a *Aggregator) newReadsColumn(name, description string, getCount func(*Level) int64) bed.Column {
	return bed.Column{
		Name: name, Description: description, Type: bed.Uint32, Optional: !a.HasReads(),
		Append: func(b []byte, r bed.Region) []byte {
			if !a.HasReads() {
				return b
			}
			return strconv.AppendInt(b, getCount(a.getLevel(r.Start, r.End)), 10)
		},
	}
}

func (a *Aggregator) newPercentColumn(prefix string) bed.Column {
	return bed.Column{
		Name: prefix + "methylation", Description: "Percentage of their reads that are methylated",
		Type: bed.Decimal, Optional: true,
		Append: func(b []byte, r bed.Region) []byte {
			level := a.getLevel(r.Start, r.End)
			if level.Covered == 0 {
				return b
			}
			return appendPercent(b, level.Percent())
		},
	}
}

// appendPercent formats a number from 0 to 100 as %.2f does. It avoids the cost of strconv except
// near a tie, where the rounding depends on the exact binary value.
func appendPercent(b []byte, percent float64) []byte {
	scaled := 100 * percent
	hundredths := int64(scaled + 0.5)
	if math.Abs(scaled-float64(hundredths)) > 0.499999 {
		return strconv.AppendFloat(b, percent, 'f', 2, 64)
	}
	b = strconv.AppendInt(b, hundredths/100, 10)
	return append(b, '.', byte('0'+hundredths/10%10), byte('0'+hundredths%10))
}
