package bed_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/cpgscan/cpgscan/bed"
)

func ExampleNewWriter() {
	w := bed.NewWriter(os.Stdout)
	err := w.Write(bed.Region{
		Interval:    bed.Interval{Chrom: "chr1", Start: 1000, End: 1600},
		Composition: bed.Composition{Bases: 600, C: 210, G: 200, CpG: 58},
		Label:       bed.Island,
		Score:       870,
	})
	if err := errors.Join(err, w.Close()); err != nil {
		log.Fatal(err)
	}
	// Output: chr1	1000	1600	CpG:58	870	.
}

func ExampleReader() {
	r := bed.NewReader(strings.NewReader("track name=peaks\nchr1 100 250 peak1\n"))
	for {
		region, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(region.Chrom, region.Len(), region.Label)
	}
	// Output: chr1 150 peak1
}

func ExampleContext() {
	c := bed.NewContext(func(z bed.Zone) error {
		fmt.Println(z.Start, z.End, z.Kind)
		return nil
	})
	err := errors.Join(
		c.Island(bed.Region{Interval: bed.Interval{Chrom: "chr1", Start: 1000, End: 1600}, Label: bed.Island}),
		c.Gap(bed.Interval{Chrom: "chr1", Start: 3000, End: 3100}),
		c.EndSequence("chr1", 9000),
	)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 1000 shore
	// 1000 1600 island
	// 1600 3000 shore
	// 3100 3600 shore
	// 3600 5600 shelf
	// 5600 9000 open_sea
}

func ExampleColumn() {
	w := bed.NewGFF3Writer(os.Stdout, bed.Column{
		Name: "strength", Description: "Whether the island is strong", Type: bed.Text, Optional: true,
		Append: func(b []byte, r bed.Region) []byte {
			if r.Score < 500 {
				return b
			}
			return append(b, "strong; sure"...)
		},
	})
	err := w.Write(bed.Region{Interval: bed.Interval{Chrom: "c", End: 2}, Composition: bed.Composition{Bases: 2}, Score: 870})
	if err := errors.Join(err, w.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ##gff-version 3
	// c	cpgscan	biological_region	1	2	870	.	.	ID=c:1-2;Name=.;length=2;cpgNum=0;gcNum=0;perCpg=0.00;perGc=0.00;obsExp=0.000;edge=0;strength=strong%3B sure
}
