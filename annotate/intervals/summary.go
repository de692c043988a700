package intervals

import (
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/bed"
)

// A Summary holds the totals of a table, and those of the scanned sequences to compare them with.
type Summary struct {
	// Intervals counts the rows by their columns context and geneClass.
	Intervals Counts
	// CpGs counts all CpGs of the scanned sequences, each by the position of its C.
	CpGs Counts
	// HasGenes reports whether there is a gene annotation. If not, every count by gene class is 0.
	HasGenes bool
	// Samples holds a profile for each methylation sample, in the order of the columns.
	Samples []Profile
}

// Counts divides a number of intervals or CpGs by context, and by gene class.
type Counts struct {
	Total int64
	// ByContext is indexed by [bed.ZoneKind]. An interval that lies wholly in a gap has no
	// context, so the sum may be less than Total.
	ByContext [bed.ZoneOpenSea + 1]int64
	// ByGeneClass is indexed by [genes.Class].
	ByGeneClass [genes.Intergenic + 1]int64
}

// The bins of a [Profile].
const (
	DistanceBinWidth   = 250  // in bases
	MaxProfileDistance = 8000 // in bases
	DistanceBinCount   = 1 + MaxProfileDistance/DistanceBinWidth
)

// A Profile holds the methylation of one sample by the distance of each CpG's C from the nearest
// island. It covers the scanned sequences, whatever the rows of the table are.
type Profile struct {
	Name string
	// ByDistance[0] totals the CpGs in islands. For i > 0, ByDistance[i] totals those at distances
	// from (i-1)*DistanceBinWidth+1 to i*DistanceBinWidth, where the base beside an island is at 1.
	ByDistance [DistanceBinCount]methylation.Level
	// Distant totals the other CpGs: those beyond MaxProfileDistance, or on a sequence without islands.
	Distant methylation.Level
}
