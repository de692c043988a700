package methylation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// An Input identifies the file of one sample.
type Input struct {
	Name string // empty for the [DefaultName] of Path
	Path string // "-" for standard input
}

// ParseInput parses [NAME=]FILE. A name cannot contain a path separator, so ./a=b.cov is a file.
func ParseInput(argument string) Input {
	name, path, found := strings.Cut(argument, "=")
	if !found || name == "" || strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		return Input{Path: argument}
	}
	return Input{Name: name, Path: path}
}

// GetName returns the name of the sample: Name or, if that is empty, the default.
func (in Input) GetName() string { return cmp.Or(in.Name, DefaultName(in.Path)) }

// fileSuffixes lists the suffixes of compressed files and of the formats, in lower case.
var fileSuffixes = strings.Fields(".gz .bgz .zst .xz .bz2 .txt .tsv .tab .bed .bedgraph .bg .bedmethyl .cov " +
	".bismark .cpg_report .cx_report .methylkit")

// DefaultName returns the last element of path without the suffixes of its format and compression,
// so that liver.hap1.bed.gz gives liver.hap1. The name of standard input is stdin.
func DefaultName(path string) string {
	if path == "-" {
		return "stdin"
	}
	name := filepath.Base(path)
	for {
		suffix := filepath.Ext(name)
		if suffix == name || !slices.Contains(fileSuffixes, strings.ToLower(suffix)) {
			return name
		}
		name = strings.TrimSuffix(name, suffix)
	}
}

// ValidateInputs returns an error if a path is empty, or if two inputs have the same name or are
// both standard input.
func ValidateInputs(inputs []Input) error {
	for i, in := range inputs {
		if in.Path == "" {
			return fmt.Errorf("the methylation sample %q has no file", in.Name)
		}
		for _, previous := range inputs[:i] {
			if in.Path == "-" && previous.Path == "-" {
				return errors.New("only one methylation sample can be read from standard input")
			}
			if in.GetName() == previous.GetName() {
				return fmt.Errorf("the methylation samples %s and %s are both named %q; name them as NAME=FILE",
					previous.Path, in.Path, in.GetName())
			}
		}
	}
	return nil
}

// A Sample is the aggregator of one input.
type Sample struct {
	Name, Path string
	*Aggregator
}

// A SampleSet is a [sink.Sink] that passes one scan to the aggregators of several samples.
type SampleSet struct {
	sink.Nop
	Samples []Sample // in the order of the inputs

	isSingleUnnamed bool
}

// ReadSamples reads up to threads inputs at once, or GOMAXPROCS if threads is 0. The caller must close
// the result. If several inputs are invalid, the error is that of the first.
//
// The inputs may have different formats, so if there are several, o.Format applies only to those that
// fit it, of which there must be at least one.
func (o Options) ReadSamples(ctx context.Context, inputs []Input, threads int) (*SampleSet, error) {
	if err := cmp.Or(o.Validate(), ValidateInputs(inputs)); err != nil {
		return nil, err
	}
	requiredFormat := ""
	if len(inputs) == 1 {
		requiredFormat = o.Format
	}
	set := &SampleSet{Samples: make([]Sample, len(inputs)), isSingleUnnamed: len(inputs) == 1 && inputs[0].Name == ""}
	errs := make([]error, len(inputs))
	// A failure prevents later inputs from starting. Earlier ones finish, so the error is deterministic.
	group, groupContext := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(threads, runtime.GOMAXPROCS(0)))
	for i, in := range inputs {
		if groupContext.Err() != nil {
			break
		}
		group.Go(func() error {
			calls, err := decompress.ReadFile(in.Path, func(r io.Reader) (*Calls, error) {
				return o.readWith(newParser(requiredFormat), contextReader{ctx, r})
			})
			if err == nil {
				set.Samples[i] = Sample{in.GetName(), in.Path, calls.NewAggregator()}
			}
			errs[i] = err
			return err
		})
	}
	_ = group.Wait() // errs holds the errors in the order of the inputs.
	err := cmp.Or(ctx.Err(), cmp.Or(errs...))
	if err == nil {
		err = set.checkFormatIsUsed(o.Format)
	}
	if err != nil {
		return nil, errors.Join(err, set.Close())
	}
	return set, nil
}

// A contextReader fails once its context is done.
type contextReader struct {
	ctx    context.Context
	reader io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.reader.Read(p)
}

func (s *SampleSet) checkFormatIsUsed(name string) error {
	if name == "" || slices.ContainsFunc(s.Samples, func(sample Sample) bool { return sample.format.name == name }) {
		return nil
	}
	return fmt.Errorf("no methylation sample has the format %s", name)
}

// SetSubsequences sets [Aggregator.Subsequences] for every sample.
func (s *SampleSet) SetSubsequences(subsequences bool) {
	for _, sample := range s.Samples {
		sample.Subsequences = subsequences
	}
}

// Columns returns the [Aggregator.SampleColumns] of every sample.
func (s *SampleSet) Columns() []bed.Column {
	var columns []bed.Column
	for _, sample := range s.Samples {
		columns = append(columns, sample.SampleColumns(sample.Name)...)
	}
	return columns
}

// IslandColumns is like [SampleSet.Columns], but for a single input without a name it returns the
// two [Aggregator.Columns].
func (s *SampleSet) IslandColumns() []bed.Column {
	if s.isSingleUnnamed {
		return s.Samples[0].Columns()
	}
	return s.Columns()
}

// BeginSequence implements [sink.Sink].
func (s *SampleSet) BeginSequence(header sink.Header) error {
	return s.visitSamples(func(sample Sample) error { return sample.BeginSequence(header) })
}

// AddBases implements [sink.Sink].
func (s *SampleSet) AddBases(chunk sink.Chunk) error {
	return s.visitSamples(func(sample Sample) error { return sample.AddBases(chunk) })
}

// EndSequence implements [sink.Sink].
func (s *SampleSet) EndSequence(sequence *sink.Sequence) error {
	return s.visitSamples(func(sample Sample) error { return sample.EndSequence(sequence) })
}

// SkipSequence implements [sink.Sink].
func (s *SampleSet) SkipSequence(name string) error {
	return s.visitSamples(func(sample Sample) error { return sample.SkipSequence(name) })
}

// Check calls [Aggregator.Check] for every sample. The warnings and the error begin with a path.
func (s *SampleSet) Check() (warnings []string, err error) {
	err = s.visitSamples(func(sample Sample) error {
		warning, err := sample.Check()
		if warning != "" {
			warnings = append(warnings, sample.Path+": "+warning)
		}
		return err
	})
	return warnings, err
}

// visitSamples calls visit for each sample, and returns the first error prefixed with the sample's path.
func (s *SampleSet) visitSamples(visit func(Sample) error) error {
	for _, sample := range s.Samples {
		if err := visit(sample); err != nil {
			return fmt.Errorf("%s: %w", sample.Path, err)
		}
	}
	return nil
}

// Close releases the temporary files of all samples.
func (s *SampleSet) Close() (err error) {
	for _, sample := range s.Samples {
		if sample.Aggregator != nil {
			err = errors.Join(err, sample.Close(), sample.Calls.Close())
		}
	}
	return err
}
