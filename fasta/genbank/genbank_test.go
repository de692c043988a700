package genbank_test

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta/genbank"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

const sample = `LOCUS       NAME_1                    70 bp    DNA     circular BCT 01-JAN-2020
DEFINITION  A record whose text has keywords, such as
            ORIGIN and
            // too.
ACCESSION   AB000001 AB000002
VERSION     AB000001.2  GI:12345
FEATURES             Location/Qualifiers
     gene            complement(<3..20)
                     /gene="ALPHA"
                     /pseudo
     CDS             join(3..8,
                     15..20)
                     /note="the ""first""
                     /second line"
                     /note=""
                     /codon_start=1
                     /translation="MK
                     LV"
` + sampleSequence

const sampleSequence = `BASE COUNT       20 a     15 c     15 g     20 t
ORIGIN      Upstream of a restriction site.
        1 acgtacgtac ggccggccgg ttaattaatt acgtacgtac ggccggccgg ttaattaatt
       61 nnnnnACGTR
//
`

// contigEnd replaces sampleSequence in a record without bases.
const contigEnd = "CONTIG      join(X.1:1..70)\n//\n"

// An entry is all that a Reader returns for a record.
type entry struct {
	genbank.Record
	features []genbank.Feature
	letters  string
}

func readAll(in io.Reader) (entries []entry, err error) {
	for r := genbank.NewReader(in); ; {
		var e entry
		if e.Record, err = r.Next(); err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return entries, err
		}
		for feature, err := range r.Features(nil) {
			if err != nil {
				return entries, err
			}
			e.features = append(e.features, feature)
		}
		letters, err := io.ReadAll(r)
		if err != nil {
			return entries, err
		}
		e.letters = string(letters)
		entries = append(entries, e)
	}
}

// readEdited reads sample after replacing pairs of old and new text.
func readEdited(pairs ...string) ([]entry, error) {
	return readAll(strings.NewReader(strings.NewReplacer(pairs...).Replace(sample)))
}

func TestEquivalentEncodings(t *testing.T) {
	expected := []entry{{
		Record: genbank.Record{Name: "AB000001.2", Length: 70, IsCircular: true, Line: 1},
		features: []genbank.Feature{{
			Key: "gene", Line: 8,
			Location: genbank.Location{Parts: []genbank.Part{{Start: 2, End: 20, IsReverse: true,
				IsStartPartial: true}}},
			Qualifiers: []genbank.Qualifier{{"gene", "ALPHA"}, {"pseudo", ""}},
		}, {
			Key: "CDS", Line: 11,
			Location: genbank.Location{Parts: []genbank.Part{{Start: 2, End: 8}, {Start: 14, End: 20}}},
			Qualifiers: []genbank.Qualifier{
				{"note", `the "first" /second line`}, {"note", ""}, {"codon_start", "1"}, {"translation", "MKLV"},
			},
		}},
		letters: strings.Repeat("acgtacgtacggccggccggttaattaatt", 2) + "nnnnnACGTR",
	}}
	for name, file := range map[string]string{
		"clean":            sample,
		"CRLF and BOM":     "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(sample, "\n", "\r"),
		"trailing blanks":  strings.ReplaceAll(sample, "\n", " \t\n") + "\n\n",
		"no final newline": strings.TrimSuffix(sample, "\n"),
		"tabs":             strings.ReplaceAll(sample, strings.Repeat(" ", 8), "\t"),
		"irregular groups": strings.ReplaceAll(sample, "ggccggccgg ttaattaatt", "ggcc ggccg gttaa\tttaatt"),
		"no indent":        strings.Replace(sample, "       61", "100000061", 1),
		"gzip":             fixture.Gzip(t, sample),
	} {
		actual, err := readAll(fixture.NewChunkedReader(file, 7))
		if err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: read %+v, error %v", name, actual, err)
		}
	}
}

