package annotate

import (
	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/internal/gap"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// Labels with a meaning beyond their name, beside [bed.Island].
const (
	Background = engine.Background // CpG-depleted DNA outside islands
	Undepleted = "undepleted"      // DNA without CpG depletion, where islands are not defined
)

// MinGap is the length from which a run of unknown bases is a gap, unless the model declares
// another in [hmm.Calling]. No region of a model spans a gap, and decoding restarts after it.
// A shorter run is decoded as missing data.
const MinGap = gap.DefaultMinLength

// A Sequence summarizes one scanned record.
type Sequence = sink.Sequence

// An Output is a [sink.Sink] made of functions, any of which may be nil. Each has the
// contract of the method that its comment names.
type Output struct {
	Begin     func(sink.Header) error  // BeginSequence
	Bases     func(sink.Chunk) error   // AddBases
	Region    func(bed.Region) error   // AddRegion
	AnyRegion func(bed.Region) error   // AddNearbyRegion
	Gap       func(bed.Interval) error // AddGap
	Zone      func(bed.Zone) error     // AddZone
	Posterior func(bed.Value) error    // AddPosterior
	Sequence  func(*Sequence) error    // EndSequence
	Skipped   func(name string) error  // SkipSequence
}

// NewOutput returns an Output that passes each result to all sinks.
func NewOutput(sinks ...sink.Sink) (o Output) {
	for _, s := range sinks {
		o.Add(s)
	}
	return o
}

// Add makes o pass each result to s too.
func (o *Output) Add(s sink.Sink) {
	chain(&o.Begin, s.BeginSequence)
	chain(&o.Bases, s.AddBases)
	chain(&o.Region, s.AddRegion)
	chain(&o.AnyRegion, s.AddNearbyRegion)
	chain(&o.Gap, s.AddGap)
	chain(&o.Sequence, s.EndSequence)
	chain(&o.Skipped, s.SkipSequence)
	if s.Tracks()&sink.Zones != 0 {
		chain(&o.Zone, s.AddZone)
	}
	if s.Tracks()&sink.Posteriors != 0 {
		chain(&o.Posterior, s.AddPosterior)
	}
}

// chain replaces *callback by a function that calls it and then next.
func chain[T any](callback *func(T) error, next func(T) error) {
	first := *callback
	*callback = func(result T) error {
		if err := callIfSet(first, result); err != nil {
			return err
		}
		return next(result)
	}
}

func callIfSet[T any](callback func(T) error, result T) error {
	if callback == nil {
		return nil
	}
	return callback(result)
}

// Tracks returns the tracks for which o has a function.
func (o Output) Tracks() (tracks sink.Tracks) {
	if o.Region != nil || o.AnyRegion != nil {
		tracks |= sink.RepeatFractions
	}
	if o.Zone != nil {
		tracks |= sink.Zones
	}
	if o.Posterior != nil {
		tracks |= sink.Posteriors
	}
	return tracks
}

// BeginSequence calls o.Begin.
func (o Output) BeginSequence(header sink.Header) error { return callIfSet(o.Begin, header) }

// AddBases calls o.Bases.
func (o Output) AddBases(chunk sink.Chunk) error { return callIfSet(o.Bases, chunk) }

// AddRegion calls o.Region.
func (o Output) AddRegion(region bed.Region) error { return callIfSet(o.Region, region) }

// AddNearbyRegion calls o.AnyRegion.
func (o Output) AddNearbyRegion(region bed.Region) error { return callIfSet(o.AnyRegion, region) }

// AddGap calls o.Gap.
func (o Output) AddGap(gap bed.Interval) error { return callIfSet(o.Gap, gap) }

// AddZone calls o.Zone.
func (o Output) AddZone(zone bed.Zone) error { return callIfSet(o.Zone, zone) }

// AddPosterior calls o.Posterior.
func (o Output) AddPosterior(value bed.Value) error { return callIfSet(o.Posterior, value) }

// EndSequence calls o.Sequence.
func (o Output) EndSequence(sequence *Sequence) error { return callIfSet(o.Sequence, sequence) }

// SkipSequence calls o.Skipped.
func (o Output) SkipSequence(name string) error { return callIfSet(o.Skipped, name) }
