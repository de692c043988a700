package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/internal/message"
)

// A Result describes a job that has succeeded.
type Result struct {
	annotate.Totals
	// Model is the name of the model or rule. Under [Auto] it is the model that decoded the most bases.
	Model string
	// Rows is the number of rows in [Outputs.Table].
	Rows int64
	// Summary states in one line what was found, in how much DNA, and by which method.
	Summary string
}

func (j *job) newResult(totals annotate.Totals) *Result {
	r := &Result{Totals: totals, Model: cmp.Or(totals.MainModel(), j.method.name)}
	found := message.FormatCount(r.Islands, "island")
	if r.Others > 0 {
		found += " and " + message.FormatCount(r.Others, "other region")
	}
	parts := []string{
		found + " in " + message.FormatCount(r.Sequences, "sequence"),
		message.FormatLength(r.WithoutGaps().Bases) + " without gaps",
	}
	if j.table != nil {
		r.Rows = j.table.CountRows()
		parts = slices.Insert(parts, 0, message.FormatCount(r.Rows, "row"))
	}
	parts = append(parts, j.describeMethylation()...)
	r.Summary = strings.Join(append(parts, j.describeMethod(r)), ", ")
	return r
}

func (j *job) describeMethod(r *Result) string {
	choice := j.method.choice
	switch {
	case j.method.model == nil:
		return "rule " + r.Model
	case choice == nil:
		return "model " + r.Model
	case len(r.Models) > 1:
		var uses []string
		for _, m := range r.SortedModels() {
			sequences := message.FormatCount(m.Sequences, "sequence")
			uses = append(uses, fmt.Sprintf("%s for %s of %s", m.Model, sequences, message.FormatLength(m.Bases)))
		}
		return fmt.Sprintf("model %s (auto: %s)", r.Model, strings.Join(uses, "; "))
	case choice.IsAssumed() && r.Model == choice.Model():
		return "model " + r.Model + " (auto: assumed, since the input is too short to decide)"
	}
	return "model " + r.Model + " (auto)"
}
