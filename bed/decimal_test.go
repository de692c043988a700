package bed

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestAppendDecimalMatchesStrconv(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), -0.0004, math.NaN(), math.Inf(1), 5e-324, 429496729.46, 1e300}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		// A tie between two outputs, its neighbours, a ratio of counts, and a number of any magnitude.
		tie := (float64(random.IntN(100_000)) + 0.5) / math.Pow10(1+random.IntN(6))
		values = append(values, tie, math.Nextafter(tie, 0), math.Nextafter(tie, 1e9),
			float64(random.IntN(1000))/float64(1+random.IntN(1000)), math.Ldexp(random.Float64(), random.IntN(80)-30))
	}
	for _, value := range values {
		for digits := range 8 {
			got, expected := AppendDecimal([]byte("x"), value, digits), "x"+strconv.FormatFloat(value, 'f', digits, 64)
			if string(got) != expected {
				t.Fatalf("%v to %d digits: got %s, expected %s", value, digits, got, expected)
			}
		}
	}
}

func BenchmarkAppendDecimal(b *testing.B) {
	var text []byte
	for i := 0; b.Loop(); i++ {
		text = AppendDecimal(text[:0], float64(i%1000)/7, 3)
	}
}
