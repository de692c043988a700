package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/pipeline"
	"github.com/cpgscan/cpgscan/annotate/rule"
)

// scanFlags holds the flags of a command that scans a genome.
type scanFlags struct {
	config pipeline.Config
	// These enter the config only if they are given.
	minLength               int64
	minPercentGC, minObsExp float64
}

func newScanCommand() *cobra.Command {
	var f scanFlags
	cmd := &cobra.Command{
		Use: "cpgscan [flags] GENOME...",
		Long: `Find CpG islands in a genome and write them as BED.

A GENOME is FASTA, 2bit or GenBank, plain or compressed, and needs no repeat masking.
Several files are read as one genome, and "-" is standard input.
The exit code is 0 on success, 1 on bad input or a failed write, 2 on wrong usage.`,
		Example: `  cpgscan genome.fa.gz > islands.bed
  cpgscan genome.2bit -o islands.bb --context shores.bb --report report.html
  cpgscan genome.fa.gz -r chr1:1,000,000-2,000,000 -f tsv`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, genomes []string) error {
			if f.config.Outputs.Regions == nil {
				f.config.Outputs.Regions = []string{"-"}
			}
			return f.run(cmd, genomes)
		},
		// Without this, the first argument would complete to subcommands only.
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	f.addOutputFlags(cmd)
	f.addSelectionFlags(cmd)
	f.addGeneAndMethylationFlags(cmd)
	f.addMethodFlags(cmd)
	addFlagGroup(cmd, "Other outputs; each flag may be repeated", func(flags *pflag.FlagSet) {
		outputs := &f.config.Outputs
		flags.StringArrayVar(&outputs.Context, "context", nil,
			"write islands, shores, shelves and open sea to `FILE`: .bed or .bb")
		flags.StringArrayVar(&outputs.Posterior, "posterior", nil,
			"write the island probability to `FILE`: .bedgraph or .bw")
		flags.StringArrayVar(&outputs.Promoters, "promoters", nil,
			"with --genes: write each gene's promoter island to `FILE`, as TSV")
		flags.StringArrayVar(&outputs.Stats, "stats", nil, "write the report's numbers to `FILE`, as JSON")
	})
	addFlagGroup(cmd, "Advanced", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.config.AllLabels, "all-labels", false,
			"write every labelled region, not only those that the model reports")
	})
	f.addAdvancedFlags(cmd)
	return cmd
}

func (f *scanFlags) addOutputFlags(cmd *cobra.Command) {
	outputs, formats := &f.config.Outputs, pipeline.RegionFormats()
	addFlagGroup(cmd, "Output", func(flags *pflag.FlagSet) {
		flags.StringArrayVarP(&outputs.Regions, "output", "o", nil,
			"write the islands to `FILE`: .bed, .tsv, .gff3 (each also .gz) or .bb; repeatable")
		flags.VarP(newSingleValue(&outputs.Format), "format", "f",
			"`NAME` of their format: "+strings.Join(formats, ", ")+" (default: by suffix, or bed)")
		flags.StringArrayVar(&outputs.Report, "report", nil, "write a report to `FILE`, as HTML")
		flags.StringArrayVar(&outputs.Plot, "plot", nil,
			"draw each region, or each record of up to 100 kb, to `FILE`, as SVG")
	})
	addCompletions(cmd, "format", formats, cobra.ShellCompDirectiveNoFileComp)
}

func (f *scanFlags) addSelectionFlags(cmd *cobra.Command) {
	addFlagGroup(cmd, "Parts of the genome; each flag may be repeated", func(flags *pflag.FlagSet) {
		flags.StringArrayVarP(&f.config.Regions, "region", "r", nil, "only rows that overlap `NAME[:FROM-TO]`, 1-based")
		flags.StringArrayVarP(&f.config.RegionFiles, "regions", "R", nil, "the same for each row of a BED `FILE`")
		flags.StringArrayVar(&f.config.GeneNames, "gene", nil, "the same for the gene `NAME`, with 5 kb on each side")
	})
}

func (f *scanFlags) addGeneAndMethylationFlags(cmd *cobra.Command) {
	addFlagGroup(cmd, "Genes and methylation, as columns and in reports", func(flags *pflag.FlagSet) {
		flags.Var(newSingleValue(&f.config.Genes), "genes",
			"add each row's gene, from `FILE`: GTF, GFF3, BED12 or GenBank")
		flags.Func("promoter-window", "promoters span `UP,DOWN` bases around a transcription start (default "+
			genes.DefaultWindow().String()+")", func(text string) error {
			window, err := genes.ParseWindow(text)
			f.config.GeneOptions.PromoterWindow = &window
			return err
		})
		flags.Func("methylation", "add the methylation of a sample, from `[NAME=]FILE`; repeatable",
			func(text string) error {
				f.config.Methylation = append(f.config.Methylation, methylation.ParseInput(text))
				return nil
			})
		addMethylationFlags(cmd, &f.config.MethylationOptions)
	})
}

func (f *scanFlags) addMethodFlags(cmd *cobra.Command) {
	heading := "Calling islands; the filters are off by default, and the first three replace a rule's thresholds"
	addFlagGroup(cmd, heading, func(flags *pflag.FlagSet) {
		addModelFlag(cmd, &f.config.Model, pipeline.Auto, rule.Names()...)
		flags.Var(newIntValue(&f.minLength, 0, math.MaxInt64), "min-length", "keep rows of at least `N` bases")
		flags.Float64Var(&f.minPercentGC, "min-gc", 0, "keep rows with at least this `PERCENT` of G+C, such as 55")
		flags.Float64Var(&f.minObsExp, "min-obs-exp", 0,
			"keep rows with at least this `RATIO` of observed to expected CpG")
		flags.Var(newIntValue(&f.config.MinScore, 0, 1000), "min-score", "keep rows that score at least `N` of 1000")
	})
}

func (f *scanFlags) addAdvancedFlags(cmd *cobra.Command) {
	addFlagGroup(cmd, "Advanced", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.config.OffsetFromName, "offset-from-name", false,
			"report a record headed chr1:1001-3000, or the like, on chr1")
		flags.BoolVar(&f.config.Mask, "mask", false, "treat lower-case bases as N")
		flags.Var(newSingleValue(&f.config.Decoder), "decoder",
			"`NAME` of the decoder: viterbi (default), posterior, or greedy, a textbook baseline")
		addThreadsFlag(cmd, &f.config.Threads)
	})
	addCompletions(cmd, "decoder", pipeline.DecoderNames(), cobra.ShellCompDirectiveNoFileComp)
}

// run completes the config, runs the job and prints its summary.
func (f *scanFlags) run(cmd *cobra.Command, genomes []string) error {
	if len(genomes) == 0 && cmd.Flags().NFlag() == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), formatHelp(cmd))
	}
	startTime, config := time.Now(), f.config
	config.Genomes, config.Threads, config.Monitor = genomes, limitThreads(config.Threads), newMonitor(cmd)
	config.MinLength = getIfChanged(cmd, "min-length", f.minLength)
	config.MinPercentGC = getIfChanged(cmd, "min-gc", f.minPercentGC)
	config.MinObsExp = getIfChanged(cmd, "min-obs-exp", f.minObsExp)
	config.Command = append([]string{"cpgscan"}, os.Args[1:]...)
	result, err := pipeline.Run(cmd.Context(), config)
	if err != nil {
		return err
	}
	logf(cmd, "%s, %.2f s", result.Summary, time.Since(startTime).Seconds())
	return nil
}
