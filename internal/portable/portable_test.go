package portable

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCloseToPackageMathAndTheSameEverywhere(t *testing.T) {
	rng, hash := rand.New(rand.NewPCG(1, 1)), uint64(0)
	check := func(name string, x, actual, expected float64) {
		t.Helper()
		if distance := int64(math.Float64bits(actual) - math.Float64bits(expected)); max(distance, -distance) > 2 {
			t.Fatalf("%s(%g) = %g, expected %g", name, x, actual, expected)
		}
		hash = hash*31 + math.Float64bits(actual)
	}
	for range 100000 {
		x := math.Ldexp(float64(rng.Float64()*1400)-700, -rng.IntN(20))
		check("Exp", x, Exp(x), math.Exp(x))
		check("Log", Exp(x), Log(Exp(x)), math.Log(Exp(x)))
	}
	if expected := uint64(0x99a8f6a76930a6cd); hash != expected {
		t.Errorf("the bits hash to %#x, expected %#x", hash, expected)
	}
}

func TestSpecialValues(t *testing.T) {
	inf := math.Inf(1)
	for x, expected := range map[float64]float64{
		-inf: 0, -746: 0, -745: math.SmallestNonzeroFloat64, 0: 1, 709.9: inf, inf: inf,
	} {
		if actual := Exp(x); actual != expected {
			t.Errorf("Exp(%g) = %g, expected %g", x, actual, expected)
		}
	}
	for x, expected := range map[float64]float64{
		0: -inf, math.SmallestNonzeroFloat64: -1074 * math.Ln2, 1: 0, 2: math.Ln2, inf: inf,
	} {
		if actual := Log(x); actual != expected {
			t.Errorf("Log(%g) = %g, expected %g", x, actual, expected)
		}
	}
	if !math.IsNaN(Exp(math.NaN())) || !math.IsNaN(Log(-1)) {
		t.Error("a number comes of none")
	}
}
