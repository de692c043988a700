package report

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// modelStats describes one model, and the sequences that it has decoded.
type modelStats struct {
	annotate.ModelTotals
	IsAssumed bool   `json:"assumed"`
	Checksum  string `json:"checksum"`
	calling   hmm.Calling
}

// IsUndepleted reports whether m is the built-in model that cannot call an island.
func (m modelStats) IsUndepleted() bool { return m.Model == species.Undepleted }

// getModelStats returns the models of the scan by decreasing number of bases, or nil for a rule.
func (c *Collector) getModelStats() ([]modelStats, error) {
	info := &c.info
	if info.Rule != "" {
		return nil, nil
	}
	allTotals := c.totals.SortedModels()
	if len(allTotals) == 0 {
		allTotals = []annotate.ModelTotals{
			{Model: info.MethodName, Sequences: c.totals.Sequences, Bases: c.totals.WithoutGaps().Bases},
		}
	}
	models := make([]modelStats, len(allTotals))
	for i, totals := range allTotals {
		model, isPrior := info.Model, totals.Model == info.MethodName
		if !isPrior {
			var err error
			if model, err = annotate.Model(totals.Model); err != nil {
				return nil, err
			}
		}
		models[i] = modelStats{ModelTotals: totals, IsAssumed: isPrior && info.IsAssumed}
		if model != nil {
			models[i].Checksum, models[i].calling = computeChecksum(model), model.Calling()
		}
	}
	return models, nil
}

// computeChecksum returns the SHA-256 of the model's file as [hmm.Model.WriteTo] writes it.
func computeChecksum(model *hmm.Model) string {
	hash := sha256.New()
	_, _ = model.WriteTo(hash) // A hash accepts any write.
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// reportsIslands reports whether a scan with model delivers regions labelled [bed.Island].
// A nil model stands for a rule.
func reportsIslands(model *hmm.Model, allLabels bool) bool {
	if model == nil {
		return true
	}
	index := slices.Index(model.Labels(), bed.Island)
	return index >= 0 && (allLabels || model.Reported()[index])
}
