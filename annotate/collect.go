package annotate

import (
	"context"
	"io"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/seq"

	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// Regions returns the regions of a genome in any format that package fasta reads.
// [Annotator.Scan] streams them instead, and offers more.
func (a *Annotator) Regions(ctx context.Context, genome io.Reader) ([]bed.Region, error) {
	source := a.options.newReader(genome)
	defer source.Close() //nolint:errcheck // Close returns nil.
	return a.collectRegions(ctx, source)
}

// SequenceRegions returns the regions of a biogo sequence, counted from its
// first letter whatever its offset.
func (a *Annotator) SequenceRegions(ctx context.Context, s seq.Sequence) ([]bed.Region, error) {
	letters, ok := s.Slice().(alphabet.Letters)
	if !ok {
		for i := s.Start(); i < s.End(); i++ {
			letters = append(letters, s.At(i).L)
		}
	}
	obs := make([]byte, len(letters))
	if err := fasta.Encode(obs, letters, false); err != nil {
		return nil, err
	}
	return a.collectRegions(ctx, &memorySource{name: s.Name(), obs: obs})
}

// collectRegions scans source, and returns the regions that it has also delivered to sinks.
func (a *Annotator) collectRegions(ctx context.Context, source Source, sinks ...sink.Sink) ([]bed.Region, error) {
	var regions []bed.Region
	collector := Output{Region: func(r bed.Region) error {
		regions = append(regions, r)
		return nil
	}}
	if err := a.Scan(ctx, source, append(sinks, collector)...); err != nil {
		return nil, err
	}
	return regions, nil
}

// A memorySource is a Source of one record in memory.
type memorySource struct {
	name    string
	obs     []byte
	started bool
}

func (r *memorySource) Next() (string, error) {
	if r.started {
		return "", io.EOF
	}
	r.started = true
	return r.name, nil
}

func (r *memorySource) Read(p []byte) (int, error) {
	if len(r.obs) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.obs)
	r.obs = r.obs[n:]
	return n, nil
}
