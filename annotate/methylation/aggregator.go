package methylation

import (
	"cmp"
	"iter"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// An Aggregator is a [sink.Sink] for one scan. It gives the methylation of any interval of the
// current sequence whose bases it has received, until the next sequence begins. It is not safe for
// concurrent use.
type Aggregator struct {
	sink.Nop
	*Calls
	// Subsequences declares that a record may be part of a longer sequence even if it starts at
	// 0, as under [annotate.Options.OffsetFromName]. Calls past its end are then not mismatches.
	Subsequences bool

	matcher *Matcher
	sums    prefixSums
	// The columns of a row all query one interval, so the last result is cached.
	cachedStart, cachedEnd int64
	cachedLevel            Level
}

// NewAggregator returns an Aggregator that has received no sequence.
func (c *Calls) NewAggregator() *Aggregator { return &Aggregator{Calls: c, matcher: c.NewMatcher()} }

// NewMeter is equivalent to [Calls.NewAggregator].
func (c *Calls) NewMeter() *Aggregator { return c.NewAggregator() }

// Output returns a as an [annotate.Output].
func (a *Aggregator) Output() annotate.Output { return annotate.NewOutput(a) }

// BeginSequence discards the sites of the previous sequence.
func (a *Aggregator) BeginSequence(header sink.Header) error {
	a.matcher.Begin(header.Name, header.Start)
	a.sums.reset(header.Start)
	a.clearCachedLevel()
	return a.getError()
}

// AddBases matches the calls with the CpGs of chunk.
func (a *Aggregator) AddBases(chunk sink.Chunk) error {
	if chunk.Start != a.matcher.end {
		a.matcher.seek(chunk.Start)
	}
	a.matcher.matchBases(chunk.Bases, a.sums.add)
	a.clearCachedLevel()
	return a.getError()
}

// EndSequence counts the calls past the end of the sequence, for [Aggregator.Check].
func (a *Aggregator) EndSequence(sequence *sink.Sequence) error {
	if sequence.Start == 0 && !a.Subsequences {
		a.matcher.End(sequence.Length)
	}
	return a.getError()
}

// SkipSequence records the name, for [Aggregator.Check].
func (a *Aggregator) SkipSequence(name string) error {
	a.matcher.names.Skip(name)
	return nil
}

// Check is [Matcher.Check]. It also returns any error of a temporary file during a query.
func (a *Aggregator) Check() (warning string, err error) {
	if err := a.getError(); err != nil {
		return "", err
	}
	return a.matcher.Check()
}

// Close releases the temporary file of a. It returns nil, and leaves the [Calls] open.
func (a *Aggregator) Close() error {
	a.sums.reset(0)
	a.clearCachedLevel()
	return nil
}

func (a *Aggregator) getError() error { return cmp.Or(a.matcher.rows.err, a.sums.err) }

func (a *Aggregator) clearCachedLevel() { a.cachedStart, a.cachedEnd, a.cachedLevel = 0, 0, Level{} }

// Sites yields, in order, the CpGs with calls that lie wholly in interval.
func (a *Aggregator) Sites(interval bed.Interval) iter.Seq[Site] {
	return func(yield func(Site) bool) {
		a.sums.visitSites(interval.Start, interval.End-1, func(position int64, site counts) bool {
			return yield(Site{position, site.reads, a.getMethylatedReads(site)})
		})
	}
}

// Level returns the level of the CpGs that lie wholly in interval. Its cost does not depend on the
// length of the interval.
func (a *Aggregator) Level(interval bed.Interval) Level {
	return *a.getLevel(interval.Start, interval.End)
}

func (a *Aggregator) getLevel(start, end int64) *Level {
	if start == a.cachedStart && end == a.cachedEnd {
		return &a.cachedLevel
	}
	a.cachedStart, a.cachedEnd, a.cachedLevel = start, end, Level{}
	if end-1 > start {
		first, last := a.sums.sumBefore(start), a.sums.sumBefore(end-1)
		sum := last.subtract(first.counts)
		a.cachedLevel = Level{last.siteCount - first.siteCount, sum.reads, a.getMethylatedReads(sum)}
	}
	return &a.cachedLevel
}

// A Level totals the calls on a set of CpGs.
type Level struct {
	Covered    int64 // the number of CpGs with calls
	Reads      int64
	Methylated float64
}

// Level returns the level of one CpG.
func (s Site) Level() Level { return Level{1, s.Reads, s.Methylated} }

// Add adds the CpGs of other to l.
func (l *Level) Add(other Level) {
	l.Covered += other.Covered
	l.Reads += other.Reads
	l.Methylated += other.Methylated
}

// Percent returns the percentage of the reads that are methylated, or NaN if there are none.
func (l Level) Percent() float64 { return 100 * l.Methylated / float64(l.Reads) }
