package hmm_test

import (
	"fmt"
	"log"

	"github.com/cpgscan/cpgscan/hmm"
)

// casino has a fair coin (state 0) and one that favours heads (symbol 1).
func casino() *hmm.Model {
	m, err := hmm.Dense(
		[]float64{0.5, 0.5},
		[][]float64{{0.9, 0.1}, {0.1, 0.9}},
		[][]float64{{0.5, 0.5}, {0.05, 0.95}},
	)
	if err != nil {
		log.Fatal(err)
	}
	return m
}

var tosses = []byte{0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0}

func Example() {
	path, score, err := casino().Viterbi(tosses)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %.2f\n", path, score)
	// Output: [0 0 0 0 1 1 1 1 1 1 1 1 1 1 0 0] -11.34
}

// The pieces could be decoded on different goroutines, each with its own Decoder.
func ExampleStream() {
	m := casino()
	pieces := []hmm.Piece{
		{Window: hmm.Window{Obs: tosses, From: 0, To: 8}},
		{Window: hmm.Window{Obs: tosses[6:], From: 2, To: 10}},
	}
	m.NewDecoder().Decode(pieces)

	stream := m.NewStream()
	var runs []hmm.Run
	for i := range pieces {
		var err error
		if runs, err = stream.Append(runs, &pieces[i]); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(runs)
	// Output: [{0 0 4} {1 4 14} {0 14 16}]
}

// Likewise, each goroutine would have its own Smoother.
func ExamplePosteriorStream() {
	stream := casino().NewPosteriorStream(hmm.PosteriorOutput{
		Label: func(label int, obs []byte) { fmt.Printf("coin %d for %v\n", label, obs) },
	})
	pieces := []hmm.Piece{{Window: hmm.Window{Obs: tosses, To: len(tosses)}}}
	stream.NewSmoother().Smooth(pieces)
	if err := stream.Append(&pieces[0]); err != nil {
		log.Fatal(err)
	}
	// Output:
	// coin 0 for [0 1 0 0]
	// coin 1 for [1 1 1 1 1 1 1 1 1 1]
	// coin 0 for [0 0]
}

func ExampleModel_Encode() {
	// State 0 is rich in A and T, and state 1 in C and G.
	model, err := hmm.Dense(
		[]float64{0.5, 0.5},
		[][]float64{{0.9, 0.1}, {0.1, 0.9}},
		[][]float64{{0.4, 0.1, 0.1, 0.4}, {0.1, 0.4, 0.4, 0.1}},
	)
	if err != nil {
		log.Fatal(err)
	}
	obs, err := model.Encode("ATTAcgcGNCGCTATA")
	if err != nil {
		log.Fatal(err)
	}
	path, _, err := model.Viterbi(obs)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path)
	// Output: [0 0 0 0 1 1 1 1 1 1 1 1 0 0 0 0]
}
