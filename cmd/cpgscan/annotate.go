package main

import (
	"math"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cpgscan/cpgscan/annotate/pipeline"
)

func newAnnotateCommand() *cobra.Command {
	var f scanFlags
	rows, outputs := &f.config.Rows, &f.config.Outputs
	cmd := &cobra.Command{
		Use:   "annotate [flags] GENOME... (--intervals FILE | --features NAME | --windows N)",
		Short: "Write the CpG statistics, island, gene and methylation of any intervals",
		Long: `Write a table with a row for each interval: its CpG statistics, its context (island, shore,
shelf or open sea), its nearest island, its gene, and the methylation of each sample.`,
		Example: `  cpgscan annotate genome.fa.gz --intervals dmrs.bed --genes genes.gtf --report dmrs.html > dmrs.tsv
  cpgscan annotate genome.fa.gz --features islands --methylation a.cov.gz --methylation b.cov.gz
  cpgscan annotate genome.fa.gz --features genes --genes genes.gff3 -o genes.tsv`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, genomes []string) error {
			if outputs.Table == nil {
				outputs.Table = []string{"-"}
			}
			return f.run(cmd, genomes)
		},
	}
	addFlagGroup(cmd, "Rows; give one of these flags", func(flags *pflag.FlagSet) {
		flags.Var(newSingleValue(&rows.Intervals), "intervals",
			"the rows of a BED `FILE`, in its order and with its columns")
		flags.Var(newSingleValue(&rows.Features), "features",
			"the features of one `NAME`: "+strings.Join(pipeline.FeatureNames(), ", "))
		flags.Var(newIntValue(&rows.WindowLength, 1, math.MaxInt64), "windows", "consecutive windows of `N` bases")
	})
	addCompletions(cmd, "features", pipeline.FeatureNames(), cobra.ShellCompDirectiveNoFileComp)
	addFlagGroup(cmd, "Output", func(flags *pflag.FlagSet) {
		flags.StringArrayVarP(&outputs.Table, "output", "o", nil, "write the table to `FILE`: .tsv or .tsv.gz")
		flags.StringArrayVar(&outputs.Report, "report", nil, "write a report to `FILE`, as HTML")
	})
	f.addSelectionFlags(cmd)
	f.addGeneAndMethylationFlags(cmd)
	f.addMethodFlags(cmd)
	f.addAdvancedFlags(cmd)
	return cmd
}
