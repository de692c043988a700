package pipeline

import (
	"github.com/cpgscan/cpgscan/annotate"
)

// A SimulateConfig describes a job for [Simulate].
type SimulateConfig struct {
	Model  string // --model: the name of a built-in model, or the path of a model file
	Length int64  // --length: the number of bases
	Seed   uint64 // --seed
	// Truth (--truth) names the files, BED, TSV or GFF3, that get the true regions.
	Truth []string
}

// Simulate samples a genome from a model, and writes it to standard output as FASTA.
func Simulate(config SimulateConfig) error {
	model, err := LoadModel(config.Model)
	if err != nil {
		return err
	}
	var files outputFiles
	defer files.Discard()
	files.protectInputs(nil, []string{getModelPath(config.Model)})
	genome, err := files.Create("-")
	if err != nil {
		return err
	}
	outputs, err := files.createAll(parseDestinations("--truth", config.Truth, formatBED, formatTSV, formatGFF3))
	if err != nil {
		return err
	}
	var truth annotate.Output
	var finishers []func() error
	for _, o := range outputs {
		writer := newRegionWriter(o)
		truth.Add(annotate.Output{Region: writer.Write})
		finishers = append(finishers, writer.Close)
	}
	if err := annotate.Simulate(genome, model, config.Length, config.Seed, truth.Region); err != nil {
		return err
	}
	return files.commit(finishers...)
}
