package bed

// Island is the label of CpG islands. Their rows are named "CpG:<CpG count>";
// any other region is named by its label.
const Island = "island"

// An Interval is a range of positions in a sequence, 0-based and half-open.
type Interval struct {
	Chrom      string
	Start, End int64
}

// Len returns the number of positions in the interval.
func (iv Interval) Len() int64 { return iv.End - iv.Start }

// A Region is a labelled interval with the statistics of its bases.
type Region struct {
	Interval
	Composition
	Label string
	Score int  // 0 to 1000
	Edge  bool // the region touches a gap or an end of its sequence
	// RepeatFraction is the fraction of an island's known bases, from 0 to 1, that are covered by a
	// k-mer that occurs more than once in it. It is near 1 in a tandem array.
	RepeatFraction float64
}

// A Value is one interval of a numeric track.
type Value struct {
	Interval
	Value float64
}
