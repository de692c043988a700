package annotate_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq/linear"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/hmm"
)

func model(name string) *hmm.Model {
	m, err := annotate.Model(name)
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func Example() {
	flank := strings.Repeat("AT", 200)
	genome := strings.NewReader(">chr1\n" + flank + strings.Repeat("CG", 100) + flank + "\n")

	a, err := annotate.New(model("durbin"), annotate.Options{})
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
	// Output: chr1 400 600 100
}

func ExampleAnnotator_SequenceRegions() {
	s := linear.NewSeq("example", alphabet.BytesToLetters([]byte("CTTCATGTGAAAGCAGACGTAAGTCA")), alphabet.DNA)

	a, err := annotate.New(model("eddy"), annotate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	regions, err := a.SequenceRegions(context.Background(), s)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range regions {
		fmt.Println(r.Label, r.Start, r.End)
	}
	// Output:
	// E 0 18
	// 5 18 19
	// I 19 26
}
