package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"
)

// checkMatchesPortable checks that the best kernels give the portable ones' bits, on the inputs
// that run makes from each seed.
func checkMatchesPortable(t *testing.T, run func(s Set, rng *rand.Rand) []any) {
	t.Helper()
	for seed := range uint64(200) {
		actual, expected := run(Best, rand.New(rand.NewPCG(seed, 1))), run(portable, rand.New(rand.NewPCG(seed, 1)))
		for i := range expected {
			if !reflect.DeepEqual(actual[i], expected[i]) {
				t.Fatalf("seed %d, result %d:\nactual   %v\nexpected %v", seed, i, actual[i], expected[i])
			}
		}
	}
}

func generateSlice[T any](n int, generate func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = generate()
	}
	return values
}

func TestComputeKmersAndIsValid(t *testing.T) {
	checkMatchesPortable(t, func(s Set, rng *rand.Rand) []any {
		symbolCount, order := 1+rng.IntN(4), rng.IntN(6)
		if rng.IntN(4) == 0 {
			symbolCount, order = 1+rng.IntN(255), rng.IntN(2)
		}
		kmers := make([]uint16, 1+rng.IntN(150))
		obs := generateSlice(len(kmers)+order, func() byte { return byte(rng.IntN(symbolCount+1) - 1) })
		obs[rng.IntN(len(obs))] = byte(symbolCount - rng.IntN(2))
		s.ComputeKmers(kmers, obs, order, symbolCount)
		return []any{kmers, s.IsValid(obs, symbolCount)}
	})
}

func TestViterbiKernels(t *testing.T) {
	checkMatchesPortable(t, func(s Set, rng *rand.Rand) []any {
		const blockCount, kmerCount = 40, 30
		stateCount, maxSwitch := 1+rng.IntN(MaxStates), int64(2)<<rng.IntN(15)
		generateEvenCost := func(limit int64) int64 { return rng.Int64N(limit) &^ 1 }
		generateCosts := func(zeroState int, limit int64) Vector {
			costs := generateSlice(stateCount, func() int64 { return generateEvenCost(limit) })
			costs[zeroState] = 0
			return NewVector(costs)
		}
		emissions := generateSlice(kmerCount, func() Vector {
			return generateCosts(rng.IntN(stateCount), min(maxSwitch, 2048))
		})
		into := make([]Vector, stateCount)
		for j := range into {
			into[j] = generateCosts(j, maxSwitch)
		}
		dense := NewDenseCosts(into, emissions)
		switchCosts := generateSlice(stateCount, func() int64 { return generateEvenCost(maxSwitch) })
		separable := NewSeparableCosts(switchCosts, emissions)
		dense.kernels, separable.kernels = &s.dense, &s.separable

		var outputs []any
		for _, c := range []*SIMDCosts{dense, separable} {
			kmers := generateSlice(blockCount*BlockLength, func() uint16 { return uint16(rng.IntN(kmerCount)) })
			var lanes Lanes
			for lane := range LaneCount {
				lanes.Costs[lane] = generateCosts(rng.IntN(stateCount), maxSwitch)
				lanes.Block[lane] = lane * blockCount / LaneCount
			}
			results := BlockResults{make([]Vector, blockCount), make([]SwitchMask, blockCount)}
			c.Advance(&lanes, blockCount/LaneCount, kmers, results)
			var trace BlockTrace
			c.Replay(&trace, &results.Checkpoints[3], (*BlockKmers)(kmers[3*BlockLength:]))

			// The results are defined only for the states that the model has.
			for _, v := range slices.Concat(lanes.Costs[:], results.Checkpoints, trace.Leaving[:]) {
				outputs = append(outputs, v[:stateCount])
			}
			for _, mask := range append(results.Switches, trace.Switches[:]...) {
				outputs = append(outputs, uint(mask)%(1<<(2*stateCount)))
			}
		}
		return outputs
	})
}

