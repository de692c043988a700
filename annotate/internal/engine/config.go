// Package engine runs a scan. It reads records into batches, decodes the batches on a pool of
// workers, joins the results in input order, and delivers them to sinks.
//
// The files follow the data:
//
//   - source.go yields the records, for which modelselect.go selects a method;
//   - sections.go and trial.go find the parts of a record that a selection needs;
//   - scan.go schedules the batches;
//   - viterbi.go, posterior.go, greedy.go and rule.go are the decoders;
//   - merger.go joins labelled bases into regions and rejects weak islands and tandem arrays;
//   - emitter.go scores, filters and selects the regions, and calls the sinks.
package engine

import (
	"io"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/internal/gap"
	"github.com/cpgscan/cpgscan/annotate/internal/island"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// Background is the label of a rule's other bases, and of the islands that a model's calling criteria reject.
const Background = "background"

// A Config describes a scan. [Scan] does not change it.
type Config struct {
	// LoadMethod returns the method with an index. A scan calls it once for each that it uses.
	LoadMethod func(index int) (Method, error)
	// DefaultMethod is the index of the method for every sequence for which no other is selected.
	DefaultMethod int
	// NewSelector, unless nil, returns the selector for one scan.
	NewSelector func() Selector
	// Size is the size of the chunks of every method.
	Size batch.Size

	// Labels holds the labels of all methods. IsReported says which of them the sinks receive.
	Labels     []string
	IsReported []bool
	// Filter, unless nil, reports whether the sinks receive a region that has a reported label.
	Filter func(bed.Region) bool

	Selection      *locus.Selection
	OffsetFromName bool
	Threads        int // 0 means GOMAXPROCS
}

// NewConfig returns a Config for one method, to which the caller must add the labels.
func NewConfig(method Method) Config {
	return Config{LoadMethod: func(int) (Method, error) { return method, nil }, Size: method.getChunkSize()}
}

func (c *Config) passesFilter(region bed.Region) bool { return c.Filter == nil || c.Filter(region) }

// A Selector selects the method for each sequence from its first bases.
type Selector interface {
	// MinLength returns the length below which a sequence gets the default method.
	MinLength() int
	// SelectModel reads as many bases as it needs, and returns the index of a method.
	SelectModel(bases io.Reader) (index int, err error)
}

// A Method is a model with its decoding algorithm or, if Model is nil, a rule.
type Method struct {
	Name      string // passed on as [sink.Sequence.Model]
	Model     *hmm.Model
	Algorithm Algorithm
	Rule      rule.Rule
}

// An Algorithm assigns a label to each base under a model.
type Algorithm int

// The algorithms.
const (
	Viterbi Algorithm = iota
	Posterior
	Greedy
)

// getChunkSize returns a size of chunk that suits m.
func (m *Method) getChunkSize() batch.Size {
	if m.Model == nil {
		return batch.Size{Chunk: 1 << 18, Overlap: 1 << 10}
	}
	var size batch.Size
	size.Chunk, size.Overlap = m.Model.WindowSize()
	if m.getCalling().MaxRepeatFraction > 0 { // The right flank of an island is read from the overlap.
		size.Overlap = max(size.Overlap, island.FlankLength)
		size.Chunk = max(size.Chunk, size.Overlap)
	}
	return size
}

func (m *Method) getCalling() hmm.Calling {
	if m.Model == nil {
		return hmm.Calling{}
	}
	return m.Model.Calling()
}

func (m *Method) getMinGap() int { return gap.GetMinLength(m.getCalling()) }

// countsKnownBasesOnly reports whether regions are trimmed to known bases, and count no others.
// That holds for a model that declares its minimum gap, since its regions may hold long runs of N.
func (m *Method) countsKnownBasesOnly() bool { return m.getCalling().MinGap > 0 }
