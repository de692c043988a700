package decompress_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/cpgscan/cpgscan/internal/decompress"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

func ExampleLines() {
	lines := decompress.NewLines(strings.NewReader(shortBzip2))
	for {
		line, err := lines.Next()
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%d %s\n", lines.Number(), line)
	}
	// Output:
	// 1 >a
	// 2 GATTACA
	// EOF
}

func readLines(r io.Reader) (all []string, err error) {
	for lines := decompress.NewLines(r); ; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
		all = append(all, string(line))
	}
}

func TestLineEnds(t *testing.T) {
	end := regexp.MustCompile("\r\n|\r|\n")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("[ab\r\n]{0,30}").Draw(t, "text")
		expected := end.Split(text, -1)
		if expected[len(expected)-1] == "" {
			expected = expected[:len(expected)-1]
		}
		actual, err := readLines(fixture.NewChunkedReader(text, rapid.IntRange(1, 30).Draw(t, "size")))
		if err != nil || !slices.Equal(actual, expected) {
			t.Fatalf("lines %q, error %v; expected %q", actual, err, expected)
		}
	})
}

func TestLinesInEquivalentEncodings(t *testing.T) {
	const text, mark = "é 1\nb 2\n", decompress.ByteOrderMark
	wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{
		mark + text, mark + "é 1\n" + mark + "b 2", wide, fixture.Gzip(t, wide), fixture.Zstd(t, mark+text),
	} {
		actual, err := readLines(strings.NewReader(file))
		if err != nil || !slices.Equal(actual, []string{"é 1", "b 2"}) {
			t.Errorf("%q: lines %q, error %v", file, actual, err)
		}
	}
}

func TestLinesRejected(t *testing.T) {
	gz := fixture.Gzip(t, "a whole line\na cut one")
	for file, expected := range map[string]string{
		"a\n" + strings.Repeat("b", decompress.MaxLine+1): "line 2: longer than 1 MiB",
		gz[:len(gz)-1]: "line 2: the file is truncated",
	} {
		actual, err := readLines(strings.NewReader(file))
		if err == nil || !strings.HasPrefix(err.Error(), expected) || len(actual) != 1 {
			t.Errorf("lines %q, error %v; expected one line and %q", actual, err, expected)
		}
	}
}

func TestLinesRejectBinaryFiles(t *testing.T) {
	for _, file := range []string{"\xeb\xf2\x89\x87\x04\x00\x06\x00", fixture.Gzip(t, "BAM\x01\x0b\x00\x00\x00@HD\n")} {
		actual, err := readLines(strings.NewReader(file))
		if err == nil || !strings.Contains(err.Error(), "binary file") {
			t.Errorf("%q: lines %q, error %v", file, actual, err)
		}
	}
}
