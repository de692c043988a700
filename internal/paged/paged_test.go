package paged

import (
	"math/rand/v2"
	"testing"
)

func TestListMatchesSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list List[int]
	var expected []int
	for step := range 300 {
		for range random.IntN(3 * pageLen) {
			expected = append(expected, random.Int())
			list.Add(expected[len(expected)-1])
		}
		start := list.Start() + random.IntN(len(expected)-list.Start()+1)
		list.DropBefore(start)
		if list.Start() != start || list.Len() != len(expected) {
			t.Fatalf("step %d: indices %d to %d, expected %d to %d", step, list.Start(), list.Len(), start,
				len(expected))
		}
		for i := start; i < len(expected); i++ {
			if *list.At(i) != expected[i] {
				t.Fatalf("step %d: item %d is %d, expected %d", step, i, *list.At(i), expected[i])
			}
		}
		if maxPages := (len(expected)-start)/pageLen + 2; len(list.pages) > maxPages {
			t.Fatalf("step %d: %d pages, expected at most %d", step, len(list.pages), maxPages)
		}
		if step%50 == 49 {
			list.Reset()
			expected = nil
		}
	}
}
