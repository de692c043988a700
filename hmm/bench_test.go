package hmm

import (
	"math/rand/v2"
	"testing"
)

// newBenchmarkInput returns a model with rare switches, of order 4 and one window drawn from it.
func newBenchmarkInput(states int, coarse bool) (*Model, Window) {
	rng := rand.New(rand.NewPCG(1, 1))
	config := modelConfig{states: states, symbols: 4, order: 4, selfWeight: 5000, coarse: coarse, symmetric: true}
	m := config.newModel(rng)
	length, _ := m.WindowSize()
	obs, _ := m.Sample(rng, length)
	return m, Window{Obs: obs, To: length}
}

func BenchmarkDecoder(b *testing.B) {
	for _, c := range []struct {
		name              string
		states            int
		coarse, separable bool
	}{
		{"separable", 8, true, true}, {"dense", 8, true, false},
		{"general", 8, false, false}, {"two-state", 2, false, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			m, w := newBenchmarkInput(c.states, c.coarse)
			params := m.Params()
			params.Separable = c.separable
			m = must(New(params))
			d, pieces := m.NewDecoder(), []Piece{{Window: w}}
			b.SetBytes(int64(w.To))
			for b.Loop() {
				d.Decode(pieces)
			}
		})
	}
}

func BenchmarkSmoother(b *testing.B) {
	m, w := newBenchmarkInput(8, true)
	s := m.NewPosteriorStream(PosteriorOutput{Percent: func(int, int) {}, Tracked: []bool{true}}).NewSmoother()
	pieces := []Piece{{Window: w}}
	b.SetBytes(int64(w.To))
	for b.Loop() {
		s.Smooth(pieces)
	}
}

// BenchmarkAddConstrained counts short windows, as training does.
func BenchmarkAddConstrained(b *testing.B) {
	const length = 2000
	m, w := newBenchmarkInput(8, true)
	g, c, sum := must(m.NewLabelConstraints(newMatrix(3, 8, -0.1), true)), m.NewCounts(), m.NewCounts()
	b.SetBytes(length)
	for i := 0; b.Loop(); i = (i + 1) % (w.To / length) {
		c.Reset()
		must(c.AddConstrained(g, w.Obs[i*length:][:length], []ClassSpan{{500, 0}, {1500, 1}, {length, 2}}))
		sum.Add(c)
	}
}

func BenchmarkNewLabelConstraints(b *testing.B) {
	m, _ := newBenchmarkInput(8, true)
	for b.Loop() {
		must(must(New(m.params)).NewLabelConstraints(newMatrix(3, 8, -0.1), true))
	}
}
