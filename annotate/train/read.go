package train

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/gap"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A labeller labels the records of a genome in one pass.
type labeller interface {
	// beginRecord reports whether the record has labels. If it has none, its bases are skipped.
	beginRecord(name string) (bool, error)
	// labelBases returns the labels of the record's next bases, which begin at position start. The coordinates of the
	// result are relative to start.
	labelBases(bases []byte, start int64) ([]segment, error)
	endRecord(length int64) error
	// validateMatch returns an error if the labels are not for this genome. It is called after the last record.
	validateMatch() (warnings []string, err error)
}

// nopLabeller accepts every record and labels nothing.
type nopLabeller struct{}

func (nopLabeller) beginRecord(string) (bool, error)            { return true, nil }
func (nopLabeller) labelBases([]byte, int64) ([]segment, error) { return nil, nil }
func (nopLabeller) endRecord(int64) error                       { return nil }
func (nopLabeller) validateMatch() ([]string, error)            { return nil, nil }

// readSample reads all of genome and returns a uniform sample of the chunks that have labelled bases.
func (t *trainer) readSample(ctx context.Context, genome *fasta.Reader, labels labeller) ([]chunk, error) {
	sample, buffer := sampler{limit: t.SampleSize}, make([]byte, chunkLength)
	for {
		name, err := genome.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		hasLabels, err := labels.beginRecord(name)
		if hasLabels {
			err = t.readRecord(ctx, genome, labels, buffer, &sample)
		}
		if err != nil {
			return nil, err
		}
	}
	warnings, err := labels.validateMatch()
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		t.logf("%s", warning)
	}
	if sample.baseCount == 0 {
		return nil, errors.New("the genome has no known bases to train on, or none that is labelled")
	}
	chunks := sample.collectChunks()
	t.logf("training on %.3g of %.4g Mb", float64(countBases(chunks))/1e6, float64(sample.baseCount)/1e6)
	return chunks, nil
}

// readRecord adds the chunks of the current record of genome to sample.
func (t *trainer) readRecord(
	ctx context.Context, genome *fasta.Reader, labels labeller, buffer []byte, sample *sampler,
) error {
	minGapLength := gap.GetMinLength(t.start.Calling())
	for position := int64(0); ctx.Err() == nil; {
		length, err := genome.Read(buffer)
		if errors.Is(err, io.EOF) {
			return labels.endRecord(position)
		}
		if err != nil {
			return err
		}
		block := chunk{bases: buffer[:length]}
		if block.labels, err = labels.labelBases(block.bases, position); err != nil {
			return err
		}
		for start, end := range gap.UngappedIntervals(block.bases, minGapLength) {
			c := block.slice(ranges.Range{Start: int64(start), End: int64(end)})
			if countOverlap(c.bounds(), c.labels, unlabelled) == c.bounds().Len() {
				continue
			}
			if sampled := sample.add(c); sampled != nil {
				sampled.bases = slices.Clone(sampled.bases)
			}
		}
		position += int64(length)
	}
	return ctx.Err()
}
