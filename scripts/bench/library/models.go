package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/cpgscan/cpgscan/hmm"
)

func runModelTask(task string, stateCount, length int) error {
	runtime.GOMAXPROCS(1)
	rng := rand.New(rand.NewPCG(1, 1))
	edgeCount := stateCount
	if task == "sparse" {
		task, edgeCount = "viterbi", 3
	}
	m, err := generateModel(rng, stateCount, edgeCount)
	if err != nil {
		return err
	}
	obs := make([]byte, length)
	for t := range obs {
		obs[t] = byte(rng.IntN(4))
	}

	var durations []time.Duration
	for range 3 {
		startTime := time.Now()
		switch task {
		case "viterbi":
			_, _, err = m.Viterbi(obs)
		case "posteriors":
			_, err = m.Posteriors(obs)
		case "baum-welch":
			_, _, err = m.BaumWelch(obs)
		default:
			err = fmt.Errorf("unknown task %q", task)
		}
		if err != nil {
			return err
		}
		durations = append(durations, time.Since(startTime))
	}
	slices.Sort(durations)
	_, err = fmt.Println(float64(durations[1].Nanoseconds()) / float64(length))
	return err
}

// generateModel returns a model in which each state has transitions to the next edgeCount states
// around a ring, itself included.
func generateModel(rng *rand.Rand, stateCount, edgeCount int) (*hmm.Model, error) {
	generateDistribution := func(n int) []float64 {
		probabilities, sum := make([]float64, n), 0.0
		for i := range probabilities {
			probabilities[i] = rng.ExpFloat64()
			sum += probabilities[i]
		}
		for i := range probabilities {
			probabilities[i] /= sum
		}
		return probabilities
	}
	from, emission := make([][]hmm.Edge, stateCount), make([][]float64, stateCount)
	for i := range stateCount {
		for step, p := range generateDistribution(edgeCount) {
			j := (i + step) % stateCount
			from[j] = append(from[j], hmm.Edge{State: i, P: p})
		}
		emission[i] = generateDistribution(4)
	}
	return hmm.Sparse(generateDistribution(stateCount), from, emission)
}
