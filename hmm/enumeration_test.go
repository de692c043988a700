package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// computeLogJoint scores one path straight from the parameters. The k-mer of each position
// ends lookahead symbols after it.
func computeLogJoint(p Params, obs []byte, path []int, bias float64, lookahead int) float64 {
	first, last := p.States[path[0]], p.States[path[len(path)-1]]
	score := math.Log(first.Start) + bias*(first.Bias.Start+last.Bias.End)
	if p.hasEnd() {
		score += math.Log(last.End)
	}
	for t, j := range path {
		s := p.States[j]
		if t > 0 {
			e := s.From[path[t-1]]
			score += math.Log(e.P) + bias*e.Bias
		}
		end, known, index, digitWeight := t+lookahead, 0, 0, 1
		for ; end < len(obs) && known <= min(p.Order, end) && obs[end-known] != Unknown; known++ {
			index, digitWeight = index+int(obs[end-known])*digitWeight, digitWeight*len(p.Alphabet)
		}
		if known > 0 {
			score += math.Log(s.Emit[known-1][index]) + bias*s.Bias.Symbol
		}
		if known > p.Order && s.KmerBias != nil {
			score += bias * s.KmerBias[index]
		}
	}
	return score
}

// computePathScore is what the decoders maximise.
func computePathScore(p Params, obs []byte, path []int) float64 {
	if !p.Symmetric {
		return computeLogJoint(p, obs, path, 1, 0)
	}
	reversed := slices.Clone(path)
	slices.Reverse(reversed)
	mirrorScore := computeLogJoint(p, mirrorSequence(p, obs), reversed, 1, p.Order/2)
	return (computeLogJoint(p, obs, path, 1, p.Order/2) + mirrorScore) / 2
}

func mirrorSequence(p Params, obs []byte) (image []byte) {
	for _, x := range slices.Backward(obs) {
		if x != Unknown {
			x = byte(len(p.Alphabet)-1) - x
		}
		image = append(image, x)
	}
	return image
}

func forEachPath(states int, path []int, t int, visit func(path []int)) {
	if t == len(path) {
		visit(path)
		return
	}
	for path[t] = range states {
		forEachPath(states, path, t+1, visit)
	}
}

func flattenScaled(rows [][]float64, factor float64) []float64 {
	flat := slices.Concat(rows...)
	for i := range flat {
		flat[i] *= factor
	}
	return flat
}

func TestReferenceAlgorithmsAgainstAllPaths(t *testing.T) {
	forEachSeed(t, 400, func(t *testing.T, rng *rand.Rand) {
		config := generateConfig(rng, 4)
		p, n := config.generateParams(rng), config.states
		m := must(New(p))
		if p.Separable {
			p = withProjectedBiases(p)
		}
		obs := generateSequence(rng, m, 1+rng.IntN(6))

		best, likelihood, weight := logZero, 0.0, 0.0
		posteriors, transitions := newMatrix(len(obs), n, 0.0), newMatrix(n, n, 0.0)
		forEachPath(n, make([]int, len(obs)), 0, func(path []int) {
			score, probability := computePathScore(p, obs, path), math.Exp(computeLogJoint(p, obs, path, 0, 0))
			best, likelihood, weight = max(best, score), likelihood+probability, weight+math.Exp(score)
			for t, j := range path {
				posteriors[t][j] += math.Exp(score)
				if t > 0 {
					transitions[path[t-1]][j] += probability
				}
			}
		})

		s := getModelScores(m, obs, 0)
		if _, actual, err := referenceForward(s); (err != nil) != (likelihood == 0) {
			t.Fatalf("error %v, with a likelihood of %g", err, likelihood)
		} else if err == nil {
			assertNear(t, "likelihood", actual, math.Log(likelihood), 1e-9)
			assertAllNear(t, "transitions", slices.Concat(must(referenceTransitions(s))...),
				flattenScaled(transitions, 1/likelihood), 1e-9)
		}

		s = getDecoderScores(m, obs)
		path, err := referenceViterbi(s)
		actual, posteriorErr := referencePosteriors(s)
		assertSameError(t, posteriorErr, err)
		if (err != nil) != (weight == 0) {
			t.Fatalf("error %v, but the paths weigh %g", err, weight)
		}
		if err != nil {
			return
		}
		assertNear(t, "score of the best path", computePathScore(p, obs, path), best, 1e-9)
		assertAllNear(t, "posteriors", slices.Concat(actual...), flattenScaled(posteriors, 1/weight), 1e-9)

		rounding := 1e-8
		if config.coarse {
			rounding = float64(2*len(obs)+1) / 512
		}
		path = must(checkViterbi(t, m, obs))
		_, score, _ := m.Viterbi(obs)
		assertNear(t, "score that Viterbi gives its path", score, computePathScore(p, obs, path), 1e-9)
		assertNear(t, "score after rounding", score, best, rounding)
	})
}
