package train_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/fasta"
)

func ExampleFit() {
	start, err := annotate.Model("durbin")
	if err != nil {
		log.Fatal(err)
	}
	var genome bytes.Buffer
	if err := annotate.Simulate(&genome, start, 1_000_000, 1, nil); err != nil {
		log.Fatal(err)
	}

	result, err := train.Fit(context.Background(), start, fasta.NewReader(&genome, fasta.Options{}), train.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	for j, state := range result.Model.Params().States {
		fmt.Printf("%s: obs/exp %.1f\n", state.Name, result.States[j].ObsExp())
	}
	// Output:
	// background: obs/exp 0.3
	// island: obs/exp 0.8
}
