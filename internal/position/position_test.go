package position_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/internal/position"
)

// The right values are those of samtools 1.16.
func TestParseRange(t *testing.T) {
	for text, expected := range map[string][2]int64{
		"5-10": {5, 10}, "+5-10": {5, 10}, "  5-10": {5, 10}, "-10": {1, 10}, "1,0,0-2,000": {100, 2000},
		"5": {5, position.OpenEnd}, "5-": {5, position.OpenEnd}, "": {1, position.OpenEnd},
		"1k-3K": {1000, 3000}, "0.1M-0.001g": {100_000, 1_000_000}, ".5k-1.k": {500, 1000},
		"1e3-2E+3": {
			1000, 2000}, "10000e-1-2000": {1000, 2000}, "1.55-1.2345k": {1, 1234},
		"8.2M-4.35G": {8_200_000, 4_350_000_000},
	} {
		if from, to, ok := position.ParseRange(text); !ok || [2]int64{from, to} != expected {
			t.Errorf("%q: %d, %d, %t; expected %d", text, from, to, ok, expected)
		}
	}
	for _, text := range []string{
		"-", "k", ".", "1kb-2kb", "5 - 10", "1k,-2k", "1.0,0k", "1-2-3", "1e", "1e30", "1e999", "5..10",
		"99999999999999999999",
	} {
		if from, to, ok := position.ParseRange(text); ok {
			t.Errorf("%q is taken for %d to %d", text, from, to)
		}
	}
}

func TestParseCoordinate(t *testing.T) {
	for field, expected := range map[string]int64{"0": 0, "007": 7, "2e+04": 20000, "1.5e5": 150000, "20000.0": 20000} {
		if coordinate, ok := position.ParseCoordinate([]byte(field)); !ok || coordinate != expected {
			t.Errorf("%q gives %d, %t; expected %d", field, coordinate, ok, expected)
		}
	}
	for _, field := range []string{
		"", "-1", "1.5", "1e-2", "1e30", "0x10", "1_0", "Inf", "1.23E+08", "10.000", "NA", "99999999999999999999",
	} {
		if coordinate, ok := position.ParseCoordinate([]byte(field)); ok {
			t.Errorf("%q gives %d; expected a rejection", field, coordinate)
		}
	}
}

// FuzzRegion checks that a region splits without loss, and that its range is unchanged by writing
// it in plain digits.
func FuzzRegion(f *testing.F) {
	for _, region := range []string{"chr1:1,001-3000", "{HLA:01}:1.5k-", "c:-15e2", "c:10000e-1-2G", "2e+04", "c:"} {
		f.Add(region)
	}
	f.Fuzz(func(t *testing.T, region string) {
		if coordinate, ok := position.ParseCoordinate([]byte(region)); ok {
			value, err := strconv.ParseFloat(region, 64)
			if err != nil || coordinate < 0 || value != float64(coordinate) {
				t.Fatalf("parsed the coordinate %d", coordinate)
			}
		}
		name, rangeText, hasRange := position.SplitRegion(region)
		if hasRange && name+":"+rangeText != region || !strings.Contains(name, position.TrimBraces(name)) {
			t.Fatalf("split into %q and %q", name, rangeText)
		}
		from, to, ok := position.ParseRange(rangeText)
		if !ok {
			return
		}
		plain := fmt.Sprint(from, "-")
		if to != position.OpenEnd {
			plain += fmt.Sprint(to)
		}
		newFrom, newTo, ok := position.ParseRange(plain)
		if !ok || min(from, to) < 0 || newFrom != from || newTo != to {
			t.Fatalf("parsed %d to %d, but %q gives %d to %d", from, to, plain, newFrom, newTo)
		}
	})
}
