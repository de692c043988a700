package bases

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpgscan/cpgscan/internal/fixture"
)

const letters = "ACGTUNRYSWKMBDHVXacgtunryswkmbdhvx-.*"

func ExampleTable_Lines() {
	dst := make([]byte, 16)
	written, read, lines := For(Ignored).Lines(dst, []byte("ACgt\r\nNU\n>next"), false)
	fmt.Printf("%d %d %d\n", dst[:written], read, lines)
	// Output: [0 1 2 3 255 3] 9 2
}

func TestEveryByteInEveryLane(t *testing.T) {
	for _, mask := range []bool{false, true} {
		for b := range 256 {
			for at := range 64 {
				src := bytes.Repeat([]byte("C"), 96)
				src[at] = byte(b)
				expected := string(src)
				if !strings.Contains(letters, string(src[at:at+1])) {
					expected = expected[:at]
				}
				dst := make([]byte, len(src))
				if n := For(CaseFor(mask)).Letters(dst, src); string(dst[:n]) != fixture.Indices(expected, mask) {
					t.Fatalf("byte %#x at %d, mask %t: %v", b, at, mask, dst[:n])
				}
			}
		}
	}
}

func TestLinesEqualsPortableImplementation(t *testing.T) {
	token := rapid.SampledFrom([]string{"\n", "\r", "\r\n", "\n\n\n\n\n\n\n\n", "A", "cg", "GATTACA", letters})
	rapid.Check(t, func(t *rapid.T) {
		src := []byte(strings.Join(rapid.SliceOfN(token, 20, 80).Draw(t, "src"), ""))
		if at := rapid.IntRange(0, 2*len(src)).Draw(t, "at"); at < len(src) {
			src[at] = rapid.Byte().Draw(t, "byte")
		}
		table, afterCR := For(rapid.SampledFrom([]Case{Ignored, Marked, Masked}).Draw(t, "case")),
			rapid.Bool().Draw(t, "afterCR")
		capacity := len(src) - rapid.IntRange(0, len(src)).Draw(t, "shortfall")
		const guard = "nothing may be written beyond dst"
		actual, expected := append(make([]byte, capacity), guard...), make([]byte, capacity)

		written, read, lines := table.Lines(actual[:capacity], src, afterCR)
		n, expectedRead, expectedLines := table.portableLines(expected, src, afterCR)
		if !bytes.Equal(actual[:written], expected[:n]) || string(actual[capacity:]) != guard {
			t.Fatalf("wrote %v, expected %v", actual, expected[:n])
		}
		// With dst full, line ends that follow may or may not have been taken.
		if n < capacity && (read != expectedRead || lines != expectedLines) {
			t.Fatalf("read %d bytes and %d lines, expected %d and %d", read, lines, expectedRead, expectedLines)
		}
		text := string(src[:read])
		if afterCR {
			text = strings.TrimPrefix(text, "\n")
		}
		if ends := strings.Count(text, "\r") + strings.Count(text, "\n") - strings.Count(text, "\r\n"); lines != ends {
			t.Fatalf("counted %d line ends in %q", lines, text)
		}
	})
}
