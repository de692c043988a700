package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/internal/message"
)

// alignColumns returns in aligned columns what write separates by tabs.
func alignColumns(write func(w io.Writer)) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	write(w)
	_ = w.Flush() // A strings.Builder does not fail.
	return strings.TrimSuffix(text.String(), "\n")
}

// formatStateTable shows what each state of a trained model decodes.
func formatStateTable(r *train.Result) string {
	var total int64
	for _, u := range r.States {
		total += u.Bases
	}
	return alignColumns(func(w io.Writer) {
		fmt.Fprintln(w, "state\tlabel\tfraction\tGC\tobs/exp\tmean length")
		for j, s := range r.Model.Params().States {
			u := r.States[j]
			figures := "0\t-\t-\t-"
			if u.Runs > 0 {
				figures = fmt.Sprintf("%.2f%%\t%.1f%%\t%.2f\t%d",
					100*float64(u.Bases)/float64(total), u.PercentGC(), u.ObsExp(), u.Bases/u.Runs)
			}
			fmt.Fprintf(w, "%s\t%s\t%s\n", s.Name, s.Label, figures)
		}
	})
}

// formatAccuracy says whether training on labels has helped.
func formatAccuracy(r *train.Result) string {
	figures := alignColumns(func(w io.Writer) {
		fmt.Fprintln(w, "\tcalls\tprecision\trecall\tF1\tbase F1")
		for i, a := range []train.Accuracy{r.Before, r.After} {
			fmt.Fprintf(w, "%s\t%d\t%.3f\t%.3f\t%.3f\t%.3f\n",
				[]string{"before", "after"}[i], a.Calls, a.Precision(), a.Recall(), a.F1(), a.BaseF1())
		}
	})
	outcome := "training has helped"
	if !r.After.IsSignificantlyBetter(r.Before) {
		outcome = "training has brought no clear gain over the starting model"
	}
	return fmt.Sprintf("accuracy on %s, each held out of the fit that was tested on it:\n%s\nverdict: %s",
		message.FormatCount(r.After.Islands, "labelled island"), figures, outcome)
}

// formatChanges says what training without labels has done to the calls in the sample.
func formatChanges(r *train.Result) string {
	c := r.Change
	return fmt.Sprintf("what changed: %s over %s became %d over %s; %d are lost and %d new. "+
		"Without labels, nothing can tell whether they are better",
		message.FormatCount(c.Islands, "island"), message.FormatLength(c.IslandBases),
		c.Calls, message.FormatLength(c.CalledBases), c.Islands-c.Found, c.Calls-c.CorrectCalls)
}
