package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/cpgscan/cpgscan/annotate/pipeline"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/hmm"
)

type trainFlags struct {
	config pipeline.TrainConfig
	order  int // enters the config only if it is given
}

func newTrainCommand() *cobra.Command {
	f := trainFlags{config: pipeline.TrainConfig{Options: train.Defaults()}}
	cmd := &cobra.Command{
		Use:   "train GENOME... -o MODEL.json [flags]",
		Short: "Fit a model to a genome, its methylation or its known islands",
		Long: `Fit a model to a genome, starting from --model, and print its accuracy on labels
that were held out.

With --methylation, long unmethylated regions are the islands. With --labels, rows
are islands unless they are named as something else, and the rest of each sequence that
has a row is background. With neither, the model adapts to the genome's composition.`,
		Example: `  cpgscan train genome.fa.gz --methylation pileup.bed.gz -o mine.json
  cpgscan train genome.fa.gz --labels islands.bed -o mine.json`,
		RunE: f.run,
	}
	flags, config, options := cmd.Flags(), &f.config, &f.config.Options
	flags.SortFlags = false
	flags.StringArrayVarP(&config.Outputs, "output", "o", nil, "write the model to `FILE`")
	flags.Var(newSingleValue(&config.Labels), "labels", "learn from the known islands in a BED `FILE`")
	flags.Var(newSingleValue(&config.Methylation), "methylation", "learn from the 5mC calls in `FILE`")
	addMethylationFlags(cmd, &config.MethylationOptions)
	addModelFlag(cmd, &config.Model, pipeline.Auto)
	addThreadsFlag(cmd, &options.Threads)
	flags.StringVar(&options.Name, "name", "", "name the model `TEXT`")
	flags.StringVar(&options.Description, "description", "", "describe the model with `TEXT`")
	flags.Var(newIntValue(&f.order, 0, hmm.MaxOrder), "order",
		"let each base depend on the `N` before it (default: as in the starting model)")
	flags.Var(newIntValue(&options.Rounds, 0, math.MaxInt32), "rounds", "run at most `N` rounds of Baum-Welch")
	flags.Float64Var(&options.BaseBonus, "base-bonus", options.BaseBonus,
		"add `NATS` to the score of each base of an island, for longer and more calls")
	flags.Float64Var(&options.EdgeCost, "edge-cost", options.EdgeCost,
		"subtract `NATS` at each end of an island, for fewer calls")
	return cmd
}

func (f *trainFlags) run(cmd *cobra.Command, genomes []string) error {
	config := f.config
	if len(genomes) > 0 && len(config.Outputs) == 0 {
		return usageErrorf(`name the model file with -o, or "-o -" for standard output`)
	}
	config.Genomes, config.Order, config.Monitor = genomes, getIfChanged(cmd, "order", f.order), newMonitor(cmd)
	config.Options.Threads = limitThreads(config.Options.Threads)
	result, err := pipeline.Train(cmd.Context(), config)
	if err != nil {
		return err
	}
	logf(cmd, "what each state decodes:\n%s", formatStateTable(result))
	if result.Before.Islands > 0 && config.IsSupervised() {
		logf(cmd, "%s", formatAccuracy(result))
	} else if result.Before.Islands > 0 {
		logf(cmd, "%s", formatChanges(result))
	}
	return nil
}