func TestSumKernels(t *testing.T) {
	checkMatchesPortable(t, func(s Set, rng *rand.Rand) []any {
		const n, kmerCount = 5, 30
		states, spread := 1+rng.IntN(MaxStates), 1+rng.IntN(130)
		factors := func(bits int) (v Sums) {
			for j := range states {
				v[j] = float32(math.Ldexp(0.5+rng.Float64()/2, -rng.IntN(bits)))
			}
			return v
		}
		sums := func() Sums {
			v := factors(spread)
			return NewSums(&[MaxStates]float64{float64(v[0]), float64(v[1]), float64(v[2]), 0, 0, 0, 0, float64(v[7])})
		}
		var transitions [MaxStates]Sums
		for i := range states {
			transitions[i] = factors(spread)
			transitions[i].scale(1. / 32)[i] = 1
		}
		f := NewSIMDFactors(&transitions, generateSlice(kmerCount, func() Sums { return factors(3) }))
		kmers := generateSlice(2*n*BlockLength, func() uint16 { return uint16(rng.IntN(kmerCount)) })
		l := SumLanes{[2]Sums{sums(), sums()}, [2]Sums{sums(), sums()}, [2]int{0, n}, [2]int{2*n - 1, n - 1}}
		blocks := make([]Block, 2*n)
		s.SumBlocks(f, &l, n, kmers, blocks)
		var rows BlockPosteriors
		s.ReplayPosteriors(f, &rows, &blocks[3].Forward, &blocks[4].Backward, (*BlockKmers)(kmers[3*BlockLength:]))
		var weights Sums
		weights[rng.IntN(states)] = 2
		return []any{l, blocks, rows, s.CountBounded(blocks, &weights)}
	})
}

func TestMatrixKernels(t *testing.T) {
	checkMatchesPortable(t, func(s Set, rng *rand.Rand) []any {
		const emissionCount = 5
		width, n := PanelWidth*(1+rng.IntN(3)), 1+rng.IntN(100)
		sweep := Sweep{width, generateSlice((n+2)*width, rng.Float64), generateSlice((n+2)*width, rng.Float64)}
		matrix, emissions := generateSlice(width*width, rng.Float64), generateSlice(emissionCount*width, rng.Float64)
		emissionIDs := generateSlice(n, func() int32 { return rng.Int32N(emissionCount) })
		done := []int{s.Multiply(&sweep, matrix, emissions, emissionIDs, 0, 1, n),
			s.Multiply(&sweep, matrix, emissions, emissionIDs, n-1, -1, n)}
		var sum Panel
		s.WeightedSum(&sum, sweep.Entering, width, sweep.Leaving, width, n)
		products := make([]float64, n*width)
		ok := s.NormalizeProducts(products, sweep.Entering, sweep.Leaving, width)
		s.AddRows(emissions, emissionIDs, products, width-rng.IntN(PanelWidth), width)
		return []any{done, sweep, sum, products, ok, emissions}
	})
}

func TestMultiplyBoth(t *testing.T) {
	checkMatchesPortable(t, func(s Set, rng *rand.Rand) []any {
		const emissionCount = 5
		n := 1 + rng.IntN(200)
		vectors := func(n int) []float64 { return generateSlice(n*PanelWidth, rng.Float64) }
		forward := Sweep{PanelWidth, vectors(n + 2), vectors(n + 2)}
		backward := Sweep{PanelWidth, vectors(n + 2), vectors(n + 2)}
		emissionIDs := generateSlice(n, func() int32 { return rng.Int32N(emissionCount) })
		done := s.MultiplyBoth(&forward, &backward, &[2][]float64{vectors(PanelWidth), vectors(PanelWidth)},
			vectors(emissionCount), emissionIDs, rng.IntN(n))
		return []any{done, forward, backward}
	})
}

func BenchmarkSumBlocks(b *testing.B) {
	const n = 1024
	rng, ones := rand.New(rand.NewPCG(1, 1)), Sums{1, 1, 1, 1, 1, 1, 1, 1}
	var transitions [MaxStates]Sums
	for i := range transitions {
		transitions[i] = ones
		transitions[i].scale(1e-3)[i] = 1
	}
	f, v := NewSIMDFactors(&transitions, slices.Repeat([]Sums{ones}, 1024)), NewSums(&[MaxStates]float64{1})
	kmers, blocks := generateSlice(2*n*BlockLength, func() uint16 { return uint16(rng.IntN(1024)) }), make([]Block, 2*n)
	b.SetBytes(int64(len(kmers)))
	for b.Loop() {
		lanes := SumLanes{[2]Sums{v, v}, [2]Sums{v, v}, [2]int{0, n}, [2]int{2*n - 1, n - 1}}
		Best.SumBlocks(f, &lanes, n, kmers, blocks)
	}
}

// When avo runs out of AVX2 registers, it silently allocates those of AVX-512.
func TestAVX2UsesNoAVX512Register(t *testing.T) {
	assembly, err := os.ReadFile("avx2_amd64.s")
	if found := regexp.MustCompile(`\b[XYZ](1[6-9]|[23]\d)\b`).Find(assembly); err != nil || found != nil {
		t.Errorf("register %q, error %v", found, err)
	}
}
