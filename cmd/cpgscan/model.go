package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/pipeline"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/internal/message"
)

func newModelCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "model [NAME|FILE]",
		Short: "List the built-in models and rules, or check a model and print it as JSON",
		Example: `  cpgscan model
  cpgscan model durbin > mine.json`,
		Args:              wrapArgsError(cobra.MaximumNArgs(1)),
		ValidArgsFunction: cobra.FixedCompletions(annotate.Models(), cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listModels(cmd)
			}
			return printModel(cmd, args[0])
		},
	}
}

func listModels(cmd *cobra.Command) error {
	var list strings.Builder
	fmt.Fprintf(&list, "%-17sThe default: for each sequence, whichever of the next four fits it\n", pipeline.Auto)
	for _, name := range annotate.Models() {
		m, err := annotate.Model(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(&list, "%-17s%s\n", name, m.Params().Description)
	}
	for _, name := range rule.Names() {
		r, err := rule.Named(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(&list, "%-17sA rule: %v\n", name, r)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), list.String())
	return err
}

func printModel(cmd *cobra.Command, name string) error {
	m, err := pipeline.LoadModel(name)
	if err != nil {
		return err
	}
	if _, err := m.WriteTo(cmd.OutOrStdout()); err != nil {
		return err
	}
	kernel := "general"
	if m.UsesSIMD() {
		kernel = "SIMD"
	}
	logf(cmd, "%s is valid: %s, order %d, decoded by the %s kernel",
		name, message.FormatCount(m.NumStates(), "state"), m.Params().Order, kernel)
	return nil
}
