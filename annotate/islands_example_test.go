package annotate_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cpgscan/cpgscan/annotate"
)

func ExampleIslands() {
	genome, err := os.Open("../testdata/promoter.fa")
	if err != nil {
		log.Fatal(err)
	}
	islands, model, err := annotate.Islands(context.Background(), genome, annotate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(islands), "island under model", model)
	// Output: 1 island under model mammal
}
