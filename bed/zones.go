package bed

import (
	"fmt"
	"io"
	"math"
)

// The maximum distances of shores and shelves, in positions from the nearer end of an island.
const (
	MaxShoreDistance = 2000
	MaxShelfDistance = 4000
)

// A ZoneKind classifies a [Zone] by its distance from an island.
type ZoneKind uint8

// The kinds of zone, nearest first.
const (
	ZoneIsland  ZoneKind = iota
	ZoneShore            // within MaxShoreDistance of an island
	ZoneShelf            // farther, but within MaxShelfDistance
	ZoneOpenSea          // all the rest
)

var zoneStyles = [...]struct{ name, rgb string }{
	ZoneIsland:  {Island, "0,120,84"},
	ZoneShore:   {"shore", "230,159,0"},
	ZoneShelf:   {"shelf", "86,180,233"},
	ZoneOpenSea: {"open_sea", "158,170,184"},
}

// String returns the name that the kind has in files.
func (k ZoneKind) String() string { return zoneStyles[k].name }

// A Zone is an interval classed by its distance from the nearest island.
type Zone struct {
	Interval
	Kind  ZoneKind
	Score int // the island's score; 0 for the other kinds
}

// AppendFields appends the zone's BED columns 4 to 9, separated by tabs.
func (z Zone) AppendFields(b []byte) []byte {
	b = append(append(b, z.Kind.String()...), '\t')
	b = append(appendInt(b, int64(z.Score)), ".\t"...)
	b = appendInt(appendInt(b, z.Start), z.End)
	return append(b, zoneStyles[z.Kind].rgb...)
}

// NewZoneWriter returns a writer of BED9, with a colour for each kind of zone.
func NewZoneWriter(w io.Writer) *Writer[Zone] {
	return newBEDWriter(w, func(b []byte, z Zone) []byte { return z.AppendFields(b) })
}

// A Context divides sequences into zones, which are sorted, disjoint, and cover
// all but the gaps. Distance is by coordinate, so a shore continues beyond a short
// gap. Where the surroundings of two islands meet, the nearer island wins, and
// neighbours of one kind are one zone; each island stays a zone of its own.
//
// A Context holds only the gaps of the last [MaxShelfDistance] positions.
type Context struct {
	emit      func(Zone) error
	chrom     string
	inputEnd  int64      // end of the last island or gap received
	outputEnd int64      // all zones before this position have been emitted
	islandEnd int64      // end of the last island
	gaps      []Interval // the gaps between outputEnd and inputEnd
}

// infiniteDistance exceeds any coordinate, but sums with it do not overflow.
const infiniteDistance = math.MaxInt64 / 2

// NewContext returns a Context that passes its zones to emit. Give it the islands
// and gaps of a sequence, together sorted by start, and then call EndSequence.
func NewContext(emit func(Zone) error) *Context {
	return &Context{emit: emit, islandEnd: -infiniteDistance}
}

// Island adds an island. A region with another label is ignored.
func (c *Context) Island(r Region) error {
	if r.Label != Island {
		return nil
	}
	if err := c.advance(r.Interval); err != nil {
		return err
	}
	if err := c.flush(r.Start, r.Start); err != nil {
		return err
	}
	c.outputEnd, c.islandEnd = r.End, r.End
	return c.emit(Zone{r.Interval, ZoneIsland, r.Score})
}

// Gap adds a gap, which belongs to no zone.
func (c *Context) Gap(gap Interval) error {
	if err := c.advance(gap); err != nil {
		return err
	}
	c.gaps = append(c.gaps, gap)
	// The zones before a gap are final once no further island can be within MaxShelfDistance of them.
	for len(c.gaps) > 0 && c.gaps[0].Start+MaxShelfDistance <= c.inputEnd {
		if err := c.flushGap(infiniteDistance); err != nil {
			return err
		}
	}
	return nil
}

// EndSequence emits the remaining zones of a sequence.
func (c *Context) EndSequence(name string, length int64) error {
	if err := c.advance(Interval{name, length, length}); err != nil {
		return err
	}
	err := c.flush(length, infiniteDistance)
	*c = Context{emit: c.emit, islandEnd: -infiniteDistance, gaps: c.gaps}
	return err
}

// advance sets inputEnd to the end of iv, or returns an error if iv does not follow the previous input.
func (c *Context) advance(iv Interval) error {
	if iv.Start < c.inputEnd || iv.End < iv.Start || c.inputEnd > 0 && iv.Chrom != c.chrom {
		return fmt.Errorf("context: %s %d-%d is out of order after %s %d",
			iv.Chrom, iv.Start, iv.End, c.chrom, c.inputEnd)
	}
	c.chrom, c.inputEnd = iv.Chrom, iv.End
	return nil
}

// flush emits all zones up to end, given the start of the next island.
func (c *Context) flush(end, nextIsland int64) error {
	for len(c.gaps) > 0 {
		if err := c.flushGap(nextIsland); err != nil {
			return err
		}
	}
	return c.emitZones(end, nextIsland)
}

// flushGap emits the zones before the oldest gap, and skips the gap.
func (c *Context) flushGap(nextIsland int64) error {
	gap := c.gaps[0]
	err := c.emitZones(gap.Start, nextIsland)
	c.gaps, c.outputEnd = c.gaps[1:], gap.End
	return err
}

// emitZones emits the zones from outputEnd to end, a range with no gap or island.
func (c *Context) emitZones(end, nextIsland int64) error {
	type step struct {
		kind ZoneKind
		end  int64
	}
	left, right := c.islandEnd, nextIsland
	var steps []step
	switch distance := right - left; {
	case distance <= 2*MaxShoreDistance:
		steps = []step{{ZoneShore, right}}
	case distance <= 2*MaxShelfDistance:
		steps = []step{
			{ZoneShore, left + MaxShoreDistance}, {ZoneShelf, right - MaxShoreDistance}, {ZoneShore, right},
		}
	default:
		steps = []step{
			{ZoneShore, left + MaxShoreDistance}, {ZoneShelf, left + MaxShelfDistance},
			{ZoneOpenSea, right - MaxShelfDistance},
			{ZoneShelf, right - MaxShoreDistance}, {ZoneShore, right},
		}
	}
	for _, s := range steps {
		if stop := min(s.end, end); stop > c.outputEnd {
			if err := c.emit(Zone{Interval: Interval{c.chrom, c.outputEnd, stop}, Kind: s.kind}); err != nil {
				return err
			}
			c.outputEnd = stop
		}
	}
	return nil
}
