package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/hmm"
)

func TestBiasBeyondSIMDRangeIsRejected(t *testing.T) {
	tr := must(newTrainer(newVertebrateModel(), Options{}))
	_, err := tr.buildModel(tr.applyOffset(tr.start, offset{baseBonus: -5}))
	assertErrorContains(t, err, "too far apart")
}

// randomizeScores changes params far more than training does.
func randomizeScores(params hmm.Params, random *rand.Rand) {
	for j := range params.States {
		state := &params.States[j]
		state.Bias.Symbol, state.Bias.Start = 0.05*random.NormFloat64(), -80*random.Float64()
		for kmer := range ensureKmerBiases(state) {
			state.KmerBias[kmer] = 3 * random.NormFloat64()
		}
		for _, table := range state.Emit {
			for row := range slices.Chunk(table, 4) {
				scaleProbability(row, random.IntN(4), math.Exp(4*random.NormFloat64()))
			}
		}
	}
	forEachSwitch(params, func(_ int, edge *hmm.Edge) { edge.Bias = 40 * random.NormFloat64() })
}

func TestBuildModelKeepsSIMD(t *testing.T) {
	for _, start := range []*hmm.Model{must(annotate.Model("mammal")), newVertebrateModel()} {
		tr := must(newTrainer(start, Options{}))
		for seed := range uint64(20) {
			params := start.Params()
			params.Separable = seed%2 == 0
			randomizeScores(params, rand.New(rand.NewPCG(seed, 1)))
			if !must(RoundModel(must(tr.buildModel(params)).Params())).UsesSIMD() {
				t.Errorf("%s, seed %d: the model does not use the SIMD kernel", params.Name, seed)
			}
		}
	}
}

// Most k-mers never occur in a tandem repeat, so their estimated costs would exceed the kernel's range.
func TestTandemRepeatKeepsSIMD(t *testing.T) {
	tr := must(newTrainer(must(annotate.Model("mammal")), Defaults()))
	genome := openGenome(t, []byte(">repeat\n"+strings.Repeat("AACCT", 200_000)))
	chunks := must(tr.readSample(t.Context(), genome, nopLabeller{}))
	if !must(tr.fitProbabilities(t.Context(), chunks)).UsesSIMD() {
		t.Error("the model does not use the SIMD kernel")
	}
}
