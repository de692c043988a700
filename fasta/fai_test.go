package fasta

import (
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

func newIndexedText(text string) *indexedText {
	return &indexedText{content: strings.NewReader(text), size: int64(len(text)), table: bases.For(bases.Ignored)}
}

func TestFaiPositions(t *testing.T) {
	text := fixture.FASTA(50, fixture.Record{Name: "a", Letters: fixture.DNA(1, 20_000)},
		fixture.Record{Name: "b", Letters: "A"})
	const rowB = "b\t1\t20406\t1\t2\n"
	for rowA, expectedError := range map[string]string{
		"a\t20000\t3\t50\t51\n":                "",
		"a\t2e+04\t3\t50.0\t51 \r\n":           "",
		"a\t20001\t3\t50\t51\n":                "not as the .fai index says",
		"a\t30000\t3\t50\t51\n":                "line 1 of the .fai index points past the end",
		"a\t9007199254740992\t3\t1\t64\n":      "line 1 of the .fai index points past the end",
		"a\t1\t20500\t50\t51\n":                "line 1 of the .fai index points past the end",
		"a\t20004\t3\t50\t51\n":                "line 2 of the .fai index is not valid",
		"a\t20000\t-3\t50\t51\n":               "line 1 of the .fai index is not valid",
		"a\t20000\t3\t0\t51\n":                 "line 1 of the .fai index is not valid",
		"a\t20000\t3\t51\t50\n":                "line 1 of the .fai index is not valid",
		"a\t99999999999999999999\t3\t50\t51\n": "line 1 of the .fai index is not valid",
	} {
		records, err := newIndexedText(text).lookupRecords(strings.NewReader(rowA+rowB), func(string) bool {
			return true
		})
		if expectedError == "" && (err != nil || records[0].Len != 20_000) ||
			expectedError != "" && (err == nil || !strings.Contains(err.Error(), expectedError)) {
			t.Errorf("%q: error %v; expected %q", rowA, err, expectedError)
		}
	}
}

// FuzzFai checks that whatever is read through an index equals what sequential reading gives.
func FuzzFai(f *testing.F) {
	text := fixture.FASTA(7, fixture.Record{Name: "a", Letters: fixture.DNA(1, 20)}, fixture.Record{Name: "b"},
		fixture.Record{Name: "c d", Letters: fixture.DNA(2, 14)})
	for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		for _, name := range []string{"a", "b", "c"} {
			f.Add(text, fixture.Fai(text), name)
		}
	}
	f.Fuzz(func(t *testing.T, text, fai, name string) {
		found, err := newIndexedText(text).lookupRecords(strings.NewReader(fai), func(s string) bool {
			return s == name
		})
		if err != nil {
			return
		}
		all, sequentialErr := fixture.ReadAll(NewReader(strings.NewReader(text), Options{}), 100)
		for _, record := range found {
			indices := make([]byte, record.Len)
			if record.readBases(indices, 0) != nil || sequentialErr != nil {
				continue
			}
			if actual := (fixture.Record{Name: name, Letters: string(indices)}); !slices.Contains(all, actual) {
				t.Fatalf("the index gives %q; sequential reading gives %q", actual, all)
			}
		}
	})
}
