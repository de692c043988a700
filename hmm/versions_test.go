package hmm

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
)

// The release that introduced version 2 wrote the model file, simulated the sequence and
// called the expected islands.
func TestReadVersion2(t *testing.T) {
	text := must(os.ReadFile("testdata/version2.json"))
	m := must(Read(bytes.NewReader(text)))
	if written := marshalModel(m); written != string(text) {
		t.Errorf("the model is written as %s", written)
	}
	_, letters, _ := strings.Cut(string(must(os.ReadFile("testdata/version2.fa"))), "\n")
	obs := must(m.Encode(strings.ReplaceAll(letters, "\n", "")))
	var islands [][2]int64
	for _, run := range must(decodeInWindows(m, m.NewLabelStream(), obs)) {
		if m.Labels()[m.Label(run.State)] == "island" {
			islands = append(islands, [2]int64{run.Start, run.End})
		}
	}
	expected := [][2]int64{{0, 127}, {295, 423}, {1155, 1500}}
	if !slices.Equal(islands, expected) {
		t.Errorf("islands = %v, expected %v", islands, expected)
	}
}

func marshalModel(m *Model) string {
	var text strings.Builder
	must(m.WriteTo(&text))
	return text.String()
}

func TestWriteToUsesLowestVersion(t *testing.T) {
	base := must(Dense([]float64{0.5, 0.5}, [][]float64{{0.9, 0.1}, {0.2, 0.8}}, [][]float64{{1}, {1}}))
	for _, test := range []struct {
		modify   func(*Params)
		expected string
	}{
		{func(*Params) {}, `"version": 1`},
		{func(p *Params) { p.Symmetric = true }, `"version": 2`},
		{func(p *Params) { p.States[0].KmerBias = []float64{1} }, `"version": 2`},
		{func(p *Params) { p.Separable = true }, `"version": 3`},
		{func(p *Params) { p.Calling.MinScore = 1 }, `"version": 3`},
	} {
		params := base.Params()
		test.modify(&params)
		m := must(New(params))
		if text := marshalModel(m); !strings.Contains(text, test.expected) {
			t.Errorf("expected %s in %s", test.expected, text)
		}
		checkRoundTrip(t, m)
	}
}

func TestCallingSurvivesTrainingAndWidensOverlap(t *testing.T) {
	fields := `"version": 3, "separable": true, "calling": {"minGap": 512, "maxRepeatFraction": 0.5, "minScore": 50},`
	expected := Calling{MinGap: 512, MaxRepeatFraction: 0.5, MinScore: 50}
	m, _, err := must(Read(strings.NewReader(strings.Replace(version1, `"version": 1,`, fields, 1)))).
		BaumWelch([]byte{0, 1, 1, 0})
	if err != nil {
		t.Fatal(err)
	}
	if m.Calling() != expected || !m.Params().Separable {
		t.Errorf("Calling = %+v and Separable = %t after training", m.Calling(), m.Params().Separable)
	}
	checkRoundTrip(t, m)

	params := newChainModel(20000, 0.5).Params() // Its windows would have 256 symbols.
	params.Calling = expected
	if length, overlap := must(New(params)).WindowSize(); overlap < expected.MinGap || length < overlap {
		t.Errorf("WindowSize = %d, %d", length, overlap)
	}
}
