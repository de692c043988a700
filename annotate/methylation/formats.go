package methylation

import "slices"

// A format describes the rows of one kind of file. Variants that differ in their number of
// columns are separate formats with the same name.
type format struct {
	name    string // the value of Options.Format
	title   string // the name in messages and reports
	columns []column
	// getCounts derives the read counts from a row whose cells have valid types. It is nil if
	// the format has levels only.
	getCounts func(*record) (reads, methylated float64)
	relations []relation
	// onC is true if the format gives strands or pools them, so that every row of a CpG can be
	// moved to its C. Otherwise a row lies on the C or on the G.
	onC bool

	indexOf [roleCount]int // the first column with each role, or -1
}

// A column has a name for messages, a type, and a role if it contributes to the call.
type column struct {
	name string
	*cellType
	role role
}

// A role is the meaning of a column.
type role uint8

const (
	noRole role = iota
	sequenceRole
	startRole // 0-based if the row has a greater end, and otherwise 1-based
	endRole
	strandRole
	modificationRole
	contextRole
	haplotypeRole
	scoreRole
	levelRole
	coverageRole
	methylatedRole
	unmethylatedRole
	otherModificationRole
	roleCount
)

var (
	sequenceColumn     = column{"sequence", &textType, sequenceRole}
	strandColumn       = column{"strand", &strandType, strandRole}
	modificationColumn = column{"modification", &textType, modificationRole}
	haplotypeColumn    = column{"haplotype", &haplotypeType, haplotypeRole}
	percentageColumn   = column{"percentage", &percentageType, levelRole}
	fractionColumn     = column{"fraction", &fractionType, levelRole}
	coverageColumn     = column{"coverage", &countType, coverageRole}
	methylatedColumn   = column{"methylated reads", &countType, methylatedRole}
	unmethylatedColumn = column{"unmethylated reads", &countType, unmethylatedRole}
	otherModColumn     = column{"reads with another modification", &countType, otherModificationRole}
	strandDetailColumn = column{"strand details", &strandDetailsType, noRole}
	probabilityColumn  = column{"mean probability", &fractionType, noRole}

	bed3      = []column{sequenceColumn, {"start", &positionType, startRole}, {"end", &positionType, endRole}}
	bedMethyl = addColumns(bed3, modificationColumn, column{"score", &countType, scoreRole}, strandColumn,
		column{"thickStart", &positionType, noRole}, column{"thickEnd", &positionType, noRole}, newTextColumn("color"),
		coverageColumn, percentageColumn)
	modbam2bedExtended = addColumns(bedMethyl, unmethylatedColumn, methylatedColumn, newCountColumn("filtered reads"))
)

func addColumns(columns []column, more ...column) []column { return slices.Concat(columns, more) }
func newTextColumn(name string) column                     { return column{name, &textType, noRole} }
func newCountColumn(name string) column                    { return column{name, &countType, noRole} }

