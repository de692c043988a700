package rule_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/rule"
)

func Example() {
	flank := strings.Repeat("AT", 200)
	genome := strings.NewReader(">chr1\n" + flank + strings.Repeat("CG", 80) + flank + "\n")

	ucsc, err := rule.Named("ucsc")
	if err != nil {
		log.Fatal(err)
	}
	ucsc.Length = 150
	a, err := annotate.NewRule(ucsc, annotate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	islands, err := a.Regions(context.Background(), genome)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range islands {
		fmt.Println(r.Chrom, r.Start, r.End, r.CpG)
	}
	// Output: chr1 400 560 80
}
