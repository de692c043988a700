package bed

import (
	"math"
	"strconv"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6}

// AppendDecimal appends value with the given number of digits after the point. The result is
// that of strconv.AppendFloat(b, value, 'f', digits, 64), which is slower.
func AppendDecimal(b []byte, value float64, digits int) []byte {
	if digits < 1 || digits >= len(powersOfTen) || math.Signbit(value) {
		return strconv.AppendFloat(b, value, 'f', digits, 64)
	}
	// Rounding is monotonic, so the rounded product lies on the same side of a half as the exact
	// one, unless it equals the half. The conversion forbids a fused multiply-add.
	scaled := float64(value * powersOfTen[digits])
	units := uint32(scaled)
	remainder := scaled - float64(units)
	if !(scaled < math.MaxUint32) || remainder == 0.5 {
		return strconv.AppendFloat(b, value, 'f', digits, 64)
	}
	if remainder > 0.5 {
		units++
	}

	var text [11]byte // ten digits and the point
	start, point := len(text), len(text)-1-digits
	for units > 0 || start >= point {
		start--
		if start == point {
			text[start] = '.'
			continue
		}
		text[start] = '0' + byte(units%10)
		units /= 10
	}
	return append(b, text[start:]...)
}
