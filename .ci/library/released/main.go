// The program of the first release's manual, unchanged: it must go on compiling.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cpgscan/cpgscan/annotate"
)

func main() {
	model, err := annotate.Model(annotate.DefaultModel)
	if err != nil {
		log.Fatal(err)
	}
	annotator, err := annotate.New(model, annotate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	islands, err := annotator.Regions(context.Background(), os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range islands {
		fmt.Printf("%s\t%d\t%d\n", r.Chrom, r.Start, r.End)
	}
}
