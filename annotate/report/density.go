package report

import "github.com/cpgscan/cpgscan/bed"

const (
	maxDensityBins     = 256
	minDensityBinWidth = 125 // in bases; its doublings are round numbers
)

// A coverage counts the positions that some intervals cover, in bins along a sequence whose length
// is not known yet. When the sequence exceeds maxDensityBins, the bins double in width.
type coverage struct {
	doublingCount int
	bins          []int64 // up to the last one that was needed
}

type sequenceCoverage struct{ islands, gaps coverage }

func (c *coverage) getBinWidth() int64 { return minDensityBinWidth << c.doublingCount }

func (c *coverage) reset() { *c = coverage{bins: c.bins[:0]} }

// extendTo makes the bins span the positions before end.
func (c *coverage) extendTo(end int64) {
	for end > maxDensityBins*c.getBinWidth() {
		c.doubleBinWidth()
	}
	for int64(len(c.bins))*c.getBinWidth() < end {
		c.bins = append(c.bins, 0)
	}
}

func (c *coverage) doubleBinWidth() {
	for i, count := range c.bins {
		c.bins[i] = 0
		c.bins[i/2] += count
	}
	c.bins = c.bins[:(len(c.bins)+1)/2]
	c.doublingCount++
}

func (c *coverage) add(interval bed.Interval) {
	c.extendTo(interval.End)
	width := c.getBinWidth()
	for i := interval.Start / width; i*width < interval.End; i++ {
		c.bins[i] += min(interval.End, (i+1)*width) - max(interval.Start, i*width)
	}
}

// rebin returns the counts in binCount bins of binWidth, which must be a multiple of c's bin width.
func (c *coverage) rebin(binCount, binWidth int64) []int64 {
	bins := make([]int64, binCount)
	for i, count := range c.bins {
		bins[int64(i)*c.getBinWidth()/binWidth] += count
	}
	return bins
}

// A density holds the coverages of the longest sequences, in bins of one width.
type density struct {
	BinWidth  int64             `json:"binWidth"`
	Sequences []sequenceDensity `json:"sequences"`
}

type sequenceDensity struct {
	Name        string  `json:"name"`
	End         int64   `json:"end"`
	IslandBases []int64 `json:"islandBases"`
	GapBases    []int64 `json:"gapBases"`
}

// newDensity omits the sequences that span at most 1% of the axis. It also omits those that are
// only partly selected, since their remainder would appear to have no island.
func newDensity(rows []*sequenceRow) density {
	var maxEnd int64
	for _, row := range rows {
		maxEnd = max(maxEnd, row.End)
	}
	var axis coverage
	axis.extendTo(maxEnd)
	d := density{BinWidth: axis.getBinWidth()}
	for _, row := range rows {
		if row.Len() <= maxEnd/100 || row.totals.WithoutGaps().Bases+row.totals.Gaps < row.Len() {
			continue
		}
		binCount := (row.End + d.BinWidth - 1) / d.BinWidth
		d.Sequences = append(d.Sequences, sequenceDensity{
			Name: row.Chrom, End: row.End,
			IslandBases: row.coverage.islands.rebin(binCount, d.BinWidth),
			GapBases:    row.coverage.gaps.rebin(binCount, d.BinWidth),
		})
	}
	return d
}
