package bbi

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/fieldname"
)

const bed6Fields = `string chrom;      "Sequence"
uint   chromStart; "Start position, 0-based"
uint   chromEnd;   "End position, exclusive"
string name;       "Name"
uint   score;      "Confidence, from 0 to 1000"
char[1] strand;    "Always ."
`

const zoneSQL = `table cpgscanContext
"CpG islands, shores, shelves and open sea"
(
` + bed6Fields + `uint   thickStart; "Same as chromStart"
uint   thickEnd;   "Same as chromEnd"
uint   reserved;   "Colour (itemRgb)"
)
`

var (
	sqlTypes = [...]string{bed.Text: "lstring", bed.Uint32: "uint", bed.Decimal: "float", bed.Int64: "bigint"}

	illegalInName = regexp.MustCompile(`[^A-Za-z0-9_]`)
	startsAsName  = regexp.MustCompile(`^[A-Za-z]`)
	// illegalInDescription matches what would end the description or its declaration, and
	// the angle brackets of HTML, since browsers show descriptions on web pages.
	illegalInDescription = regexp.MustCompile(`[[:cntrl:]"\\;<>]`)
)

// formatRegionSQL returns the autoSql of BED6 and the columns. An optional number is
// declared as text, since readers that parse by type reject [bed.Missing].
func formatRegionSQL(columns []bed.Column) string {
	var sql strings.Builder
	sql.WriteString("table cpgscanRegion\n\"Regions called by cpgscan\"\n(\n" + bed6Fields)
	names := fieldname.NewSet("chrom", "chromStart", "chromEnd", "name", "score", "strand")
	for _, c := range columns {
		sqlType := sqlTypes[c.Type]
		if c.Optional && c.Type != bed.Text {
			sqlType = "string"
		}
		name := illegalInName.ReplaceAllString(c.Name, "_")
		if !startsAsName.MatchString(name) {
			name = "x_" + name
		}
		description := illegalInDescription.ReplaceAllString(c.Description, "_")
		fmt.Fprintf(&sql, "%-6s %-11s \"%s\"\n", sqlType, names.Add(name)+";", description)
	}
	return sql.String() + ")\n"
}
