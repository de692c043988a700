package unknown

import (
	"bytes"
	"testing"
)

func TestCountLeadingStopsAtEveryPosition(t *testing.T) {
	for expected := range 100 {
		indices := bytes.Repeat([]byte{Index}, 140)
		indices[expected] = byte(expected % 4)
		for _, length := range []int{expected, expected + 1, len(indices)} {
			if actual := CountLeading(indices[:length]); actual != expected {
				t.Errorf("got %d of %d indices, expected %d", actual, length, expected)
			}
		}
	}
}
