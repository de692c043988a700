package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The projection is the only separable matrix whose residuals sum to zero in every row and column.
func TestProjectSeparableSolvesLeastSquares(t *testing.T) {
	forEachSeed(t, 30, func(t *testing.T, rng *rand.Rand) {
		n := 1 + rng.IntN(8)
		original, projected := newMatrix(n, n, 0.0), newMatrix(n, n, 0.0)
		for i, row := range original {
			for j := range row {
				row[j] = rng.NormFloat64()
			}
			copy(projected[i], row)
		}
		ProjectSeparable(projected)
		for i := range n {
			rowResidual, columnResidual := 0.0, 0.0
			for j := range n {
				rowResidual += projected[i][j] - original[i][j]
				columnResidual += projected[j][i] - original[j][i]
			}
			assertNear(t, "diagonal", projected[i][i], original[i][i], 0)
			assertNear(t, "row residual", rowResidual, 0, 1e-12)
			assertNear(t, "column residual", columnResidual, 0, 1e-12)
		}
		if p := projected; n >= 4 {
			order := rng.Perm(n)
			i, j, k, l := order[0], order[1], order[2], order[3]
			assertNear(t, "interaction", p[i][k]+p[j][l], p[i][l]+p[j][k], 1e-12)
			assertNear(t, "cycle", p[i][j]+p[j][k]+p[k][i], p[j][i]+p[k][j]+p[i][k], 1e-12)
		}
	})
}

func TestRoundedScoresAreExactlySeparableAndSymmetric(t *testing.T) {
	forEachSeed(t, 30, func(t *testing.T, rng *rand.Rand) {
		config := modelConfig{states: 8, symbols: 4, selfWeight: 30, biases: true, symmetric: true, separable: true}
		config.coarse = rng.IntN(2) == 0
		m := config.newModel(rng)
		s := getDecoderScores(m, nil)
		roundScores(s, m.params)
		order, score := rng.Perm(config.states), s.transition
		i, j, k, l := order[0], order[1], order[2], order[3]
		assertNear(t, "interaction", score[i][k]+score[j][l], score[i][l]+score[j][k], 0)
		assertNear(t, "reverse switch", score[i][j], score[j][i], 0)
	})
}

func TestSeparableModelNeedsEverySwitch(t *testing.T) {
	params := newChainModel(2, 0.5).Params()
	params.Separable = true
	if _, err := New(params); err == nil || !strings.Contains(err.Error(), `a transition from "1" to "background"`) {
		t.Errorf("error = %v", err)
	}
}

// newSeparableModel returns a model in which a switch from state i to state j costs
// terms[i] + terms[j] nats, and state j emits symbol j for emissionGap nats less than the others do.
func newSeparableModel(terms []float64, emissionGap float64) *Model {
	n := len(terms)
	uniform := newMatrix(n, n, 1/float64(n))
	params := must(Dense(uniform[0], uniform, uniform)).Params()
	params.Coarse, params.Separable = true, true
	for j := range params.States {
		state := &params.States[j]
		state.KmerBias = make([]float64, n)
		state.KmerBias[j] = emissionGap
		for i := range state.From {
			if i != j {
				state.From[i].Bias = -terms[i] - terms[j]
			}
		}
	}
	return must(New(params))
}

func TestSeparableKernelAtItsLimits(t *testing.T) {
	const unit = 1.0 / 512
	for name, test := range map[string]struct {
		terms       []float64
		emissionGap float64
		expected    bool
	}{
		"zero term":       {[]float64{0, 2, 3, 2}, 1, true},
		"negative term":   {[]float64{-unit, 2, 3, 2}, 1, false},
		"at cost limit":   {[]float64{1, 2, 31, 2}, 2 - unit, true},
		"over cost limit": {[]float64{1, 2, 31, 2}, 2, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := newSeparableModel(test.terms, test.emissionGap)
			if !m.UsesSIMD() || m.UsesSeparableKernel() != test.expected {
				t.Fatalf("UsesSIMD = %t and UsesSeparableKernel = %t", m.UsesSIMD(), m.UsesSeparableKernel())
			}
			forEachSeed(t, 5, func(t *testing.T, rng *rand.Rand) {
				var obs []byte
				for range 40 {
					obs = append(obs, slices.Repeat([]byte{byte(rng.IntN(4))}, 1+rng.IntN(1+rng.IntN(150)))...)
				}
				checkStream(t, rng, m, obs)
			})
		})
	}
}

// withProjectedBiases returns a copy of p whose edge biases make the switch scores separable.
// Each State.From must list every state in order.
func withProjectedBiases(p Params) Params {
	p = p.clone()
	scores := newMatrix(len(p.States), len(p.States), 0.0)
	for j, state := range p.States {
		for i, edge := range state.From {
			scores[i][j] = math.Log(edge.P) + edge.Bias
		}
	}
	ProjectSeparable(scores)
	for j, state := range p.States {
		for i, edge := range state.From {
			state.From[i].Bias = scores[i][j] - math.Log(edge.P)
		}
	}
	return p
}

// A label stream skips the traceback where the last state, which has a label of its own, stays far behind. The runs of
// that state's symbol have lengths around that at which it takes the lead, and lie at every offset in a block.
func TestLabelStreamSkipsOnlyWithinOneLabel(t *testing.T) {
	forEachSeed(t, 40, func(t *testing.T, rng *rand.Rand) {
		rareTerm := float64(2 + rng.IntN(5))
		params := newSeparableModel([]float64{1, float64(rng.IntN(3)), 1.5, rareTerm}, 1).Params()
		for j := range 3 {
			params.States[j].Label = "background"
		}
		m := must(New(params))
		var obs []byte
		for range 12 {
			for range rng.IntN(2000) {
				obs = append(obs, slices.Repeat([]byte{byte(rng.IntN(3))}, 1+rng.IntN(8))...)
			}
			obs = append(obs, slices.Repeat([]byte{3}, 2*int(rareTerm)+rng.IntN(6))...)
		}
		expected, _ := checkViterbi(t, m, obs)
		for _, run := range must(decodeInWindows(m, m.NewLabelStream(), obs)) {
			path := expected[run.Start:run.End]
			hasOtherLabel := slices.ContainsFunc(path, func(j int) bool { return m.Label(j) != m.Label(run.State) })
			if path[0] != run.State || hasOtherLabel {
				t.Fatalf("run %v differs from the Viterbi path", run)
			}
		}
	})
}
