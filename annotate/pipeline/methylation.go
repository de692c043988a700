package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/bed"
)

// loadMethylation reads the methylation samples, if there are any, and connects them to the scan.
func (j *job) loadMethylation() (err error) {
	if len(j.Methylation) == 0 {
		return nil
	}
	if j.samples, err = j.MethylationOptions.ReadSamples(j.ctx, j.Methylation, j.Threads); err != nil {
		return addMethylationAdvice(err)
	}
	j.samples.SetSubsequences(j.OffsetFromName)
	j.sinks = append(j.sinks, j.samples)
	j.finishers = append(j.finishers, func() error {
		warnings, err := j.samples.Check()
		for _, warning := range warnings {
			j.warnf("%s", warning)
		}
		return err
	})
	return nil
}

// addMethylationAdvice adds to an error from reading methylation the flag that resolves it.
func addMethylationAdvice(err error) error {
	switch {
	case errors.Is(err, methylation.ErrAmbiguousFormat):
		return fmt.Errorf("%w; name it with --methylation-format", err)
	case errors.Is(err, methylation.ErrNoReadCounts):
		return fmt.Errorf("%w; leave out --min-coverage", err)
	}
	return err
}

// validateMethylation checks the options for reading methylation, which need an input.
func validateMethylation(options methylation.Options, hasInput bool) error {
	if !hasInput && options != (methylation.Options{}) {
		return configErrorf("--methylation-format and --min-coverage need --methylation")
	}
	return wrapConfigError(options.Validate())
}

func (j *job) getMethylationColumns() []bed.Column {
	if j.samples == nil {
		return nil
	}
	return j.samples.IslandColumns()
}

// describeMethylation returns a phrase of the summary for each format and scale that was read.
func (j *job) describeMethylation() (phrases []string) {
	if j.samples == nil {
		return nil
	}
	for _, sample := range j.samples.Samples {
		phrase := fmt.Sprintf("methylation read as %s (%s)", sample.Format(), sample.Scale())
		if !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}
