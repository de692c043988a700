package methylation

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// selectSites is the reference implementation of Aggregator.Sites and Aggregator.Level.
func selectSites(sites []Site, interval bed.Interval) (selected []Site, level Level) {
	for _, s := range sites {
		if s.Pos >= interval.Start && s.Pos+2 <= interval.End {
			selected = append(selected, s)
			level.Add(s.Level())
		}
	}
	return selected, level
}

func TestQueriesEqualARecount(t *testing.T) {
	const length, omittedStart, omittedEnd = 500_000, 190_000, 340_000
	d, rng := newDataset(9, length), rand.New(rand.NewPCG(9, 9))
	for i := range 2000 { // The sums of the second bin exceed 32 bits.
		c := &d.calls[9000+i]
		c.reads, c.methylated = c.reads+3_000_000, c.methylated+3_000_000
	}
	a := mustRead(t, Options{}, d.formatRows(call.formatBismark)).NewAggregator()
	defer a.Close() //nolint:errcheck // Close returns nil.
	for _, origin := range []int64{0, 12_345} {
		before, _ := selectSites(d.getSites(), bed.Interval{Start: origin, End: omittedStart})
		after, _ := selectSites(d.getSites(), bed.Interval{Start: omittedEnd, End: length})
		sites := slices.Concat(before, after)
		err := a.BeginSequence(sink.Header{Name: "chr1", Start: origin})
		for start := origin; start < length; {
			limit := int64(length)
			if start < omittedStart {
				limit = omittedStart
			}
			end := min(start+rng.Int64N(30_000), limit)
			err = errors.Join(err, a.AddBases(sink.Chunk{Start: start, Bases: d.bases[start:end]}))
			for range 20 {
				interval := bed.Interval{End: end - rng.Int64N(min(end+1, 1<<rng.IntN(20)))}
				interval.Start = max(interval.End-rng.Int64N(1<<rng.IntN(20)), 0)
				expectedSites, expectedLevel := selectSites(sites, interval)
				if actual := a.Level(interval); actual != expectedLevel {
					t.Fatalf("%v: got %v, expected %v", interval, actual, expectedLevel)
				}
				if actual := slices.Collect(a.Sites(interval)); !slices.Equal(actual, expectedSites) {
					t.Fatalf("%v: the %d sites differ from the %d expected", interval, len(actual), len(expectedSites))
				}
			}
			start = end
			if start == omittedStart {
				start = omittedEnd
			}
		}
		err = errors.Join(err, a.EndSequence(&sink.Sequence{Name: "chr1", Start: origin, Length: length}))
		whole := bed.Interval{End: length}
		if _, expected := selectSites(sites, whole); err != nil || a.Level(whole) != expected {
			t.Errorf("after the sequence: got %v, %v, expected %v", a.Level(whole), err, expected)
		}
	}
	err := a.BeginSequence(sink.Header{Name: "chr2"})
	if err != nil || a.Level(bed.Interval{End: length}) != (Level{}) {
		t.Errorf("the next sequence has calls, or the error %v", err)
	}
}

// scanBases passes one sequence to s.
func scanBases(s sink.Sink, start int64, bases []byte) error {
	return errors.Join(
		s.BeginSequence(sink.Header{Name: "chr1", Start: start}),
		s.AddBases(sink.Chunk{Start: start, Bases: bases}),
		s.EndSequence(&sink.Sequence{Name: "chr1", Start: start, Length: start + int64(len(bases))}),
	)
}

func TestCallsPastTheEndOfASubsequence(t *testing.T) {
	d := newDataset(10, 5000)
	calls := mustRead(t, Options{}, d.formatRows(call.formatBismark))
	for _, c := range []struct {
		start              int64
		subsequences, fits bool
	}{{0, false, false}, {0, true, true}, {100, false, true}} {
		a := calls.NewAggregator()
		a.Subsequences = c.subsequences
		scanErr := scanBases(a, c.start, d.bases[c.start:1000])
		if _, err := a.Check(); scanErr != nil || (err == nil) != c.fits {
			t.Errorf("%+v: got %v, %v", c, scanErr, err)
		}
	}
}

func TestClosedCallsAreAnError(t *testing.T) {
	d := newDataset(11, 200_000)
	calls := mustRead(t, Options{}, d.formatRows(call.formatBismark))
	a := calls.NewAggregator()
	checkError(t, "scan", errors.Join(calls.Close(), scanBases(a, 0, d.bases)), "closed")
}

// BenchmarkColumns formats one sample's columns for intervals of all lengths, in order of their ends.
func BenchmarkColumns(b *testing.B) {
	const length, step = 30_000_000, 100
	d, rng := newDataset(1, length), rand.New(rand.NewPCG(1, 1))
	d.calls = slices.DeleteFunc(d.calls, func(c call) bool { return c.cpg%6 != 0 }) // the density of a mammal
	a := mustRead(b, Options{}, d.formatRows(call.formatBismark)).NewAggregator()
	if err := scanBases(a, 0, d.bases); err != nil {
		b.Fatal(err)
	}
	columns, line := a.SampleColumns("a"), []byte(nil)
	var region bed.Region
	for b.Loop() {
		region.End = (region.End + step) % length
		region.Start = max(region.End-rng.Int64N(1<<rng.IntN(25)), 0)
		line = line[:0]
		for _, column := range columns {
			line = column.Append(line, region)
		}
	}
}

func TestAppendPercent(t *testing.T) {
	for reads := range int64(801) {
		for methylated := range reads {
			percent := Level{1, reads, float64(methylated + 1)}.Percent()
			expected := strconv.FormatFloat(percent, 'f', 2, 64)
			if actual := string(appendPercent(nil, percent)); actual != expected {
				t.Fatalf("got %s, expected %s", actual, expected)
			}
		}
	}
}
