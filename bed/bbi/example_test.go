package bbi_test

import (
	"errors"
	"log"
	"os"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/bed/bbi"
)

func ExampleNewValueWriter() {
	f, err := os.Create("track.bw")
	if err != nil {
		log.Fatal(err)
	}
	w := bbi.NewValueWriter(f)
	err = errors.Join(
		w.Write(bed.Value{Interval: bed.Interval{Chrom: "chr2", Start: 100, End: 400}, Value: 0.93}),
		w.EndSequence("chr2", 5000),
		w.EndSequence("chr1", 8000),
		w.Close(),
		f.Close(),
	)
	if err != nil {
		log.Fatal(err)
	}
}
