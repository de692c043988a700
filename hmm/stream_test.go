package hmm

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// decodeInPieces decodes sequences in random pieces, given to the decoder in random groups,
// and returns the state of the run at each position.
func decodeInPieces(t *testing.T, rng *rand.Rand, m *Model, s *Stream, sequences ...[]byte) (path []int, err error) {
	t.Helper()
	var pieces []Piece
	for _, obs := range sequences {
		pieces = append(pieces, splitRandomly(rng, obs, m.params.Order)...)
	}
	d := s.NewDecoder()
	for group := range slices.Chunk(pieces, 1+rng.IntN(20)) {
		d.Decode(group)
	}
	var runs []Run
	var boundaries map[int64]bool
	var pos, end int64
	for i := range pieces {
		p := &pieces[i]
		if p.From == 0 {
			boundaries, pos, end = map[int64]bool{}, 0, 0
		}
		if runs, err = s.Append(runs[:0], p); err != nil {
			return nil, err
		}
		for _, position := range append(s.AppendBoundaries(nil), p.To) {
			boundaries[pos+int64(position-p.From)] = true
		}
		pos += int64(p.To - p.From)
		for _, r := range runs {
			if r.Start != end || r.End <= r.Start || !boundaries[r.End] {
				t.Fatalf("run %v is empty, does not follow position %d, or does not end at a boundary", r, end)
			}
			path, end = append(path, slices.Repeat([]int{r.State}, int(r.End-r.Start))...), r.End
		}
	}
	return path, nil
}

// checkStream compares both kinds of stream with Viterbi, which is itself compared with the reference implementation.
func checkStream(t *testing.T, rng *rand.Rand, m *Model, sequences ...[]byte) {
	t.Helper()
	var byState, byLabel []int
	var expectedErr error
	for _, obs := range sequences {
		path, err := checkViterbi(t, m, obs)
		expectedErr = err
		if err != nil {
			byState, byLabel = nil, nil
			break
		}
		byState = append(byState, path...)
		for position, state := range path {
			if position > 0 && m.Label(state) == m.Label(path[position-1]) {
				state = byLabel[len(byLabel)-1]
			}
			byLabel = append(byLabel, state)
		}
	}
	check := func(s *Stream, expected []int) {
		actual, err := decodeInPieces(t, rng, m, s, sequences...)
		if !reflect.DeepEqual(err, expectedErr) || !slices.Equal(actual, expected) {
			t.Fatalf("the path of %d states differs from Viterbi's of %d; error %v, expected %v", len(actual),
				len(expected), err, expectedErr)
		}
	}
	check(m.NewStream(), byState)
	check(m.NewLabelStream(), byLabel)
}

func TestSIMDStreamEqualsViterbi(t *testing.T) {
	forEachSeed(t, 60, func(t *testing.T, rng *rand.Rand) {
		m := generateSIMDConfig(rng).newModel(rng)
		if !m.UsesSIMD() || m.UsesSeparableKernel() != m.params.Separable {
			t.Fatalf("UsesSIMD = %t and UsesSeparableKernel = %t", m.UsesSIMD(), m.UsesSeparableKernel())
		}
		checkStream(t, rng, m, generateSequence(rng, m, 1+rng.IntN(5000)), generateSequence(rng, m, 1+rng.IntN(40)),
			generateSequence(rng, m, 1+rng.IntN(900)))
	})
}

func TestStreamEqualsViterbi(t *testing.T) {
	forEachSeed(t, 60, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 12)
		checkStream(t, rng, m, generateSequence(rng, m, 1+rng.IntN(20)), generateSequence(rng, m, 1+rng.IntN(3000)))
	})
}

// newTwoStateModel returns a coarse model of two states that differ only on symbols 0 and 1,
// by emissionGap nats, and switch at a cost of switchCost.
func newTwoStateModel(switchCost, emissionGap float64) *Model {
	switchProbability, low := 1/(1+math.Exp(switchCost)), 0.5/(1+math.Exp(emissionGap))
	p := must(Dense([]float64{0.5, 0.5},
		[][]float64{{1 - switchProbability, switchProbability}, {switchProbability, 1 - switchProbability}},
		[][]float64{{0.5 - low, low, 0.5}, {low, 0.5 - low, 0.5}})).Params()
	p.Coarse = true
	return must(New(p))
}

func TestSIMDViterbiAtCostLimit(t *testing.T) {
	const limit = SIMDMaxCost
	if newTwoStateModel(limit-16*4+1.0/512, 4).UsesSIMD() {
		t.Error("a model past the limit uses SIMD")
	}
	m := newTwoStateModel(limit-16*4, 4)
	if !m.UsesSIMD() {
		t.Fatal("a model at the limit does not use SIMD")
	}
	forEachSeed(t, 25, func(t *testing.T, rng *rand.Rand) {
		var obs []byte
		for range 100 {
			obs = append(obs, slices.Repeat([]byte{byte(rng.IntN(3))}, 1+rng.IntN(50))...)
		}
		checkStream(t, rng, m, obs)
	})
}

