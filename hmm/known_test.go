package hmm

import (
	"math"
	"slices"
	"testing"
)

type matrices struct {
	start                []float64
	transition, emission [][]float64
}

type knownAnswer struct {
	matrices
	end               []float64
	obs, path         string
	score, likelihood float64

	greedyPath                        string
	greedyCost, greedyCostAtWeights03 float64
	posteriorOfState1                 []float64
	posteriors                        [][]float64
	afterOneRound                     *matrices
}

func parseDigits[T byte | int](text string) []T {
	var values []T
	for _, digit := range text {
		values = append(values, T(digit-'0'))
	}
	return values
}

func (k knownAnswer) newModel() *Model {
	if k.end == nil {
		return must(Dense(k.start, k.transition, k.emission))
	}
	p := Params{Alphabet: "ACGT"}
	for j, name := range []string{"E", "5", "I"} {
		s := State{Name: name, Start: k.start[j], End: k.end[j], Emit: k.emission[j : j+1]}
		for i, row := range k.transition {
			s.From = append(s.From, Edge{State: i, P: row[j]})
		}
		p.States = append(p.States, s)
	}
	return must(New(p))
}

func TestKnownAnswers(t *testing.T) {
	const tolerance = 1e-9
	for name, k := range knownAnswers {
		t.Run(name, func(t *testing.T) {
			m, obs := k.newModel(), parseDigits[byte](k.obs)
			check := func(decode func([]byte) ([]int, float64, error), expectedPath string, expected float64) {
				t.Helper()
				path, actual, err := decode(obs)
				if err != nil || !slices.Equal(path, parseDigits[int](expectedPath)) {
					t.Fatalf("path %v and error %v, expected %s", path, err, expectedPath)
				}
				assertNear(t, "score", actual, expected, tolerance)
			}
			check(m.Viterbi, k.path, k.score)
			assertNear(t, "likelihood", must(m.LogLikelihood(obs)), k.likelihood, tolerance)
			if k.greedyPath != "" {
				check(m.Greedy, k.greedyPath, k.greedyCost)
			}
			if k.greedyCostAtWeights03 != 0 {
				p := m.Params()
				for j, s := range p.States {
					p.States[j].Bias.Start = math.Log(0.3 / s.Start)
				}
				check(must(New(p)).Greedy, k.greedyPath, k.greedyCostAtWeights03)
			}

			posteriors := must(m.Posteriors(obs))
			for i, expected := range k.posteriorOfState1 {
				assertNear(t, "posterior", posteriors[i][1], expected, tolerance)
			}
			for i, expected := range k.posteriors {
				assertAllNear(t, "posteriors", posteriors[i], expected, tolerance)
			}
			if expected := k.afterOneRound; expected != nil {
				next, _, err := m.BaumWelch(obs)
				if err != nil {
					t.Fatal(err)
				}
				for j, s := range next.Params().States {
					assertNear(t, "start", s.Start, expected.start[j], tolerance)
					assertAllNear(t, "emissions", s.Emit[0], expected.emission[j], tolerance)
					for i, row := range expected.transition {
						assertNear(t, "transition", s.From[i].P, row[j], tolerance)
					}
				}
			}
		})
	}
}
