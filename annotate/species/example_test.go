package species_test

import (
	"fmt"
	"log"

	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/fasta"
)

func ExampleChoose() {
	genome, err := fasta.Open([]string{"../../testdata/example.fa.gz"}, fasta.Options{})
	if err != nil {
		log.Fatal(err)
	}
	choice, err := species.Choose(genome)
	if err != nil {
		log.Fatal(err)
	}
	first, err := genome.Next() // Nothing of the genome has been used up.
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(choice.Model(), first)
	// Output: mammal sim1
}
