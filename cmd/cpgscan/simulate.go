package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/pipeline"
)

func newSimulateCommand() *cobra.Command {
	var config pipeline.SimulateConfig
	seed := int64(1)
	cmd := &cobra.Command{
		Use:     "simulate --length N [flags]",
		Short:   "Sample a genome from a model and write it as FASTA",
		Example: "  cpgscan simulate --length 1000000 --truth truth.bed > genome.fa",
		Args:    wrapArgsError(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			if config.Length == 0 {
				return usageErrorf("give the number of bases with --length")
			}
			config.Seed = uint64(seed)
			return pipeline.Simulate(config)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addModelFlag(cmd, &config.Model, annotate.DefaultModel)
	cmd.Flags().Var(newIntValue(&config.Length, 1, math.MaxInt64), "length", "write `N` bases")
	cmd.Flags().Var(newIntValue(&seed, 0, math.MaxInt64), "seed", "seed the random numbers with `N`")
	cmd.Flags().StringArrayVar(&config.Truth, "truth", nil, "write the true islands to `FILE`: .bed, .tsv or .gff3")
	return cmd
}
