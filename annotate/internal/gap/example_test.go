package gap_test

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/gap"
	"github.com/cpgscan/cpgscan/fasta"
)

func ExampleUngappedIntervals() {
	cg := []byte{fasta.C, fasta.G}
	long := bytes.Repeat([]byte{fasta.Unknown}, gap.DefaultMinLength)
	short := long[1:]
	bases := slices.Concat(long, cg, short, cg, long, short, cg, long)
	for from, to := range gap.UngappedIntervals(bases, gap.DefaultMinLength) {
		fmt.Println(from, to)
	}
	// Output:
	// 10 23
	// 42 44
}
