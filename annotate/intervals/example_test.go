package intervals_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/fasta"
)

func ExampleWriter() {
	flank := strings.Repeat("AT", 1500)
	genome := strings.NewReader(">chr1\n" + flank + strings.Repeat("CG", 150) + flank + "\n")
	list, err := intervals.ReadList(strings.NewReader("chr1\t3200\t3400\tpeak\t-1.5\nchr1\t100\t200\tdmr\t0.2\n"))
	if err != nil {
		log.Fatal(err)
	}
	ucsc, err := rule.Named("ucsc")
	if err != nil {
		log.Fatal(err)
	}
	annotator, err := annotate.NewRule(ucsc, annotate.Options{})
	if err != nil {
		log.Fatal(err)
	}

	table := intervals.NewWriter(os.Stdout, list, intervals.Options{})
	if err := annotator.Scan(context.Background(), fasta.NewReader(genome, fasta.Options{}), table); err != nil {
		log.Fatal(err)
	}
	if _, err := table.Close(); err != nil {
		log.Fatal(err)
	}
	list.Close()
	// Output:
	// #chrom	start	end	name	cpgNum	perGc	obsExp	context	island	islandDistance	column5
	// chr1	3200	3400	peak	50	50.00	4.000	island	chr1:3001-3300	0	-1.5
	// chr1	100	200	dmr	0	0.00	NA	shelf	chr1:3001-3300	-2801	0.2
}