func TestNames(t *testing.T) {
	const version, accession = "AB000001.2  GI:12345", "AB000001 AB000002"
	for _, c := range []struct{ version, accession, expected string }{
		{"", accession, "AB000001"},
		{"", "", "NAME_1"},
		{".", ".", "NAME_1"},
		{"<unknown id>", "unknown", "NAME_1"},
		{version, "AB000001 REGION: 101..170", "AB000001.2:101-170"},
		{version, "AB000001 REGION: complement(101..170)", "AB000001.2:c170-101"},
	} {
		entries, err := readEdited(version, c.version, accession, c.accession)
		if err != nil || entries[0].Name != c.expected {
			t.Errorf("%q: read %+v, error %v", c, entries, err)
		}
	}
}

// formatLocation writes each part as accession, partial start, start, end, partial end and strand.
func formatLocation(location genbank.Location) string {
	mark := func(isSet bool, text string) string { return map[bool]string{true: text}[isSet] }
	var words []string
	for _, p := range location.Parts {
		words = append(words, fmt.Sprintf("%s%s[%d,%d)%s%s",
			p.Accession, mark(p.IsStartPartial, "<"), p.Start, p.End, mark(p.IsEndPartial, ">"),
			mark(p.IsReverse, "-")))
	}
	return mark(location.IsOrder, "order ") + strings.Join(words, " ")
}

func TestLocations(t *testing.T) {
	for text, expected := range map[string]string{
		"7":                              "[6,7)",
		"<1..>70":                        "<[0,70)>",
		">7":                             "[6,7)>",
		"5^6":                            "[5,5)",
		"70^1":                           "[70,70)",
		"5.9":                            "[4,9)",
		"order(1..2, 5..6)":              "order [0,2) [4,6)",
		"complement(join(<1..5,11..15))": "[10,15)- <[0,5)-",
		"join(complement(11..15),complement(1..5))": "[10,15)- [0,5)-",
		"join(complement(11..15),21..25)":           "[10,15)- [20,25)",
		"join(1..5,J00194.1:100..202)":              "[0,5) J00194.1[99,202)",
		"complement(<61..>10)":                      "[0,10)>- <[60,70)-",
	} {
		entries, err := readEdited("complement(<3..20)", text)
		if err != nil {
			t.Fatal(err)
		}
		if actual := formatLocation(entries[0].features[0].Location); actual != expected {
			t.Errorf("%s gives %s; expected %s", text, actual, expected)
		}
	}
	for _, text := range []string{
		"", "0..5", "5..", "-2..5", "1..71", "join(1..5", "join()", "1..5)", "1..5,7..9", "X.1:9..5", "gap(10)",
		"1..99999999999999999999", strings.Repeat("join(", 100) + "1" + strings.Repeat(")", 100),
	} {
		_, err := readEdited("complement(<3..20)", text)
		if err == nil || !strings.HasPrefix(err.Error(), `line 8: feature "gene": location`) {
			t.Errorf("%q: error %v", text, err)
		}
	}
}

func TestMapRegions(t *testing.T) {
	var file string
	for _, region := range []string{"REGION: 101..170", "REGION: complement(101..170)", ""} {
		file += strings.NewReplacer("AB000002", region, "complement(<3..20)", "join(<3..8,15..20,X.1:1..5)").
			Replace(sample)
	}
	r := genbank.NewReader(strings.NewReader(file))
	r.MapRegions = true
	for _, expected := range []string{
		"<[102,108) [114,120) X.1[0,5)", "[162,168)>- [150,156)- X.1[0,5)", "<[2,8) [14,20) X.1[0,5)",
	} {
		record, err := r.Next()
		var locations []string
		for feature, featureErr := range r.Features(func(key string) bool { return key == "gene" }) {
			locations, err = append(locations, formatLocation(feature.Location)), featureErr
		}
		if err != nil || record.Name != "AB000001.2" || !slices.Equal(locations, []string{expected}) {
			t.Errorf("record %s has %q, error %v; expected %q", record.Name, locations, err, expected)
		}
	}
}

