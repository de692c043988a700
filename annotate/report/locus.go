package report

import (
	"bytes"
	"context"
	"io"
	"iter"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
)

// maxLocusBins bounds the bins of a locus. A long locus has at least a fifth as many, which
// exceeds the resolution of print.
const maxLocusBins = 5000

// A locus holds the data of one figure, in bins that widen as it grows, so that its memory does
// not depend on its length.
type locus struct {
	bed.Interval       // of the bases that have been added
	maxEnd       int64 // where it ends, unless its sequence ends first
	lastBase     byte

	gene              *genes.Gene // the gene for which it was selected, or nil
	model             *hmm.Model  // of its sequence; nil for a rule
	selectedModelName string      // as in [sink.Sequence.Model]

	binWidth       int64 // 1, 5, 10, 50...
	bins           []bin
	regions        []labelledInterval
	levelsBySample [][]binLevel
	undecodedBases []byte // of a record whose probabilities have not been computed
}

type labelledInterval struct {
	bed.Interval
	label string
}

// A bin holds the sums over some consecutive positions.
type bin struct {
	known          bed.Composition // of the known bases; a CpG counts at its G
	decodedCount   int64           // of positions that have a probability
	probabilitySum float64
}

// A binLevel is the methylation of a bin that has calls.
type binLevel struct {
	binIndex int32
	percent  float32
}

func (b *bin) add(other *bin) {
	b.known.Add(other.known)
	b.decodedCount += other.decodedCount
	b.probabilitySum += other.probabilitySum
}

func newLocus(chrom string, start, maxEnd int64) *locus {
	return &locus{Chrom: chrom, Start: start, End: start, maxEnd: maxEnd, lastBase: fasta.Unknown, binWidth: 1}
}

// overlaps reports whether interval, which must be on the same sequence, has a position in l.
func (l *locus) overlaps(interval bed.Interval) bool {
	return interval.Start < l.End && l.Start < interval.End
}

// extendTo makes the bins span the positions before end.
func (l *locus) extendTo(end int64) {
	l.End = max(l.End, end)
	for l.Len() > maxLocusBins*l.binWidth {
		factor := getWideningFactor(l.binWidth)
		merged := make([]bin, (len(l.bins)+factor-1)/factor)
		for i := range l.bins {
			merged[i/factor].add(&l.bins[i])
		}
		l.bins, l.binWidth = merged, l.binWidth*int64(factor)
	}
	binCount := int((l.Len() + l.binWidth - 1) / l.binWidth)
	l.bins = append(l.bins, make([]bin, binCount-len(l.bins))...)
}

// getWideningFactor returns the ratio of the next bin width to binWidth.
func getWideningFactor(binWidth int64) int {
	for binWidth%10 == 0 {
		binWidth /= 10
	}
	if binWidth == 1 {
		return 5
	}
	return 2
}

// splitByBin yields each bin that overlaps the positions from start to end, with that overlap.
func (l *locus) splitByBin(start, end int64) iter.Seq2[*bin, bed.Interval] {
	return func(yield func(*bin, bed.Interval) bool) {
		for position, end := max(start, l.Start), min(end, l.End); position < end; {
			i := (position - l.Start) / l.binWidth
			next := min(end, l.Start+(i+1)*l.binWidth)
			if !yield(&l.bins[i], bed.Interval{Start: position, End: next}) {
				return
			}
			position = next
		}
	}
}

func (l *locus) addBases(chunk sink.Chunk) {
	end := chunk.Start + int64(len(chunk.Bases))
	l.extendTo(min(end, l.maxEnd))
	for b, overlap := range l.splitByBin(chunk.Start, end) {
		bases := chunk.Bases[overlap.Start-chunk.Start : overlap.End-chunk.Start]
		b.known.Add(count.Bases(bases))
		b.known.Bases -= int64(bytes.Count(bases, []byte{fasta.Unknown}))
		if l.lastBase == fasta.C && bases[0] == fasta.G {
			b.known.CpG++
		}
		l.lastBase = bases[len(bases)-1]
	}
}

func (l *locus) addProbability(value bed.Value) {
	for b, overlap := range l.splitByBin(value.Start, value.End) {
		b.decodedCount += overlap.Len()
		b.probabilitySum += value.Value * float64(overlap.Len())
	}
}

// addMethylation adds the levels of one sample, once all bases have been added. A CpG counts at its G.
func (l *locus) addMethylation(sample *methylation.Aggregator) {
	sums := make([]methylation.Level, len(l.bins))
	for site := range sample.Sites(l.Interval) {
		sums[(site.Pos+1-l.Start)/l.binWidth].Add(site.Level())
	}
	var levels []binLevel
	for i, sum := range sums {
		if sum.Covered > 0 {
			levels = append(levels, binLevel{int32(i), float32(sum.Percent())})
		}
	}
	l.levelsBySample = append(l.levelsBySample, levels)
}

// decodeProbabilities computes the probabilities of l.undecodedBases, if any, and releases those bases.
func (l *locus) decodeProbabilities() error {
	if l.undecodedBases == nil {
		return nil
	}
	annotator, err := annotate.New(l.model, annotate.Options{Threads: 1})
	if err != nil {
		return err
	}
	source := &singleRecordSource{name: l.Chrom, Reader: bytes.NewReader(l.undecodedBases)}
	l.undecodedBases = nil
	return annotator.Scan(context.Background(), source, annotate.Output{Posterior: func(value bed.Value) error {
		value.Start, value.End = value.Start+l.Start, value.End+l.Start
		l.addProbability(value)
		return nil
	}})
}

// A singleRecordSource is an [annotate.Source] of one sequence.
type singleRecordSource struct {
	*bytes.Reader
	name     string
	hasBegun bool
}

func (s *singleRecordSource) Next() (name string, err error) {
	if s.hasBegun {
		return "", io.EOF
	}
	s.hasBegun = true
	return s.name, nil
}
