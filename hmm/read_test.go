package hmm

import (
	"bytes"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// version1 uses every field of format version 1, which must open for good.
const version1 = `{
  "version": 1, "name": "coin", "description": "A <fair> coin and a bent one",
  "alphabet": "HT", "order": 1, "rounding": "coarse", "report": ["cheat"],
  "states": [
    {"name": "fair", "start": 0.75, "end": 0.125, "transitions": {"fair": 0.75, "bent": 0.125},
     "emissions": {"H": [0.5, 0.5], "T": [0.25, 0.75]}},
    {"name": "bent", "label": "cheat", "start": 0.25, "transitions": {"fair": 0.5, "bent": 0.5},
     "bias": {"start": -1, "end": -2, "symbol": 0.25, "transitions": {"fair": -3}},
     "emissions": {"": [0.875, 0.125], "H": [1, 0], "T": [0.5, 0.5]}}
  ]
}`

func TestReadVersion1(t *testing.T) {
	expected := Params{
		Name: "coin", Description: "A <fair> coin and a bent one", Alphabet: "HT", Order: 1,
		Coarse: true, Report: []string{"cheat"},
		States: []State{
			{"fair", "fair", 0.75, 0.125, []Edge{{0, 0.75, 0}, {1, 0.5, -3}},
				[][]float64{{0.375, 0.625}, {0.5, 0.5, 0.25, 0.75}}, Bias{}, nil},
			{"bent", "cheat", 0.25, 0, []Edge{{0, 0.125, 0}, {1, 0.5, 0}},
				[][]float64{{0.875, 0.125}, {1, 0, 0.5, 0.5}}, Bias{-1, -2, 0.25}, nil},
		},
	}
	for _, text := range []string{version1, "\ufeff" + strings.ReplaceAll(version1, "\n", "\r\n") + "\r\n"} {
		if actual := must(Read(strings.NewReader(text))).Params(); !reflect.DeepEqual(actual, expected) {
			t.Errorf("actual   %+v\nexpected %+v", actual, expected)
		}
	}
}

func TestReadErrorNamesCause(t *testing.T) {
	for _, c := range []struct{ old, new, expected string }{
		{version1, "", "empty or truncated"},
		{version1, ">chr1\nACGT", "line 1: not a JSON model"},
		{"]\n}", "]", "empty or truncated"},
		{"]\n}", "]\n}{}", "line 11: not a JSON model"},
		{`"start": 0.25`, `"start": 0.25, "start": 0.25`, `line 7: "start" is given twice`},
		{`"version": 1,`, ``, `lacks "version"`},
		{`"version": 1,`, `"future": 0, "version": 4,`, "format version 4"},
		{`"version": 1,`, `"version": 2, "separable": true,`, `require "version": 3`},
		{`"version": 1,`, `"version": 2, "calling": {"minScore": 1},`, `require "version": 3`},
		{`"version": 1,`, `"version": 3, "calling": {"minGap": 9},`, "calling: minGap is 9; expected 10 to 512"},
		{`"version": 1,`, `"version": 3, "calling": {"minGap": 513},`, "minGap is 513"},
		{`"version": 1,`, `"version": 3, "calling": {"maxRepeatFraction": 1.5},`, "maxRepeatFraction is 1.5"},
		{`"version": 1,`, `"version": 3, "calling": {"maxRepeatFraction": -0.5},`, "maxRepeatFraction is -0.5"},
		{`"version": 1,`, `"version": 3, "calling": {"minScore": 1001},`, "minScore is 1001"},
		{`"version": 1,`, `"version": 3, "calling": {"minScore": -1},`, "minScore is -1"},
		{`"version": 1,`, `"version": 3, "calling": {"minLength": -1},`, "minLength is -1"},
		{`"version": 1,`, `"version": 3, "calling": {"gap": 20},`, `unknown field "gap"`},
		{`"order": 1`, `"order": "1"`, `line 3: unexpected string in "order"`},
		{`"order": 1`, `"order": 9`, "the limits are 0 and 8"},
		{`"alphabet": "HT", "order": 1`, `"alphabet": "ABCDEFGHIJ", "order": 8`, "exceed the limit"},
		{`"alphabet": "HT"`, `"alphabet": "HH"`, `'H' twice`},
		{`"rounding": "coarse"`, `"rounding": "rough"`, `"rough" is neither`},
		{`"label"`, `"lable"`, `unknown field "lable"`},
		{`"label": "cheat"`, `"label": "a cheat"`, `state "bent": its label "a cheat" is not one word`},
		{`["cheat"]`, `["cheats"]`, `"cheats" is to be reported, but no state has it`},
		{`"start": 0.25`, `"start": 0.5`, "start probabilities sum to 1.25"},
		{`"end": 0.125`, `"end": 0.25`, `state "fair": its transitions and its end probability sum to 1.125`},
		{`"bent": 0.125`, `"bnet": 0.125`, `state "fair": it has a transition to "bnet", which is not a state`},
		{`"fair": 0.5, "bent": 0.5`, `"fair": -0.5, "bent": 1.5`, `transition from "bent": -0.5 is not a probability`},
		{`{"fair": -3}`, `{"fiar": -3}`, `state "bent": it has a bias for going to "fiar"`},
		{`"symbol": 0.25`, `"symbol": 1e9`, `state "bent": a bias of 1e+09 nats exceeds the limit`},
		{`"H": [1, 0]`, `"H": [1, 0.1]`, `state "bent": emissions after "H": they sum to 1.1`},
		{`"H": [1, 0]`, `"H": [1]`, `state "bent": it has 1 emissions after "H", not 2`},
		{`"H": [1, 0], `, ``, `state "bent": it has 0 emissions after "H"`},
		{`"H": [1, 0]`, `"HH": [1, 0]`, `state "bent": it has emissions after "HH"`},
	} {
		_, err := Read(strings.NewReader(strings.Replace(version1, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("with %s: error %v, expected %s", c.new, err, c.expected)
		}
	}
}

type endlessReader struct{}

func (endlessReader) Read(p []byte) (int, error) { return len(p), nil }

func TestReadRejectsOversizedFile(t *testing.T) {
	_, err := Read(io.MultiReader(strings.NewReader("{"), endlessReader{}))
	if err == nil || !strings.Contains(err.Error(), "64 MB") {
		t.Errorf("error %v does not name the limit", err)
	}
}

func checkRoundTrip(t *testing.T, m *Model) {
	t.Helper()
	var file bytes.Buffer
	must(m.WriteTo(&file))
	actual, expected := must(Read(&file)).Params(), m.Params()
	if len(expected.Report) == 0 {
		expected.Report = nil
	}
	for j, s := range expected.States {
		if len(s.From) == 0 {
			actual.States[j].From = s.From
		}
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual   %+v\nexpected %+v", actual, expected)
	}
}

func TestWriteThenRead(t *testing.T) {
	forEachSeed(t, 50, func(t *testing.T, rng *rand.Rand) { checkRoundTrip(t, generateConfig(rng, 6).newModel(rng)) })
}

func FuzzRead(f *testing.F) {
	f.Add(version1)
	f.Add(`{"version":1,"alphabet":"A","states":[{"name":"a","start":1,"end":1,"emissions":{"":[1]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		checkRoundTrip(t, m)
		rng := rand.New(rand.NewPCG(1, 1))
		obs, _ := m.Sample(rng, 100)
		checkStream(t, rng, m, obs)
		_, _, viterbiErr := m.Viterbi(obs)
		if _, err := m.Posteriors(obs); !reflect.DeepEqual(err, viterbiErr) {
			t.Errorf("Posteriors gives the error %v, and Viterbi %v", err, viterbiErr)
		}
	})
}
