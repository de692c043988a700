package genbank_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/cpgscan/cpgscan/fasta/genbank"
)

func Example() {
	r := genbank.NewReader(strings.NewReader(`LOCUS       AB000001   24 bp    DNA     linear
VERSION     AB000001.2
FEATURES             Location/Qualifiers
     source          1..24
     mRNA            complement(join(3..8,15..20))
                     /gene="ALPHA"
ORIGIN
        1 acgtacgtac ggccggccgg ttaa
//
`))
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		for feature, err := range r.Features(func(key string) bool { return key == "mRNA" }) {
			if err != nil {
				log.Fatal(err)
			}
			gene, _ := feature.LookupQualifier("gene")
			for _, part := range feature.Location.Parts {
				fmt.Println(record.Name, gene, part.Start, part.End, part.IsReverse)
			}
		}
		letters, err := io.ReadAll(r)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", letters)
	}
	// Output:
	// AB000001.2 ALPHA 14 20 true
	// AB000001.2 ALPHA 2 8 true
	// acgtacgtacggccggccggttaa
}
