package report_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/report"
	"github.com/cpgscan/cpgscan/bed"
)

func Example() {
	c := report.New(report.Info{Labels: []string{bed.Island, annotate.Background}})
	out := annotate.Output{Region: c.Region, Gap: c.Gap, Sequence: c.Sequence}

	// A scan makes these calls.
	island := bed.Composition{Bases: 600, C: 210, G: 200, CpG: 58}
	background := bed.Composition{Bases: 99_400, C: 20_000, G: 20_000, CpG: 1000}
	err := errors.Join(
		out.Region(bed.Region{Interval: bed.Interval{Chrom: "chr1", End: 600}, Composition: island, Label: bed.Island}),
		out.Sequence(&annotate.Sequence{Name: "chr1", Length: 100_000, Labels: []bed.Composition{island, background}}),
	)

	var text bytes.Buffer
	var stats struct{ IslandsPerMb, BackgroundObsExp float64 }
	if err := errors.Join(err, c.WriteJSON(&text), json.Unmarshal(text.Bytes(), &stats)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", stats)
	// Output: {IslandsPerMb:10 BackgroundObsExp:0.2485}
}
