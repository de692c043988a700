package kernel

// These loops fix the order of their additions, and convert each product so that no
// compiler fuses it with a sum.

// PanelWidth is the number of columns of a dense matrix that are stored and processed together.
const PanelWidth = 8

// A Panel is PanelWidth consecutive columns of one row.
type Panel [PanelWidth]float64

// A vector is to be rescaled when its first element leaves this range.
const (
	minMagnitude = 0x1p-128
	maxMagnitude = 0x1p+128
)

// A Sweep holds the vectors of one pass over n positions, for the positions from -1 to n.
type Sweep struct {
	Width             int
	Entering, Leaving []float64
}

// GetEntering returns the vector that enters a position.
func (s *Sweep) GetEntering(t int) []float64 { return s.Entering[(t+1)*s.Width:][:s.Width] }

// GetLeaving returns the vector that leaves a position, after its emission.
func (s *Sweep) GetLeaving(t int) []float64 { return s.Leaving[(t+1)*s.Width:][:s.Width] }

// A positionStep advances a sweep from position t, whose emission probabilities are at the
// start of emissions, to position next.
type positionStep func(s *Sweep, matrix, emissions []float64, t, next int)

func stepPosition(s *Sweep, matrix, emissions []float64, t, next int) {
	w, entering, leaving := s.Width, s.GetEntering(t), s.GetLeaving(t)
	for j, e := range emissions[:w] {
		leaving[j] = entering[j] * e
	}
	for column := 0; column < w; column += PanelWidth {
		weightedSum((*Panel)(s.GetEntering(next)[column:]), leaving, 1, matrix[column*w:], PanelWidth, w)
	}
}

// multiply runs up to n positions of a sweep, from position t on. It stops after a position
// whose result is out of range, and returns the number of positions that it has run.
func (f positionStep) multiply(s *Sweep, matrix, emissions []float64, emissionIDs []int32, t, step, n int) int {
	for done := 1; ; done++ {
		f(s, matrix, emissions[int(emissionIDs[t])*s.Width:], t, t+step)
		t += step
		if done == n || isOutOfRange(s.GetEntering(t)) {
			return done
		}
	}
}

func isOutOfRange(v []float64) bool { return v[0] < minMagnitude || v[0] > maxMagnitude }

// multiplyBoth is multiply for a forward and a backward sweep of one panel, which have
// each run done positions. It returns the new value of done. A sweep is bound by instruction
// latency, so two interleaved sweeps take no longer than one.
func (f positionStep) multiplyBoth(
	forward, backward *Sweep, matrices *[2][]float64, emissions []float64, emissionIDs []int32, done int,
) int {
	for {
		f.multiply(forward, matrices[0], emissions, emissionIDs, done, 1, 1)
		f.multiply(backward, matrices[1], emissions, emissionIDs, len(emissionIDs)-1-done, -1, 1)
		done++
		if done == len(emissionIDs) || isOutOfRange(forward.GetEntering(done)) ||
			isOutOfRange(backward.GetEntering(len(emissionIDs)-1-done)) {
			return done
		}
	}
}

// addRows adds, for each of one or more emission IDs, the first n elements of the next of
// rows to the row of table with that index.
func addRows(table []float64, emissionIDs []int32, rows []float64, n, width int) {
	for t, emissionID := range emissionIDs {
		sums := table[int(emissionID)*n:][:n]
		for j, x := range rows[t*width:][:n] {
			sums[j] += x
		}
	}
}

// weightedSum sets dst to the sum of n rows, each times its weight. Rows and
// weights are the given strides apart. Even and odd rows are summed separately.
func weightedSum(dst *Panel, weights []float64, weightStride int, rows []float64, rowStride, n int) {
	*dst = Panel{}
	for parity := range 2 {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for i := parity; i < n; i += 2 {
			w, r := weights[i*weightStride], (*Panel)(rows[i*rowStride:])
			s0, s1, s2, s3 = s0+float64(w*r[0]), s1+float64(w*r[1]), s2+float64(w*r[2]), s3+float64(w*r[3])
			s4, s5, s6, s7 = s4+float64(w*r[4]), s5+float64(w*r[5]), s6+float64(w*r[6]), s7+float64(w*r[7])
		}
		dst[0], dst[1], dst[2], dst[3] = dst[0]+s0, dst[1]+s1, dst[2]+s2, dst[3]+s3
		dst[4], dst[5], dst[6], dst[7] = dst[4]+s4, dst[5]+s5, dst[6]+s6, dst[7]+s7
	}
}

// normalizeProducts takes a and b as vectors of the given width. It divides
// each vector of b by its inner product with that of a, and sets dst to a times
// b. It returns false if an inner product is zero.
func normalizeProducts(dst, a, b []float64, width int) bool {
	for ; len(dst) > 0; dst, a, b = dst[width:], a[width:], b[width:] {
		var s0, s1, s2, s3 float64
		for j := 0; j < width; j += 4 {
			x, y := (*[4]float64)(a[j:]), (*[4]float64)(b[j:])
			s0, s1, s2, s3 = s0+float64(x[0]*y[0]), s1+float64(x[1]*y[1]), s2+float64(x[2]*y[2]), s3+float64(x[3]*y[3])
		}
		sum := (s0 + s2) + (s1 + s3)
		if sum == 0 {
			return false
		}
		inverse := 1 / sum
		for j := range width {
			b[j] *= inverse
			dst[j] = a[j] * b[j]
		}
	}
	return true
}
