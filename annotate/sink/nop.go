package sink

import "github.com/cpgscan/cpgscan/bed"

// Nop is a [Sink] that discards everything. Embed it to implement only some of the methods.
type Nop struct{}

// Tracks returns no tracks.
func (Nop) Tracks() Tracks { return 0 }

// BeginSequence does nothing.
func (Nop) BeginSequence(Header) error { return nil }

// AddBases does nothing.
func (Nop) AddBases(Chunk) error { return nil }

// AddRegion does nothing.
func (Nop) AddRegion(bed.Region) error { return nil }

// AddNearbyRegion does nothing.
func (Nop) AddNearbyRegion(bed.Region) error { return nil }

// AddGap does nothing.
func (Nop) AddGap(bed.Interval) error { return nil }

// AddZone does nothing.
func (Nop) AddZone(bed.Zone) error { return nil }

// AddPosterior does nothing.
func (Nop) AddPosterior(bed.Value) error { return nil }

// EndSequence does nothing.
func (Nop) EndSequence(*Sequence) error { return nil }

// SkipSequence does nothing.
func (Nop) SkipSequence(string) error { return nil }
