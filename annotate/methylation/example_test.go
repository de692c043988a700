package methylation_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/fasta"
)

func ExampleMatcher() {
	// Bismark's coverage of the two strands of one CpG.
	calls, err := methylation.Read(strings.NewReader("chr1\t2\t2\t75\t3\t1\nchr1\t3\t3\t100\t6\t0\n"))
	if err != nil {
		log.Fatal(err)
	}
	m := calls.NewMatcher()
	m.Begin("chr1", 0)
	sites := m.Append(nil, []byte{fasta.A, fasta.C, fasta.G, fasta.T})
	if _, err := m.Check(); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", sites)
	// Output: [{Pos:1 Reads:10 Methylated:9}]
}
