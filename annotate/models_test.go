package annotate

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFittedModelsUseTheSIMDKernel(t *testing.T) {
	for _, name := range []string{DefaultModel, "mouse"} {
		if !must(Model(name)).UsesSIMD() {
			t.Errorf("%s does not use the SIMD kernel", name)
		}
	}
}

func TestDurbinHasTheTextbookTables(t *testing.T) {
	// Durbin et al. 1998, section 3.1, in thousandths; a row for each previous base.
	tables := map[string][4][4]float64{
		bed.Island: {{180, 274, 426, 120}, {171, 368, 274, 188}, {161, 339, 375, 125}, {79, 355, 384, 182}},
		Background: {{300, 205, 285, 210}, {322, 298, 78, 302}, {248, 246, 298, 208}, {177, 239, 292, 292}},
	}
	entry := map[string]float64{bed.Island: 1e-5, Background: 1e-3}
	for j, s := range must(Model("durbin")).Params().States {
		if got := s.From[1-j].P; got != entry[s.Label] {
			t.Errorf("%s is entered with probability %g", s.Label, got)
		}
		for previous, row := range tables[s.Label] {
			for x, count := range row {
				got, expected := s.Emit[1][4*previous+x], count/(row[0]+row[1]+row[2]+row[3])
				if math.Abs(got-expected) > 1e-15 {
					t.Errorf("%s emits %d after %d with probability %g, expected %g", s.Label, x, previous, got,
						expected)
				}
			}
		}
	}
}

func TestSimulatedIslandsAreFound(t *testing.T) {
	m := must(Model("durbin"))
	var file, again bytes.Buffer
	var truth []bed.Region
	addTruth := func(r bed.Region) error {
		truth = append(truth, r)
		return nil
	}
	if err := Simulate(&file, m, 2_000_000, 7, addTruth); err != nil {
		t.Fatal(err)
	}
	if err := Simulate(&again, m, 2_000_000, 7, nil); err != nil || !bytes.Equal(file.Bytes(), again.Bytes()) {
		t.Errorf("the same seed gives another genome; error %v", err)
	}
	calls := must(must(New(m, Options{})).Regions(t.Context(), &file))
	truth = slices.DeleteFunc(truth, func(r bed.Region) bool { return r.Len() < 400 })
	for _, r := range truth {
		middle := (r.Start + r.End) / 2
		if !slices.ContainsFunc(calls, func(c bed.Region) bool { return c.Start <= middle && middle < c.End }) {
			t.Errorf("%v is not found", r.Interval)
		}
	}
	if len(truth) < 5 || len(calls) > 3*len(truth) {
		t.Errorf("%d calls for %d long islands", len(calls), len(truth))
	}
}
