package bed

import (
	"fmt"
	"io"
	"strconv"
)

// NewCpGIslandExtWriter returns a writer of UCSC's cpgIslandExt table, without its bin
// column and in its own arithmetic: obsExp has the precision of a float32, and gcNum
// comes from the rounded perGc.
func NewCpGIslandExtWriter(w io.Writer) *Writer[Region] {
	return newBEDWriter(w, func(b []byte, r Region) []byte {
		if r.Label == Island {
			b = fmt.Appendf(b, "CpG: %d", r.CpG)
		} else {
			b = r.appendName(b)
		}
		var obsExp float32
		if r.C*r.G > 0 {
			obsExp = float32(r.CpG) / (float32(r.C*r.G) / float32(r.Bases))
		}
		// ParseFloat cannot fail on the output of FormatFloat.
		perGC, _ := strconv.ParseFloat(strconv.FormatFloat(r.PercentGC(), 'f', 1, 64), 64)
		return fmt.Appendf(b, "\t%d\t%d\t%.0f\t%.1f\t%.1f\t%.2f",
			r.Len(), r.CpG, float64(r.Bases)*perGC*0.01, r.PercentCpG(), perGC, obsExp)
	})
}