func TestRejectedInputs(t *testing.T) {
	for pattern, pairs := range map[string][]string{
		"^line 23: .*69 bases, but its LOCUS line states 70": {"nnnnnA", "nnnnA"},
		"^line 23: .*71 bases":                               {"nnnnnA", "nnnnnnA"},
		"^line 22: .*truncated":                              {"\n//\n", "\n"},
		"^line 23: .*LOCUS.*has not ended":                   {"\n//\n", "\n" + sample},
		"^line 23: .*//LOCUS.*has not ended":                 {"\n//\n", "\n//" + sample},
		"^line 19: .*LOCUS.*has not ended":                   {"BASE COUNT", "LOCUS"},
		"^line 24: .*>a.*LOCUS line":                         {"\n//\n", "\n//\n>a\nACGT\n"},
		"^line 1: .*protein":                                 {" bp ", " aa "},
		"^line 1: .*master record":                           {" bp ", " rc "},
		"^line 1: expected a name, a length":                 {"1                    70", "170"},
		"^line 1: the REGION":                                {"AB000002", "REGION: x"},
		"^line 1: .*no sequence.*gbwithparts":                {sampleSequence, contigEnd},
		"^line 8: .*start 20 is after the end 3":             {"circular", "linear", "<3..20", "20..3"},
		"^line 8: .*/gene has no closing quote":              {`ALPHA"`, "ALPHA"},
		"^line 11: .*must be indented":                       {"     CDS", "CDS"},
		"^line 10: .*where a feature key should be":          {"                     /pseudo", " /pseudo"},
		"over the limit of 16 MiB": {
			"/pseudo\n", "/pseudo\n" + strings.Repeat("\t"+strings.Repeat("x", 1<<19)+"\n", 32),
		},
	} {
		if _, err := readEdited(pairs...); err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
			t.Errorf("error %v; expected a match of %q", err, pattern)
		}
	}
}

func TestTruncationAtEveryByte(t *testing.T) {
	for size := 1; size < len(sample)-1; size++ {
		if _, err := readAll(strings.NewReader(sample[:size])); err == nil {
			t.Fatalf("the first %d bytes are accepted", size)
		}
	}
}

func TestUnreadPartsAreSkipped(t *testing.T) {
	contig := strings.Replace(sample, sampleSequence, contigEnd, 1)
	r := genbank.NewReader(strings.NewReader(strings.Replace(sample, "<3..20", "invalid", 1) + contig + sample))
	var lines []int
	for range 3 {
		if _, err := r.Next(); err != nil {
			t.Fatal(err)
		}
		for feature, err := range r.Features(func(key string) bool { return key == "CDS" }) {
			if err != nil {
				t.Fatal(err)
			}
			lines = append(lines, feature.Line)
			break
		}
	}
	if _, err := r.Next(); !errors.Is(err, io.EOF) || !slices.Equal(lines, []int{11, 34, 54}) {
		t.Errorf("CDS features on lines %d, then error %v", lines, err)
	}
}

// FuzzReader checks that every accepted record has its stated length and holds its local features,
// and that skipping the records finds the same ones.
func FuzzReader(f *testing.F) {
	f.Add(sample)
	f.Add(fixture.GenBank(fixture.Record{Name: "a", Letters: "ACGTN"}, fixture.Record{Name: "b"}))
	f.Add("LOCUS a 9 bp circular\nACCESSION a REGION: 2..10\n" +
		"FEATURES\n x order(8..2,b:1^2,3.4)\nORIGIN\n1 acgtacgta\n//")
	f.Fuzz(func(t *testing.T, file string) {
		entries, _ := readAll(strings.NewReader(file))
		skipper := genbank.NewReader(strings.NewReader(file))
		for _, e := range entries {
			if record, err := skipper.Next(); err != nil || record != e.Record {
				t.Fatalf("skipping finds %+v, error %v; expected %+v", record, err, e.Record)
			}
			if int64(len(e.letters)) != e.Length || strings.ContainsAny(e.letters, " \t\r\n") {
				t.Fatalf("%+v has the letters %q", e.Record, e.letters)
			}
			for _, feature := range e.features {
				isInvalid := func(p genbank.Part) bool {
					return p.Start < 0 || p.Start > p.End || p.Accession == "" && p.End > e.Length
				}
				if parts := feature.Location.Parts; len(parts) == 0 || slices.ContainsFunc(parts, isInvalid) {
					t.Fatalf("%+v has the feature %+v", e.Record, feature)
				}
			}
		}
	})
}
