package names_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/internal/names"
)

func ExampleSet() {
	var set names.Set
	fmt.Println(set.Add("chr2"))
	fmt.Println(set.Add("chr1"))
	fmt.Println(set.Add("chr2"))
	// Output:
	// 0 false
	// 1 false
	// 0 true
}

// With this many names, hundreds of pairs share the bits of their hashes that
// the set keeps.
func TestEqualsMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var set names.Set
	numbers := map[string]int{}
	for i := range 400_000 {
		n := rng.IntN(400_000)
		if i < 50_000 {
			n = 7*i + 5 // in order at first
		}
		name := strconv.Itoa(n)
		if i >= 50_000 && n%20_000 < 2 {
			name = strings.Repeat("x", n/2) // from empty to very long
		}
		expected, expectedRepeated := numbers[name]
		if actual, held := set.Find(name); held != expectedRepeated || held && actual != expected {
			t.Fatalf("Find(%.20q) = %d, %t", name, actual, held)
		}
		if !expectedRepeated {
			expected = len(numbers)
			numbers[name] = expected
		}
		actual, repeated := set.Add(name)
		if actual != expected || repeated != expectedRepeated || string(set.At(actual)) != name {
			t.Fatalf("Add(%.20q) = %d, %t; expected %d, %t", name, actual, repeated, expected, expectedRepeated)
		}
	}
}

func TestRepeatAfterNamesInOrder(t *testing.T) {
	ascending := []string{"9", "10", "11", strings.Repeat("x", 1<<17), strings.Repeat("y", 1<<17)}
	for expected, again := range ascending {
		var set names.Set
		for _, name := range ascending {
			set.Add(name)
		}
		if actual, held := set.Find(again); actual != expected || !held {
			t.Errorf("Find(%.20q) = %d, %t", again, actual, held)
		}
		if actual, repeated := set.Add(again); actual != expected || !repeated {
			t.Errorf("Add(%.20q) = %d, %t", again, actual, repeated)
		}
	}
}