func TestPathsThatNeverMerge(t *testing.T) {
	m := newTwoStateModel(20, 1)
	tiedSymbols := slices.Repeat([]byte{2}, 20000)
	forEachSeed(t, 3, func(t *testing.T, rng *rand.Rand) {
		// The first symbol leaves a cost difference that no overlap recovers, and the last overturn it.
		checkStream(t, rng, m, slices.Concat([]byte{1}, tiedSymbols),
			slices.Concat([]byte{1}, tiedSymbols, []byte{0, 0}))
	})

	s, d := m.NewStream(), m.NewDecoder()
	pieces := make([]Piece, 1)
	appendPiece := func(from int) {
		pieces[0].Window = Window{tiedSymbols[:300], from, 200}
		d.Decode(pieces)
		if runs := must(s.Append(nil, &pieces[0])); len(runs) > 0 {
			t.Fatalf("the runs %v are final", runs)
		}
	}
	appendPiece(0)
	if bytes := measureAllocatedBytes(func() {
		for range 10000 {
			appendPiece(100)
		}
	}); bytes > 1<<16 {
		t.Errorf("two runs take %d bytes", bytes)
	}
}

// measureAllocatedBytes returns the number of bytes that f allocates.
func measureAllocatedBytes(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// decodeInWindows decodes obs in windows of the model's size.
func decodeInWindows(m *Model, s *Stream, obs []byte) (runs []Run, err error) {
	length, overlap := m.WindowSize()
	d, pieces := s.NewDecoder(), make([]Piece, 1)
	for from := 0; from < len(obs) && err == nil; from += length {
		lo, to := max(from-overlap, 0), min(from+length, len(obs))
		pieces[0].Window = Window{obs[lo:min(to+overlap, len(obs))], from - lo, to - lo}
		d.Decode(pieces)
		runs, err = s.Append(runs, &pieces[0])
	}
	return runs, err
}

func TestStreamRejectsTooManyUnmergedRuns(t *testing.T) {
	for _, n := range []int{3, 8} {
		start, from, emission := make([]float64, n), make([][]Edge, n), make([][]float64, n)
		for j := range n {
			start[j], from[j], emission[j] = 1/float64(n), []Edge{{State: (j + 1) % n, P: 1}}, []float64{1}
		}
		m := must(Sparse(start, from, emission))
		_, err := decodeInWindows(m, m.NewLabelStream(), make([]byte, 1<<21))
		if err == nil ||
			!strings.Contains(err.Error(), "not merged since position 0, and are past the limit of 1048576 runs") {
			t.Errorf("a cycle of %d states: error %v", n, err)
		}
	}
}

func TestLongChainTakesLittleMemory(t *testing.T) {
	const n = 2000
	obs := slices.Concat(make([]byte, 1000), slices.Repeat([]byte{1}, 3000), make([]byte, 1000),
		slices.Repeat([]byte{1}, 500), make([]byte, 3000))
	expected := []Run{{0, 0, 1000}, {1, 1000, 4000}, {0, 4000, 8500}}
	for _, selfWeight := range []float64{0, 0.1} {
		m := newChainModel(n, selfWeight)
		bytes := measureAllocatedBytes(func() {
			if runs := must(decodeInWindows(m, m.NewLabelStream(), obs)); !slices.Equal(runs, expected) {
				t.Errorf("runs %v, expected %v", runs, expected)
			}
		})
		if bytes > 20<<20 {
			t.Errorf("%d states that stay with probability %g take %d MB", n, selfWeight, bytes>>20)
		}
	}
}

func TestAppendDoesNotModifyPiece(t *testing.T) {
	m := newTwoStateModel(20, 1)
	obs := slices.Concat([]byte{1}, slices.Repeat([]byte{2}, 300))
	decoded := func() []Piece {
		// The estimate of the second piece's entry costs is wrong.
		pieces := []Piece{{Window: Window{obs, 0, 100}}, {Window: Window{obs[50:], 50, 150}}}
		m.NewDecoder().Decode(pieces)
		return pieces
	}
	s, pieces := m.NewStream(), decoded()
	must(s.Append(nil, &pieces[0]))
	must(s.Append(nil, &pieces[1]))
	if !reflect.DeepEqual(pieces, decoded()) {
		t.Error("the pieces have changed")
	}
}

func TestSynchronizingSequenceMakesSidesIndependent(t *testing.T) {
	synchronizingCount := 0
	forEachSeed(t, 200, func(t *testing.T, rng *rand.Rand) {
		m := generateModel(rng, 6)
		middle := generateSequence(rng, m, 1+rng.IntN(1000))
		if !m.NewStream().IsSynchronizing(middle) {
			return
		}
		before, after := generateSequence(rng, m, 200), generateSequence(rng, m, 200)
		fullPath, _, err := m.Viterbi(slices.Concat(before, middle, after))
		if err != nil {
			return
		}
		synchronizingCount++
		for _, other := range [][]byte{nil, generateSequence(rng, m, 100)} {
			path, _, err := m.Viterbi(slices.Concat(other, middle, after))
			if err == nil && !slices.Equal(path[len(path)-200:], fullPath[len(fullPath)-200:]) {
				t.Error("the path after depends on what is before")
			}
			path, _, err = m.Viterbi(slices.Concat(before, middle, other))
			if err == nil && !slices.Equal(path[:200], fullPath[:200]) {
				t.Error("the path before depends on what is after")
			}
		}
	})
	if synchronizingCount < 50 {
		t.Errorf("only %d sequences are synchronizing", synchronizingCount)
	}
	if newTwoStateModel(20, 1).NewStream().IsSynchronizing(slices.Repeat([]byte{2}, 1000)) {
		t.Error("symbols on which two states tie are synchronizing")
	}
}
