package fasta_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/cpgscan/cpgscan/fasta"
)

func Example() {
	r := fasta.NewReader(strings.NewReader(">chr1 first\nACGT\nnacg\n>chr2\nUUR\n"), fasta.Options{})
	for {
		name, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		indices, err := io.ReadAll(r)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %d\n", name, indices)
	}
	if err := r.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// chr1 [0 1 2 3 255 0 1 2]
	// chr2 [3 3 255]
}
