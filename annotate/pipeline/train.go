package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/annotate/train"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// A TrainConfig describes a job for [Train].
type TrainConfig struct {
	Genomes []string
	// Model (--model) is the starting model, as in [Config]. Under [Auto] it is the genome's choice.
	Model string
	// Labels (--labels) or Methylation (--methylation), or neither, is the path of the training labels.
	Labels, Methylation string
	// MethylationOptions are as in [Config].
	MethylationOptions methylation.Options
	// Order (--order), unless nil, replaces Options.Order, and may not be below that of the starting model.
	Order *int
	// Options are usually derived from [train.Defaults]. Train sets their labels and their log.
	Options train.Options
	// Outputs (--output) get the fitted model.
	Outputs []string
	Monitor
}

// IsSupervised reports whether the job has labels or methylation calls.
func (c *TrainConfig) IsSupervised() bool { return c.Labels != "" || c.Methylation != "" }

func (c *TrainConfig) getInputs() []string {
	return []string{getModelPath(c.Model), c.Labels, c.Methylation}
}

func (c *TrainConfig) validate() error {
	if err := validateInputs(c.Genomes, c.getInputs()); err != nil {
		return err
	}
	switch options := &c.Options; {
	case c.Labels != "" && c.Methylation != "":
		return configErrorf("give --labels or --methylation, not both")
	case !(math.Abs(options.BaseBonus) <= 1 && math.Abs(options.EdgeCost) <= 100):
		return configErrorf("--base-bonus goes from -1 to 1, and --edge-cost from -100 to 100")
	case !c.IsSupervised() && (options.BaseBonus != 0 || options.EdgeCost != 0):
		return configErrorf("--base-bonus and --edge-cost need --labels or --methylation")
	}
	return validateMethylation(c.MethylationOptions, c.Methylation != "")
}

// Train fits a model to a genome and writes it. The steps of the fit are reported as warnings.
func Train(ctx context.Context, config TrainConfig) (*train.Result, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	options := config.Options
	genome, err := fasta.Open(config.Genomes, fasta.Options{Threads: options.Threads, Warn: func(warning error) {
		config.warnf("%v", warning)
	}})
	if err != nil {
		return nil, err
	}
	defer genome.Close() //nolint:errcheck // Close returns nil.
	var files outputFiles
	defer files.Discard()
	files.protectInputs(config.Genomes, config.getInputs())
	outputs, err := files.createAll(parseDestinations("--output", config.Outputs, formatJSON))
	if err != nil {
		return nil, err
	}
	start, err := config.loadStartingModel(ctx, genome)
	if err != nil {
		return nil, err
	}
	if err := config.loadLabels(&options); err != nil {
		return nil, err
	}

	// Nothing is logged until the genome has been read.
	stopProgress := sync.OnceFunc(config.startProgress(genome.Progress))
	defer stopProgress()
	options.Order = getValueOrDefault(config.Order, options.Order)
	options.Log = func(line string) {
		stopProgress()
		config.warnf("%s", line)
	}
	result, err := train.Fit(ctx, start, genome, options)
	if err != nil {
		return nil, err
	}
	if _, err := result.Model.WriteTo(newMultiWriter(outputs)); err != nil {
		return nil, err
	}
	return result, files.commit()
}

func (c *TrainConfig) loadStartingModel(ctx context.Context, genome *fasta.Reader) (*hmm.Model, error) {
	name := c.Model
	if isAuto(name) {
		choice, err := annotate.ChooseModel(ctx, genome)
		if err != nil {
			return nil, err
		}
		name = choice.Model()
		if name == species.Undepleted && c.IsSupervised() { // Labels may show islands where the DNA suggests none.
			name = species.Fish
		}
		c.warnf("starting from model %s (auto)", name)
	}
	model, err := LoadModel(name)
	if err == nil && c.Order != nil {
		err = train.ValidateOrder(model, *c.Order)
	}
	return model, err
}

func (c *TrainConfig) loadLabels(options *train.Options) (err error) {
	switch {
	case c.Labels != "":
		options.Labels, err = decompress.ReadFile(c.Labels, train.ReadLabels)
		if errors.Is(err, train.ErrMethylation) {
			return fmt.Errorf("%w; give it to --methylation", err)
		}
	case c.Methylation != "":
		options.Methylation, err = c.MethylationOptions.ReadFile(c.Methylation)
	}
	return addMethylationAdvice(err)
}
