package hmm

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// generateSymmetricModel returns a symmetric model with biases, and a sequence for it.
func generateSymmetricModel(rng *rand.Rand) (*Model, []byte) {
	s := generateSIMDConfig(rng)
	s.symmetric, s.biases, s.hasTies, s.selfWeight = true, true, false, 30
	s.order, s.coarse = 2*rng.IntN(3), rng.IntN(2) == 0
	obs := make([]byte, 1+rng.IntN(1+rng.IntN(2000)))
	for t := range obs {
		obs[t] = byte(rng.IntN(s.symbols))
		if rng.IntN(50) == 0 {
			obs[t] = Unknown
		}
	}
	return s.newModel(rng), obs
}

func TestMirrorImageHasTheMirroredPath(t *testing.T) {
	forEachSeed(t, 50, func(t *testing.T, rng *rand.Rand) {
		m, obs := generateSymmetricModel(rng)
		image := mirrorSequence(m.params, obs)
		own, mirrored := must(m.Posteriors(obs)), must(m.Posteriors(image))
		for position, row := range own {
			for j, p := range row {
				if q := mirrored[len(obs)-1-position][j]; math.Abs(p-q) > 1e-9 {
					t.Fatalf("state %d at %d has probability %g, and in the mirror image %g", j, position, p, q)
				}
			}
		}
		if m.Params().Coarse { // Paths may tie.
			return
		}
		path, _, _ := m.Viterbi(obs)
		other, _, _ := m.Viterbi(image)
		slices.Reverse(other)
		if !slices.Equal(path, other) {
			t.Error("the paths differ")
		}
	})
}

func TestVersion2RoundTrip(t *testing.T) {
	forEachSeed(t, 20, func(t *testing.T, rng *rand.Rand) {
		m, _ := generateSymmetricModel(rng)
		params := m.Params()
		params.Separable = false
		m = must(New(params))
		var file bytes.Buffer
		must(m.WriteTo(&file))
		if !bytes.Contains(file.Bytes(), []byte(`"version": 2`)) {
			t.Error("the file is not of version 2")
		}
		if !reflect.DeepEqual(must(Read(&file)).Params(), m.Params()) {
			t.Error("the model has changed")
		}
	})
}
