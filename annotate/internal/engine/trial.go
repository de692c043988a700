package engine

import (
	"cmp"
	"context"
	"io"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// maxDependencyDistance is the maximum distance at which a region affects rows: nearby regions extend to
// bed.MaxShelfDistance, and the end of a zone depends on islands up to twice as far.
const maxDependencyDistance = 2*bed.MaxShelfDistance + 1

// A trialRunner scans sections to find where their rows are exact. Trials are many and short, so
// they run one after another on the calling goroutine, and share one scan's scratch space.
type trialRunner struct {
	ctx    context.Context
	config Config // that of the real scan, without its selection
	rows   rowCollector

	scan   *scan // nil before the first trial, and after an error
	worker worker
	job    job
}

func newTrialRunner(ctx context.Context, config *Config, tracks sink.Tracks) *trialRunner {
	t := &trialRunner{ctx: ctx, config: *config, rows: rowCollector{tracks: tracks &^ sink.RepeatFractions}}
	t.config.Selection = nil
	// The collector sees each region before the filter, since a region might fail only because it is cut.
	t.config.Filter = func(r bed.Region) bool {
		t.rows.regions = append(t.rows.regions, ranges.Range{Start: r.Start, End: r.End})
		return config.passesFilter(r)
	}
	return t
}

// findExactRange scans a section of some length, and returns the positions at which all rows that
// the real scan needs are certain to equal those of a whole scan. If no position is exact, the start
// of the result may exceed its end.
func (t *trialRunner) findExactRange(section batch.Record, length int64, minGap int) (ranges.Range, error) {
	const unbounded = 1 << 61
	// A row may have been trimmed by up to minGap unknown bases.
	decoded, overlaps := ranges.Range{Start: -unbounded, End: unbounded}, int64(2*t.config.Size.Overlap+minGap)
	if section.Start > 0 {
		decoded.Start = section.Start + overlaps
	}
	if end := section.Start + length; end < section.Section.RecordLength {
		decoded.End = end - overlaps
	}
	rows := &t.rows
	*rows = rowCollector{tracks: rows.tracks, decoded: decoded, exactCandidates: decoded, exactPosteriors: decoded}
	if err := t.scanSection(section); err != nil {
		t.scan = nil
		return ranges.Range{}, err
	}

	// Each kind of row is exact unless it touches a position at which the previous kind is not.
	exactRegions := rows.exactCandidates
	for _, region := range rows.regions {
		excludeInexactRow(&exactRegions, region, rows.exactCandidates)
	}
	exactRegions = ranges.Range{Start: exactRegions.Start +
		maxDependencyDistance, End: exactRegions.End - maxDependencyDistance}
	exact := ranges.Range{
		Start: max(exactRegions.Start, rows.exactPosteriors.Start),
		End:   min(exactRegions.End, rows.exactPosteriors.End),
	}
	for _, zone := range rows.zones {
		excludeInexactRow(&exact, zone, exactRegions)
	}
	return exact, nil
}

func (t *trialRunner) scanSection(record batch.Record) error {
	if t.scan == nil {
		t.scan, t.worker, t.job = newScan(&t.config, []sink.Sink{&t.rows}), worker{}, job{}
		t.scan.emitter.onCandidate = t.rows.addCandidate
	}
	defer t.scan.emitter.retainer.release()
	reader := batch.NewReader(&singleRecord{record: record}, t.config.Size)
	for {
		if ok, err := t.scan.fillJob(&t.job, reader); !ok {
			return err
		}
		t.worker.processJob(&t.job)
		if err := cmp.Or(t.scan.finishJob(&t.job), t.ctx.Err()); err != nil {
			return err
		}
	}
}

// excludeInexactRow removes row from exact if it touches an end of trusted.
func excludeInexactRow(exact *ranges.Range, row, trusted ranges.Range) {
	if row.Start <= trusted.Start {
		exact.Start = max(exact.Start, row.End)
	}
	if row.End >= trusted.End {
		exact.End = min(exact.End, row.Start)
	}
}

// A rowCollector is the sink of a trial.
type rowCollector struct {
	sink.Nop
	tracks  sink.Tracks
	decoded ranges.Range // the positions whose labels and posteriors are exact

	exactCandidates, exactPosteriors ranges.Range
	regions, zones                   []ranges.Range
}

func (c *rowCollector) Tracks() sink.Tracks { return c.tracks }

// addCandidate takes each island before the calling criteria, whose result depends on all of it.
func (c *rowCollector) addCandidate(extent ranges.Range) {
	excludeInexactRow(&c.exactCandidates, extent, c.decoded)
}

func (c *rowCollector) AddPosterior(value bed.Value) error {
	excludeInexactRow(&c.exactPosteriors, ranges.Range{Start: value.Start, End: value.End}, c.decoded)
	return nil
}

func (c *rowCollector) AddZone(zone bed.Zone) error {
	c.zones = append(c.zones, ranges.Range{Start: zone.Start, End: zone.End})
	return nil
}

// A singleRecord is a [batch.Source] of one record.
type singleRecord struct {
	record batch.Record
	isRead bool
}

func (s *singleRecord) Next(record *batch.Record) error {
	if s.isRead {
		return io.EOF
	}
	*record, s.isRead = s.record, true
	return nil
}
