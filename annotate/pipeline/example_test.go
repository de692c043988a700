package pipeline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cpgscan/cpgscan/annotate/pipeline"
)

// This job is: cpgscan example.fa.gz --model ucsc --genes example.gtf --gene GeneA
func ExampleRun() {
	result, err := pipeline.Run(context.Background(), pipeline.Config{
		Genomes:   []string{"../../testdata/example.fa.gz"},
		Model:     "ucsc",
		Genes:     "../../testdata/example.gtf",
		GeneNames: []string{"GeneA"},
		Outputs:   pipeline.Outputs{Regions: []string{"-"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Summary)
	// Output:
	// sim1	23572	24806	CpG:110	549	.
	// sim1	26890	28400	CpG:133	618	.
	// 2 islands in 1 sequence, 16961 bases without gaps, rule ucsc
}
