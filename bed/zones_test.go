package bed

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// computeReferenceZones applies the definition to each position by itself.
func computeReferenceZones(name string, length int64, islands, gaps []Interval) (zones []Zone) {
	for pos := range length {
		if slices.ContainsFunc(gaps, func(g Interval) bool { return g.Start <= pos && pos < g.End }) {
			continue
		}
		distance, startsIsland := int64(MaxShelfDistance+1), false
		for _, iv := range islands {
			distance = min(distance, max(0, iv.Start-pos, pos-iv.End+1))
			startsIsland = startsIsland || pos == iv.Start
		}
		kind := ZoneOpenSea
		switch {
		case distance == 0:
			kind = ZoneIsland
		case distance <= MaxShoreDistance:
			kind = ZoneShore
		case distance <= MaxShelfDistance:
			kind = ZoneShelf
		}
		if last := len(zones) - 1; last >= 0 && zones[last].Kind == kind && zones[last].End == pos && !startsIsland {
			zones[last].End++
		} else {
			zones = append(zones, Zone{Interval: Interval{name, pos, pos + 1}, Kind: kind})
		}
	}
	return zones
}

func TestContextMatchesItsDefinition(t *testing.T) {
	distance := rapid.OneOf(
		rapid.Int64Range(0, 9000),
		rapid.SampledFrom([]int64{0, 1, 1999, 2000, 2001, 3999, 4000, 4001, 8000, 8001}),
	)
	rapid.Check(t, func(t *rapid.T) {
		var got, expected []Zone
		c := NewContext(func(z Zone) error { got = append(got, z); return nil })
		for _, name := range []string{"b", "a"} {
			var islands, gaps []Interval
			var err error
			end := distance.Draw(t, "start")
			for range rapid.IntRange(0, 8).Draw(t, "features") {
				iv := Interval{name, end, end + 1 + distance.Draw(t, "length")/2}
				if rapid.Bool().Draw(t, "gap") {
					gaps, err = append(gaps, iv), errors.Join(err, c.Gap(iv))
				} else {
					islands, err = append(islands, iv), errors.Join(err, c.Island(Region{Interval: iv, Label: Island}))
				}
				end = iv.End + distance.Draw(t, "space")
			}
			if err := errors.Join(err, c.EndSequence(name, end)); err != nil {
				t.Fatal(err)
			}
			expected = append(expected, computeReferenceZones(name, end, islands, gaps)...)
		}
		if !slices.Equal(got, expected) {
			t.Errorf("\n got %v\nwant %v", got, expected)
		}
	})
}

func TestContextMemoryIsBounded(t *testing.T) {
	c := NewContext(func(Zone) error { return nil })
	for start := int64(0); start < 1e6; start += 20 {
		if err := c.Gap(Interval{"a", start, start + 10}); err != nil || len(c.gaps) > MaxShelfDistance/20 {
			t.Fatalf("at %d: %d gaps held, %v", start, len(c.gaps), err)
		}
	}
}

func TestContextErrors(t *testing.T) {
	first := Region{Interval: Interval{"a", 10, 20}, Label: Island}
	for _, next := range []Interval{{"a", 19, 30}, {"b", 30, 40}, {"a", 40, 30}} {
		c := NewContext(func(Zone) error { return nil })
		if c.Island(first) != nil || c.Gap(next) == nil {
			t.Errorf("%v after %v was not the one rejected", next, first.Interval)
		}
	}
	c := NewContext(func(Zone) error { return errLimit })
	if err := c.Island(Region{Interval: first.Interval, Label: "background"}); err != nil {
		t.Errorf("a region that is no island was emitted: %v", err)
	}
	if err := c.Island(first); !errors.Is(err, errLimit) {
		t.Errorf("got %v, expected the error of emit", err)
	}
}
