package pipeline

import (
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/outfile"
)

// outputFiles holds the files that a job writes. The zero value is empty.
type outputFiles struct {
	outfile.Set
	compressors []io.Closer
	hasTerminal bool
}

// protectInputs keeps any output from replacing an input, or the index of a genome.
func (f *outputFiles) protectInputs(genomes, otherInputs []string) {
	paths := slices.Concat(genomes, fasta.IndexPaths(genomes...), otherInputs)
	f.Protect(slices.DeleteFunc(paths, func(path string) bool { return path == "" })...)
}

// An output is a destination whose file has been created.
type output struct {
	destination
	text   io.Writer      // for a text format; it compresses if the path says so
	binary io.WriteSeeker // for an indexed format
}

// create starts the output for d.
func (f *outputFiles) create(d destination) (o output, err error) {
	file, err := f.Create(d.path)
	switch {
	case err != nil:
		return o, err
	case file.Replaces():
		if err := checkNotGenome(d.path); err != nil {
			return o, err
		}
	case file.IsTerminal() && d.isIndexed():
		return o, configErrorf("%s is binary and does not go to a terminal; name a file", d.format)
	}
	f.hasTerminal = f.hasTerminal || file.IsTerminal()
	o = output{destination: d, text: file}
	if d.isIndexed() {
		o.binary, err = file.Seekable()
	} else if d.isCompressed {
		compressor := bed.NewBgzipWriter(file)
		o.text, f.compressors = compressor, append(f.compressors, compressor)
	}
	return o, err
}

// createAll starts the outputs for destinations, unless parseErr, which it then returns, is not nil.
func (f *outputFiles) createAll(destinations []destination, parseErr error) (outputs []output, err error) {
	if parseErr != nil {
		return nil, parseErr
	}
	outputs = make([]output, len(destinations))
	for i, d := range destinations {
		if outputs[i], err = f.create(d); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// newMultiWriter returns a writer to all outputs, which have a text format.
func newMultiWriter(outputs []output) io.Writer {
	writers := make([]io.Writer, len(outputs))
	for i, o := range outputs {
		writers[i] = o.text
	}
	return io.MultiWriter(writers...)
}

// commit runs the finishers, which write the remaining content, and then gives the files their names.
func (f *outputFiles) commit(finishers ...func() error) error {
	for _, finish := range finishers {
		if err := finish(); err != nil {
			return err
		}
	}
	for _, compressor := range f.compressors {
		if err := compressor.Close(); err != nil {
			return err
		}
	}
	return f.Commit()
}
