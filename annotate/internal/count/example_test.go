package count_test

import (
	"fmt"

	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/fasta"
)

func ExampleBases() {
	fmt.Printf("%+v\n", count.Bases([]byte{fasta.C, fasta.G, fasta.C, fasta.Unknown, fasta.G}))
	fmt.Printf("%+v\n", count.Bases(nil))
	// Output:
	// {Bases:5 C:2 G:2 CpG:1}
	// {Bases:0 C:0 G:0 CpG:0}
}
