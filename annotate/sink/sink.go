// Package sink defines how a scan delivers its results. Writers, gene and methylation
// aggregators, reports and figures all implement [Sink].
package sink

import (
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// A Sink receives the results of one scan. Its methods are called one at a time, sequence
// by sequence in input order, and an error from any of them ends the scan.
//
// Each event reaches every sink before the next event reaches any. So sinks may be registered
// in any order, provided that a sink that others query changes its answers only in
// BeginSequence and AddBases, and is queried only from the other methods.
type Sink interface {
	// Tracks returns the optional results that the sink needs. They cost time, so a scan
	// computes them only if a sink requests them.
	Tracks() Tracks
	// BeginSequence precedes all other results of a sequence.
	BeginSequence(Header) error
	// AddBases receives the sequence, gaps included, in chunks. Each chunk precedes every
	// result that ends in it. Under a selection, bases far from it may be omitted.
	AddBases(Chunk) error
	// AddRegion receives the regions that are reported, pass the filters and overlap the
	// selection. Regions and gaps together arrive sorted by start.
	AddRegion(bed.Region) error
	// AddNearbyRegion is like AddRegion, but also receives the regions within
	// [bed.MaxShelfDistance] of the selection.
	AddNearbyRegion(bed.Region) error
	// AddGap receives each run of unknown bases that interrupts decoding, clipped to the selection.
	AddGap(bed.Interval) error
	// AddZone receives the islands that pass the filters, their shores and shelves, and
	// the open sea, sorted by start. It requires [Zones].
	AddZone(bed.Zone) error
	// AddPosterior receives the probability of [bed.Island], rounded to 0.01, merged into
	// runs and sorted by start. It requires [Posteriors]. Gaps have no value. In a model
	// without that label it is the probability of the reported labels or, if all are
	// reported, of those that last for one base, such as a splice site.
	AddPosterior(bed.Value) error
	// EndSequence follows all other results of a sequence, even an empty one. Its argument
	// is valid only during the call.
	EndSequence(*Sequence) error
	// SkipSequence receives the name of each sequence that the selection omits, at least
	// once, and at any point among the other events.
	SkipSequence(name string) error
}

// Tracks is a set of optional results.
type Tracks uint8

// The optional results.
const (
	Zones Tracks = 1 << iota
	Posteriors
	RepeatFractions // [bed.Region.RepeatFraction] of islands, which may otherwise be 0
)

// A Header identifies the sequence that begins.
type Header struct {
	Name  string
	Start int64      // the coordinate of the record's first base: 0, unless its header places it on Name
	Model *hmm.Model // the model that decodes the sequence; nil for a rule
}

// A Chunk holds consecutive bases of a sequence, as observation indices.
type Chunk struct {
	Chrom string
	Start int64
	Bases []byte // valid only during the call that receives the chunk
}

// A Sequence summarizes one scanned record or, under a selection, its selected positions.
type Sequence struct {
	Name   string
	Start  int64  // as in [Header]
	Length int64  // the end coordinate of the whole record
	Model  string // the name of the built-in model, if it was selected for this sequence
	// Gaps is the number of positions in gaps. Under a model that declares a minimum gap
	// length, it includes all other unknown bases too.
	Gaps int64
	// Labels holds the composition of the bases of each label, in the order of the
	// annotator's labels, without gaps and before any filter.
	Labels []bed.Composition
	// Selected counts the regions, of any label, that overlap the selection, and
	// Filtered those of them that only a filter kept from being reported.
	Selected, Filtered int64
	// Overhang counts the positions of reported islands that lie outside the selection.
	Overhang int64
}

// WithoutGaps returns the composition of all positions outside gaps.
func (s *Sequence) WithoutGaps() bed.Composition { return bed.SumCompositions(s.Labels) }
