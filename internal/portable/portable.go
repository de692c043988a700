// Package portable computes the exponential and the logarithm with the same bits on every
// CPU, within two units in the last place. Those of package math differ between CPUs,
// and even between models of one.
//
// Every product is converted before it is added, which keeps a compiler from fusing the two.
package portable

import "math"

// ln 2, split into a part whose multiples are exact and a remainder.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// addProduct returns a + b*x.
func addProduct(a, b, x float64) float64 { return a + float64(b*x) }

// Exp returns e to the power x.
func Exp(x float64) float64 {
	switch {
	case x < -746:
		return 0
	case !(x < 710):
		return x * math.Inf(1)
	}
	// exp(x) = 2^k exp(r), with r small enough for 14 terms of Taylor's series.
	const rounder = 0x1.8p52 // Adding it leaves no bits for a fraction.
	k := addProduct(rounder, x, math.Log2E) - rounder
	r := addProduct(addProduct(x, k, -ln2High), k, -ln2Low)
	r2 := float64(r * r)
	r4 := float64(r2 * r2)
	low := addProduct(addProduct(1./2, 1./6, r), addProduct(1./24, 1./120, r), r2)
	middle := addProduct(addProduct(1./720, 1./5040, r), addProduct(1./40320, 1./362880, r), r2)
	high := addProduct(addProduct(1./3628800, 1./39916800, r), addProduct(1./479001600, 1./6227020800, r), r2)
	y := 1 + addProduct(r, addProduct(low, addProduct(middle, high, r4), r4), r2)
	half := int64(k) / 2 // 2^k itself may be out of range.
	return float64(y * powerOfTwo(half) * powerOfTwo(int64(k)-half))
}

func powerOfTwo(k int64) float64 { return math.Float64frombits(uint64(k+1023) << 52) }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x) // an infinity, or not a number
	}
	m, k := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, k = m+m, k-1
	}
	// log(m) = 2 atanh(s) = 2s + s*series, where 2s = f - s*f.
	f := m - 1
	s := f / (2 + f)
	s2 := float64(s * s)
	s4 := float64(s2 * s2)
	s8 := float64(s4 * s4)
	low := addProduct(addProduct(2./3, 2./5, s2), addProduct(2./7, 2./9, s2), s4)
	middle := addProduct(addProduct(2./11, 2./13, s2), addProduct(2./15, 2./17, s2), s4)
	high := addProduct(addProduct(2./19, 2./21, s2), 2./23, s4)
	series := float64(s2 * addProduct(low, addProduct(middle, high, s8), s8))
	return addProduct(addProduct(addProduct(f, s, series-f), float64(k), ln2Low), float64(k), ln2High)
}