// formats lists every format that can be read. A file must fit exactly one.
var formats = indexRoles([]*format{
	{
		// Bismark writes equal, 1-based starts and ends; MethylDackel and BISCUIT write BED coordinates.
		name: "bismark-coverage", title: "Bismark coverage",
		columns:   addColumns(bed3, percentageColumn, methylatedColumn, unmethylatedColumn),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts},
	},
	{
		name: "bismark-report", title: "Bismark cytosine report", onC: true,
		columns: []column{
			sequenceColumn, {"position", &positionType, startRole}, strandColumn, methylatedColumn, unmethylatedColumn,
			{"context", &contextType, contextRole}, {"trinucleotide", &nucleotidesType, noRole},
		},
		getCounts: getExplicitCounts,
	},
	{
		// In the bedRMod dialect the coverage includes failed calls.
		name: "modkit", title: "modkit bedMethyl", onC: true,
		columns: addColumns(bedMethyl, methylatedColumn, unmethylatedColumn, otherModColumn,
			newCountColumn("deletions"), newCountColumn("failed calls"), newCountColumn("substitutions"),
			newCountColumn("reads without a call")),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts, coverageIncludesCounts},
	},
	{
		name: "encode", title: "ENCODE bedMethyl", onC: true,
		columns:   bedMethyl,
		getCounts: getCountsFromLevel, relations: []relation{scoreEqualsCoverage, levelGivesIntegerCount},
	},
	{
		// This is the output of gemBS, which ENCODE's later pipeline runs.
		name: "encode", title: "ENCODE bedMethyl", onC: true,
		columns: addColumns(bedMethyl, column{"reference genotype", &nucleotidesType, noRole},
			column{"sample genotype", &nucleotidesType, noRole}, newCountColumn("genotype quality")),
		getCounts: getCountsFromLevel, relations: []relation{scoreEqualsCoverage, levelGivesIntegerCount},
	},
	{
		name: "modbam2bed", title: "modbam2bed bedMethyl", onC: true,
		columns:   bedMethyl,
		getCounts: getCountsFromScore,
		relations: []relation{modificationIsAbbreviated, scoreEqualsCalledFraction, levelGivesIntegerCount},
	},
	{
		name: "modbam2bed", title: "modbam2bed bedMethyl", onC: true,
		columns:   modbam2bedExtended,
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts, coverageIncludesCounts},
	},
	{
		name: "modbam2bed", title: "modbam2bed bedMethyl", onC: true,
		columns:   addColumns(modbam2bedExtended, newCountColumn("reads without a call")),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts, coverageIncludesCounts},
	},
	{
		name: "modbam2bed", title: "modbam2bed bedMethyl", onC: true,
		columns:   addColumns(modbam2bedExtended, newCountColumn("reads without a call"), otherModColumn),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts, coverageIncludesCounts},
	},
	{
		name: "methbat", title: "MethBat pileup", onC: true,
		columns: addColumns(bed3, modificationColumn, column{"score", &scoreType, scoreRole}, strandColumn,
			percentageColumn, haplotypeColumn, coverageColumn, methylatedColumn, unmethylatedColumn,
			newCountColumn("inferred unmethylated reads"), newCountColumn("substitutions"),
			probabilityColumn, probabilityColumn),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts, coverageEqualsCounts},
	},
	{
		// In model mode the counts are estimates, which the last column restates.
		name: "pb-cpg-tools", title: "pb-CpG-tools BED", onC: true,
		columns: addColumns(bed3, column{"model score", &percentageType, noRole}, haplotypeColumn, coverageColumn,
			methylatedColumn, unmethylatedColumn, percentageColumn),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts, coverageEqualsCounts},
	},
	{
		name: "pb-cpg-tools", title: "pb-CpG-tools BED", onC: true,
		columns: addColumns(bed3, percentageColumn, haplotypeColumn, coverageColumn, methylatedColumn,
			unmethylatedColumn, probabilityColumn, probabilityColumn),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts, coverageEqualsCounts},
	},
	{
		name: "methylkit", title: "methylKit", onC: true,
		columns: []column{
			newTextColumn("chrBase"), sequenceColumn, {"base", &positionType, startRole},
			{"strand", &directionType, strandRole}, coverageColumn,
			{"freqC", &percentageType, levelRole}, {"freqT", &percentageType, unmethylatedRole},
		},
		getCounts: getCountsFromFrequencies, relations: []relation{frequenciesAreComplete},
	},
	{
		// This is the output of mergecg. That of vcf2bed is a bedGraph of fractions with coverage.
		name: "biscuit", title: "BISCUIT BED",
		columns:   addColumns(bed3, fractionColumn, coverageColumn, strandDetailColumn),
		getCounts: getCountsFromLevel, relations: []relation{levelGivesIntegerCount},
	},
	{
		// This is the output of mergecg -c.
		name: "biscuit", title: "BISCUIT BED",
		columns:   addColumns(bed3, percentageColumn, methylatedColumn, unmethylatedColumn, strandDetailColumn),
		getCounts: getExplicitCounts, relations: []relation{levelEqualsCounts},
	},
	{
		// This is the output of vcf2bed -e.
		name: "biscuit", title: "BISCUIT BED",
		columns: addColumns(bed3, column{"base", &baseType, noRole}, column{"context", &nucleotidesType, noRole},
			column{"dinucleotide", &nucleotidesType, noRole}, column{"flanking bases", &nucleotidesType, noRole},
			fractionColumn, coverageColumn),
		getCounts: getCountsFromLevel, relations: []relation{levelGivesIntegerCount},
	},
	{name: "bedgraph-percent", title: "bedGraph", columns: addColumns(bed3, percentageColumn)},
	{name: "bedgraph-fraction", title: "bedGraph", columns: addColumns(bed3, fractionColumn)},
	{
		name: "bedgraph-percent", title: "bedGraph with coverage",
		columns:   addColumns(bed3, percentageColumn, coverageColumn),
		getCounts: getCountsFromLevel, relations: []relation{levelGivesIntegerCount},
	},
	{
		name: "bedgraph-fraction", title: "bedGraph with coverage",
		columns:   addColumns(bed3, fractionColumn, coverageColumn),
		getCounts: getCountsFromLevel, relations: []relation{levelGivesIntegerCount},
	},
})

// indexRoles sets the indexOf field of each format, and returns its argument.
func indexRoles(list []*format) []*format {
	for _, f := range list {
		for r := range roleCount {
			f.indexOf[r] = slices.IndexFunc(f.columns, func(c column) bool { return c.role == r })
		}
	}
	return list
}

func (f *format) hasRole(r role) bool { return f.indexOf[r] >= 0 }

// getFullLevel returns the value of the level column that means fully methylated: 100 or 1.
func (f *format) getFullLevel() float64 { return f.columns[f.indexOf[levelRole]].max }

// FormatNames returns the valid values of [Options.Format], sorted.
func FormatNames() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
