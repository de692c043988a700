package genes_test

import (
	"context"
	"errors"
	"log"
	"os"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// One scan writes a table of islands with their genes and their methylation.
func Example() {
	annotation, err1 := genes.Read(strings.NewReader("chr1\t.\tgene\t351\t900\t.\t+\t.\tID=g1;Name=alpha\n"))
	calls, err2 := methylation.Read(strings.NewReader("chr1\t1\t1\t10\t1\t9\n"))
	ucsc, err3 := rule.Named("ucsc")
	annotator, err4 := annotate.NewRule(ucsc, annotate.Options{})
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		log.Fatal(err)
	}
	survey, meter := annotation.NewSurvey(nil), calls.NewMeter()
	table := bed.NewTSVWriter(os.Stdout, append(annotation.Columns(), meter.Columns()...)...)
	out := annotate.Output{Region: table.Write}
	out.Add(survey.Output())
	out.Add(meter.Output())

	genome := fasta.NewReader(strings.NewReader(">chr1\n"+strings.Repeat("CG", 150)+strings.Repeat("AT", 300)), fasta.Options{})
	err1 = annotator.Scan(context.Background(), genome, out)
	_, err2 = survey.Check() // Do the files fit this genome?
	_, err3 = meter.Check()
	if err := errors.Join(err1, err2, err3, table.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// #chrom	start	end	name	score	id	length	cpgNum	gcNum	perCpg	perGc	obsExp	edge	gene	geneDistance	geneClass	cpgCovered	methylation
	// chr1	0	300	CpG:150	871	chr1:1-300	300	150	300	100.00	100.00	2.000	1	alpha	51	promoter	1	10.00
}
