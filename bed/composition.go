package bed

// A Composition counts the bases of some DNA.
type Composition struct {
	Bases int64 // positions, unknown bases included
	C, G  int64
	CpG   int64 // pairs that lie wholly inside
}

// Add adds the counts of o to c.
func (c *Composition) Add(o Composition) {
	c.Bases += o.Bases
	c.C += o.C
	c.G += o.G
	c.CpG += o.CpG
}

// SumCompositions returns the sum of the counts of all compositions.
func SumCompositions(compositions []Composition) (sum Composition) {
	for _, c := range compositions {
		sum.Add(c)
	}
	return sum
}

// PercentGC returns the percentage of positions that are C or G (UCSC's perGc).
func (c Composition) PercentGC() float64 { return divide(float64(100*(c.C+c.G)), float64(c.Bases)) }

// PercentCpG returns the percentage of positions that lie in a CpG (UCSC's perCpg).
func (c Composition) PercentCpG() float64 { return divide(float64(200*c.CpG), float64(c.Bases)) }

// ObsExp returns the ratio of observed to expected CpGs, CpG·length/(C·G), or 0
// where no CpG is expected.
func (c Composition) ObsExp() float64 {
	return divide(float64(c.CpG)*float64(c.Bases), float64(c.C)*float64(c.G))
}

// divide returns a/b, or 0 if b is 0.
func divide(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
