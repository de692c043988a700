package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// The values of [TableRows.Features].
const (
	FeatureIslands   = "islands"
	FeatureContext   = "context"
	FeaturePromoters = "promoters"
	FeatureGenes     = "genes"
)

// FeatureNames returns the values of [TableRows.Features].
func FeatureNames() []string {
	return []string{FeatureIslands, FeatureContext, FeaturePromoters, FeatureGenes}
}

// TableRows selects the rows of a table of intervals. A job with [Outputs.Table] must set exactly
// one field. Its regions then select the rows, and it scans the whole of each sequence that they
// name, because the nearest island may lie anywhere on it.
type TableRows struct {
	Intervals    string // --intervals: the path of a BED file
	Features     string // --features: one of [FeatureNames]
	WindowLength int64  // --windows
}

func (r TableRows) validate(hasOutput bool) error {
	isSet := []bool{r.Intervals != "", r.Features != "", r.WindowLength != 0}
	setCount := len(slices.DeleteFunc(isSet, func(isSet bool) bool { return !isSet }))
	switch {
	case !hasOutput && setCount > 0:
		return configErrorf("the table of intervals has rows but no output")
	case hasOutput && setCount != 1:
		return configErrorf("select the rows with exactly one of --intervals, --features and --windows")
	case r.Features != "" && !slices.Contains(FeatureNames(), r.Features):
		return configErrorf("--features takes %s, not %q", strings.Join(FeatureNames(), ", "), r.Features)
	case r.WindowLength < 0:
		return configErrorf("--windows takes a positive length, not %d", r.WindowLength)
	}
	return nil
}

func (r TableRows) needsGenes() bool {
	return r.Features == FeaturePromoters || r.Features == FeatureGenes
}

// loadIntervals reads the file of [TableRows.Intervals], if there is one.
func (j *job) loadIntervals() (err error) {
	if j.Rows.Intervals != "" {
		j.intervalList, err = decompress.ReadFile(j.Rows.Intervals, intervals.ReadList)
	}
	return err
}

// newTableSource returns the source of the rows, and the path of the file that they come from, if any.
func (j *job) newTableSource() (source intervals.Source, path string) {
	switch j.Rows.Features {
	case FeatureIslands:
		return intervals.Islands(), ""
	case FeatureContext:
		return intervals.Zones(), ""
	case FeaturePromoters:
		return intervals.Promoters(j.annotation), j.annotationPath
	case FeatureGenes:
		return intervals.Genes(j.annotation), j.annotationPath
	}
	if j.intervalList != nil {
		return j.intervalList, j.Rows.Intervals
	}
	return intervals.Windows(j.Rows.WindowLength), ""
}

// addTable connects the table of intervals, if there is one, to the scan.
func (j *job) addTable() error {
	if len(j.outputs.table) == 0 {
		return nil
	}
	if len(j.outputs.report) > 0 {
		j.intervalSummary = &intervals.Summary{}
	}
	source, path := j.newTableSource()
	j.table = intervals.NewWriter(newMultiWriter(j.outputs.table), source, intervals.Options{
		Genes: j.annotation, Samples: j.samples, Columns: j.Columns,
		Selection: j.rowSelection, Subsequences: j.OffsetFromName, Summary: j.intervalSummary,
	})
	j.sinks = append(j.sinks, j.table)
	j.finishers = append(j.finishers, func() error {
		warning, err := j.table.Close()
		if warning != "" {
			j.warnf("%s: %s", path, warning)
		}
		return j.addIntervalsPath(err)
	})
	return nil
}

// addIntervalsPath prefixes an error about a row of [TableRows.Intervals] with the path of that file.
func (j *job) addIntervalsPath(err error) error {
	if _, ok := errors.AsType[*intervals.RowError](err); ok {
		return fmt.Errorf("%s: %w", j.Rows.Intervals, err)
	}
	return err
}
