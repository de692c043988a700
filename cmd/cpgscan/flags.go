package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/pipeline"
)

// addModelFlag adds --model, which also accepts the names of the given rules.
func addModelFlag(cmd *cobra.Command, name *string, defaultName string, rules ...string) {
	models := annotate.Models()
	if defaultName == pipeline.Auto {
		models = slices.Insert(models, 0, pipeline.Auto)
	}
	usage := "`NAME` of a built-in model (" + strings.Join(models, ", ") + "; the last two are textbook references)"
	if rules != nil {
		usage += ", a classic rule (" + strings.Join(rules, ", ") + ")"
	}
	*name = defaultName
	cmd.Flags().VarP(newSingleValue(name), "model", "m", usage+", or a model file")
	addCompletions(cmd, "model", append(models, rules...), cobra.ShellCompDirectiveDefault)
}

// addMethylationFlags adds the flags that control how methylation calls are read.
func addMethylationFlags(cmd *cobra.Command, options *methylation.Options) {
	cmd.Flags().Var(newIntValue(&options.MinCoverage, 0, math.MaxInt32), "min-coverage",
		"ignore CpGs with fewer than `N` reads")
	cmd.Flags().Var(newSingleValue(&options.Format), "methylation-format",
		"`NAME` of the format of a methylation file that fits several")
	addCompletions(cmd, "methylation-format", methylation.FormatNames(), cobra.ShellCompDirectiveNoFileComp)
}

func addCompletions(cmd *cobra.Command, flag string, values []string, directive cobra.ShellCompDirective) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, directive)) // The flag exists.
}

// A singleValue is the value of a flag that takes one name. It rejects an empty name, as from an
// unset variable, and a second name, which would otherwise replace the first without notice.
type singleValue struct {
	value *string
	isSet bool
}

func newSingleValue(value *string) *singleValue { return &singleValue{value: value} }

func (v *singleValue) String() string { return *v.value }
func (v *singleValue) Type() string   { return "string" }

func (v *singleValue) Set(text string) error {
	switch {
	case text == "":
		return errors.New("expected a name")
	case v.isSet && text != *v.value:
		return fmt.Errorf("the flag takes one value, and %q is given too", *v.value)
	}
	*v.value, v.isSet = text, true
	return nil
}

// An intValue is the value of a flag that takes a decimal integer in a range. Unlike pflag's own,
// it does not read 010 as 8.
type intValue[T int | int64] struct {
	value    *T
	min, max T
}

func newIntValue[T int | int64](value *T, minValue, maxValue T) intValue[T] {
	return intValue[T]{value, minValue, maxValue}
}

func (v intValue[T]) String() string { return fmt.Sprint(*v.value) }
func (v intValue[T]) Type() string   { return "int" }

func (v intValue[T]) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err == nil && n >= int64(v.min) && n <= int64(v.max):
		*v.value = T(n)
		return nil
	case int64(v.max) == math.MaxInt64:
		return fmt.Errorf("expected a decimal integer >= %d", v.min)
	}
	return fmt.Errorf("expected a decimal integer from %d to %d", v.min, v.max)
}

// getIfChanged returns a pointer to value if the flag of that name was given, and otherwise nil.
func getIfChanged[T any](cmd *cobra.Command, name string, value T) *T {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	return &value
}
