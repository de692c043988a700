package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// A Config describes a job for [Run]. Only Genomes is required. In every path, "-" is standard
// input or standard output. Error messages and warnings refer to a field by its flag.
type Config struct {
	// Genomes are the files that are read as one genome.
	Genomes []string
	// Mask (--mask) reads lower-case bases as unknown.
	Mask bool
	// OffsetFromName (--offset-from-name) is [annotate.Options.OffsetFromName].
	OffsetFromName bool
	// Regions (--region) and the rows of the BED files in RegionFiles (--regions) restrict the job,
	// and so do GeneNames (--gene), each to that gene with 5 kb on each side.
	Regions, RegionFiles, GeneNames []string

	// Model (--model) is the name of a built-in model or rule, or the path of a model file. The
	// default is [Auto].
	Model string
	// Decoder (--decoder) is one of [DecoderNames]. The default is the first.
	Decoder string
	// AllLabels (--all-labels) reports every label, not only those that the model lists.
	AllLabels bool
	// MinLength, MinPercentGC and MinObsExp (--min-length, --min-gc, --min-obs-exp), unless nil,
	// filter the rows of a model, and replace the thresholds of a rule.
	MinLength               *int64
	MinPercentGC, MinObsExp *float64
	// MinScore (--min-score) filters the rows.
	MinScore int
	// Threads (--threads) limits the goroutines that decompress and decode; 0 means GOMAXPROCS.
	Threads int

	// Genes (--genes) is the path of a gene annotation. By default a GenBank genome supplies its own.
	Genes string
	// GeneOptions hold the promoter window (--promoter-window).
	GeneOptions genes.Options
	// Methylation (--methylation) lists the samples of methylation calls.
	Methylation []methylation.Input
	// MethylationOptions hold their format and minimum coverage (--methylation-format, --min-coverage).
	MethylationOptions methylation.Options

	// Rows selects the rows of [Outputs.Table].
	Rows TableRows

	// Outputs names the files to write.
	Outputs Outputs
	// Sinks receive the results too, and Columns follow the built-in ones in TSV, GFF3 and bigBed.
	Sinks   []sink.Sink
	Columns []bed.Column

	// Command is the command line that reports show, if there is one.
	Command []string
	Monitor
}

// Outputs lists the files of each kind that a job writes. The suffix of a path selects its format.
type Outputs struct {
	// Regions (--output) get the islands. Format (--format), one of [RegionFormats], overrides
	// the suffix of a single path; among several it applies to those whose suffix names no format.
	Regions []string
	Format  string

	Table     []string // --output of annotate: a row for each interval of [Config.Rows]
	Context   []string // --context: islands, shores, shelves and open sea
	Posterior []string // --posterior: the probability of an island at each base
	Promoters []string // --promoters: each gene's promoter island
	Report    []string // --report: HTML
	Stats     []string // --stats: JSON
	Plot      []string // --plot: SVG
}

// A Monitor receives the warnings and the progress of a job. Either function may be nil.
type Monitor struct {
	// Warn receives each warning, possibly on another goroutine.
	Warn func(warning string)
	// ShowProgress is called when the genome begins to be decoded, unless an output goes to a
	// terminal. Until stop is called, getProgress returns the bytes of input that have been read,
	// and their total or 0.
	ShowProgress func(getProgress func() (done, total int64)) (stop func())
}

func (m *Monitor) warnf(format string, args ...any) {
	if m.Warn != nil {
		m.Warn(fmt.Sprintf(format, args...))
	}
}

// warnOfInput passes on a warning of package fasta.
func (m *Monitor) warnOfInput(warning error) { m.warnf("%v", addGenomeAdvice(warning)) }

func (m *Monitor) startProgress(getProgress func() (done, total int64)) (stop func()) {
	if m.ShowProgress == nil {
		return func() {}
	}
	return m.ShowProgress(getProgress)
}

// A ConfigError is an error in a job's configuration rather than in its data.
type ConfigError struct{ Err error }

func (e *ConfigError) Error() string { return e.Err.Error() }
func (e *ConfigError) Unwrap() error { return e.Err }

func configErrorf(format string, args ...any) error { return &ConfigError{fmt.Errorf(format, args...)} }

// wrapConfigError returns err as a [*ConfigError], unless it is nil.
func wrapConfigError(err error) error {
	if err == nil {
		return nil
	}
	return &ConfigError{err}
}

// DecoderNames returns the names of the decoders, indexed by [annotate.Decoder].
func DecoderNames() []string {
	return []string{annotate.Viterbi: "viterbi", annotate.Posterior: "posterior", annotate.Greedy: "greedy"}
}

// getFilter returns the filters as they apply to a model.
func (c *Config) getFilter() annotate.Filter {
	return annotate.Filter{
		Length: getValueOrDefault(c.MinLength, 0), PercentGC: getValueOrDefault(c.MinPercentGC,
			0), ObsExp: getValueOrDefault(c.MinObsExp, 0),
		Score: c.MinScore,
	}
}

func getValueOrDefault[T any](pointer *T, fallback T) T {
	if pointer == nil {
		return fallback
	}
	return *pointer
}

// getInputs returns the paths of all inputs other than the genomes.
func (c *Config) getInputs() []string {
	paths := append([]string{getModelPath(c.Model), c.Genes, c.Rows.Intervals}, c.RegionFiles...)
	for _, input := range c.Methylation {
		paths = append(paths, input.Path)
	}
	return paths
}

func (c *Config) validate() error {
	filter, format := c.getFilter(), c.Outputs.Format
	switch {
	case filter.PercentGC != 0 && !(filter.PercentGC > 1 && filter.PercentGC <= 100):
		return configErrorf("--min-gc takes a percentage above 1 and up to 100, such as 55, not %g", filter.PercentGC)
	case !(filter.ObsExp >= 0 && filter.ObsExp <= 10):
		return configErrorf("--min-obs-exp takes a ratio up to 10, such as 0.65, not %g", filter.ObsExp)
	case format != "" && !slices.Contains(RegionFormats(), strings.ToLower(format)):
		return configErrorf("--format takes %s, not %q", strings.Join(RegionFormats(), ", "), format)
	case c.Decoder != "" && !slices.Contains(DecoderNames(), c.Decoder):
		return configErrorf("--decoder takes %s, not %q", strings.Join(DecoderNames(), ", "), c.Decoder)
	}
	return cmp.Or(
		validateInputs(c.Genomes, c.getInputs()),
		c.Rows.validate(len(c.Outputs.Table) > 0),
		validateMethylation(c.MethylationOptions, len(c.Methylation) > 0),
		wrapConfigError(methylation.ValidateInputs(c.Methylation)),
	)
}
