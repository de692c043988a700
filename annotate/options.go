package annotate

import (
	"io"

	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// Options configure an [Annotator]. The zero value is the default scan.
type Options struct {
	Decoder Decoder
	// AllLabels reports every label, not only those that the model lists.
	AllLabels bool
	Filter    Filter
	// Selection, unless nil, restricts the scan to parts of the genome.
	Selection *Selection
	// OffsetFromName reports a record whose header holds a position, such as chr1:1001-3000,
	// on chr1 and on its forward strand; see [fasta.ParseSubsequence]. All records must then be
	// such subsequences, and must not overlap.
	OffsetFromName bool
	// Threads is the number of workers; 0 means GOMAXPROCS.
	Threads int
}

func (o Options) newReader(genome io.Reader) *fasta.Reader {
	return fasta.NewReader(genome, fasta.Options{Subsequences: o.OffsetFromName, Threads: o.Threads})
}

// A Decoder is an algorithm that assigns a label to each base.
type Decoder int

// The decoders.
const (
	Viterbi   = Decoder(engine.Viterbi)   // the most probable path
	Posterior = Decoder(engine.Posterior) // at each base, the most probable label over all paths
	Greedy    = Decoder(engine.Greedy)    // one step at a time; a baseline, see [hmm.Model.Greedy]
)

// A Filter holds the minimum values that a region must reach to be reported.
type Filter struct {
	Length    int64
	PercentGC float64
	ObsExp    float64
	Score     int
}

func (f Filter) accepts(r bed.Region) bool {
	return r.Len() >= f.Length && r.Score >= f.Score && r.PercentGC() >= f.PercentGC && r.ObsExp() >= f.ObsExp
}
