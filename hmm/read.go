package hmm

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// fileVersion is the latest version of the format. Version 2 added "symmetric"
// and the biases of k-mers, and version 3 "separable" and "calling".
const fileVersion = 3

const byteOrderMark = "\uFEFF"

// Values of "rounding".
const (
	fineRounding   = "fine"
	coarseRounding = "coarse"
)

type modelFile struct {
	Version     int         `json:"version"`
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Alphabet    string      `json:"alphabet"`
	Order       int         `json:"order"`
	Rounding    string      `json:"rounding"`
	Symmetric   bool        `json:"symmetric"`
	Separable   bool        `json:"separable"`
	Calling     Calling     `json:"calling"`
	Report      []string    `json:"report"`
	States      []stateFile `json:"states"`
}

type stateFile struct {
	Name        string               `json:"name"`
	Label       string               `json:"label"`
	Start       float64              `json:"start"`
	End         float64              `json:"end"`
	Transitions map[string]float64   `json:"transitions"`
	Emissions   map[string][]float64 `json:"emissions"`
	Bias        biasFile             `json:"bias"`
}

type biasFile struct {
	Start       float64              `json:"start,omitzero"`
	End         float64              `json:"end,omitzero"`
	Symbol      float64              `json:"symbol,omitzero"`
	Transitions map[string]float64   `json:"transitions,omitempty"`
	Kmers       map[string][]float64 `json:"words,omitempty"`
}

// Read reads and validates a JSON model file of any released version. The text is
// UTF-8, with or without a byte order mark, and is not compressed.
func Read(r io.Reader) (*Model, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("the file exceeds the limit of %d MB for a model", MaxFileSize>>20)
	}
	f, err := parseFile(bytes.TrimPrefix(data, []byte(byteOrderMark)))
	if err != nil {
		return nil, err
	}
	p, err := f.params()
	if err != nil {
		return nil, err
	}
	return newOwnedModel(p)
}

// parseFile uses encoding/json/v2, which rejects duplicate keys and reports the offset of an error.
func parseFile(data []byte) (*modelFile, error) {
	var f modelFile
	err := json.Unmarshal(data, &f, json.RejectUnknownMembers(true))
	if err != nil { // A later format need not have the version first.
		_ = json.Unmarshal(data, &struct {
			Version *int `json:"version"`
		}{&f.Version})
	}
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	var syntax *jsontext.SyntacticError
	var semantic *json.SemanticError
	switch {
	case f.Version > fileVersion:
		return nil, fmt.Errorf("the file has format version %d, and this release reads up to %d; upgrade", f.Version,
			fileVersion)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is empty or truncated")
	case errors.As(err, &syntax) && errors.Is(err, jsontext.ErrDuplicateName):
		return nil, fmt.Errorf("line %d: %q is given twice", line(syntax.ByteOffset), syntax.JSONPointer.LastToken())
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("line %d: not a JSON model: %w", line(syntax.ByteOffset), syntax.Err)
	case errors.As(err, &semantic) && errors.Is(err, json.ErrUnknownName):
		return nil, fmt.Errorf("line %d: unknown field %q", line(semantic.ByteOffset), semantic.JSONPointer.LastToken())
	case errors.As(err, &semantic):
		return nil, fmt.Errorf("line %d: unexpected %s in %q", line(semantic.ByteOffset), semantic.JSONKind,
			semantic.JSONPointer.LastToken())
	case err != nil:
		return nil, err
	case f.Version < 1:
		return nil, fmt.Errorf(`the file lacks "version": %d`, fileVersion)
	case f.Version < 3 && (f.Separable || f.Calling != Calling{}):
		return nil, fmt.Errorf(`"separable" and "calling" require "version": 3, and the file has %d`, f.Version)
	}
	return &f, nil
}

func (f *modelFile) params() (Params, error) {
	p := Params{
		Name: f.Name, Description: f.Description, Alphabet: f.Alphabet, Order: f.Order,
		Coarse: f.Rounding == coarseRounding, Symmetric: f.Symmetric, Separable: f.Separable, Calling: f.Calling,
		Report: f.Report, States: make([]State, len(f.States)),
	}
	if !p.Coarse && f.Rounding != fineRounding && f.Rounding != "" {
		return p, fmt.Errorf("the rounding %q is neither %q nor %q", f.Rounding, fineRounding, coarseRounding)
	}
	alphabet := []rune(f.Alphabet)
	if err := validateDimensions(alphabet, f.Order, len(f.States)); err != nil {
		return p, err
	}
	index := map[string]int{}
	for i, s := range f.States {
		index[s.Name] = i
	}
	for i, s := range f.States {
		emit, err := s.emissions(alphabet, f.Order)
		if err == nil && s.Bias.Kmers != nil {
			p.States[i].KmerBias, err = joinRows(s.Bias.Kmers, "k-mer biases", alphabet, f.Order)
		}
		if err == nil && len(s.Bias.Kmers)*len(alphabet) != len(p.States[i].KmerBias) {
			err = fmt.Errorf("it has k-mer biases whose context is not %d letters of %s", f.Order, f.Alphabet)
		}
		if err == nil {
			err = s.addEdges(i, index, p.States)
		}
		if err != nil {
			return p, fmt.Errorf("state %q: %w", s.Name, err)
		}
		to := &p.States[i]
		to.Name, to.Label, to.Start, to.End, to.Emit = s.Name, s.Label, s.Start, s.End, emit
		to.Bias = Bias{s.Bias.Start, s.Bias.End, s.Bias.Symbol}
	}
	return p, nil
}

// addEdges adds s, which is state i, to the predecessors of its successors.
func (s *stateFile) addEdges(i int, index map[string]int, states []State) error {
	for _, name := range slices.Sorted(maps.Keys(s.Transitions)) {
		j, ok := index[name]
		if !ok {
			return fmt.Errorf("it has a transition to %q, which is not a state", name)
		}
		states[j].From = append(states[j].From, Edge{i, s.Transitions[name], s.Bias.Transitions[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Bias.Transitions)) {
		if s.Transitions[name] == 0 {
			return fmt.Errorf("it has a bias for going to %q, but no such transition", name)
		}
	}
	return nil
}

// emissions returns the tables of the model's order and of each lower order that
// the file has.
func (s *stateFile) emissions(alphabet []rune, order int) ([][]float64, error) {
	emit := make([][]float64, order+1)
	emit[order] = []float64{}
	for context := range s.Emissions {
		letters := []rune(context)
		if len(letters) > order ||
			slices.ContainsFunc(letters, func(r rune) bool { return !slices.Contains(alphabet, r) }) {
			return nil, fmt.Errorf("it has emissions after %q, which is not up to %d letters of %s", context, order,
				string(alphabet))
		}
		emit[len(letters)] = []float64{}
	}
	for k := range emit {
		if emit[k] == nil {
			continue
		}
		var err error
		if emit[k], err = joinRows(s.Emissions, "emissions", alphabet, k); err != nil {
			return nil, err
		}
	}
	return emit, nil
}

// joinRows joins the rows of all contexts of an order.
func joinRows(rows map[string][]float64, what string, alphabet []rune, order int) ([]float64, error) {
	joined := make([]float64, 0, tables.Pow(len(alphabet), order+1))
	for i := range tables.Pow(len(alphabet), order) {
		context := formatContext(i, order, alphabet)
		row := rows[context]
		if len(row) != len(alphabet) {
			return nil, fmt.Errorf("it has %d %s after %q, not %d", len(row), what, context, len(alphabet))
		}
		joined = append(joined, row...)
	}
	return joined, nil
}
