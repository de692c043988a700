// Package hmm decodes, trains and samples discrete hidden Markov models.
//
// A [Model] is built from matrices by [Dense], from lists of predecessors by
// [Sparse], from [Params] by [New], or from a JSON file by [Read]. It is
// immutable and safe to share between goroutines. Emissions may depend on the
// previous symbols, and a probability of zero means impossible.
//
// A sequence is a slice of bytes, each the index of a symbol or [Unknown];
// [Model.Encode] converts text to that form.
// Positions are 0-based and logarithms are natural.
//
// Sequences that fit in memory go to the methods of Model. Longer ones are split
// into windows, which a [Decoder] or a [Smoother] processes in parallel, and a
// [Stream] or a [PosteriorStream] joins in order.
//
// In the source, each algorithm's file has its textbook form, in a function whose name
// begins with "reference", which defines the result. The methods run the optimised engines
// under internal, and the tests compare those with the reference implementations.
package hmm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/cpgscan/cpgscan/hmm/internal/minplus"
	"github.com/cpgscan/cpgscan/hmm/internal/sumproduct"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
	"github.com/cpgscan/cpgscan/internal/portable"
)

// A Model is a validated, immutable hidden Markov model.
type Model struct {
	params       Params
	labels       []string
	labelByState []int

	contexts *tables.Contexts
	centred  *tables.Contexts // those of the decoders, which differ if the model is symmetric

	// The tables of each engine are built when it is first used.
	unbiased, biased               func() *tables.Weights
	unbiasedFactors, biasedFactors func() *sumproduct.Factors
	byState                        func() *minplus.Grouping
}

// New validates p and returns its model. It keeps no reference to p.
func New(p Params) (*Model, error) { return newOwnedModel(p.clone()) }

// newOwnedModel is New for parameters that nothing else refers to.
func newOwnedModel(p Params) (*Model, error) {
	for i := range p.States {
		s := &p.States[i]
		s.Label = cmp.Or(s.Label, s.Name)
		s.From = slices.DeleteFunc(s.From, func(e Edge) bool { return e.P == 0 })
		slices.SortFunc(s.From, func(a, b Edge) int { return cmp.Compare(a.State, b.State) })
	}
	if err := p.validate(); err != nil {
		return nil, err
	}

	m := &Model{params: p, contexts: tables.NewContexts(p.countSymbols(), p.Order)}
	m.centred = m.contexts
	if p.Symmetric {
		m.centred = m.contexts.Centred()
	}
	index, states := map[string]int{}, make([]int, len(p.States))
	for j, s := range p.States {
		p.fillLowerOrders(s.Emit)
		if _, ok := index[s.Label]; !ok {
			index[s.Label] = len(m.labels)
			m.labels = append(m.labels, s.Label)
		}
		m.labelByState, states[j] = append(m.labelByState, index[s.Label]), j
	}
	m.unbiased = sync.OnceValue(func() *tables.Weights { return m.buildWeights(0) })
	m.biased = sync.OnceValue(func() *tables.Weights {
		weights := m.buildWeights(1)
		if p.Symmetric {
			weights = weights.Symmetrized(m.centred)
		}
		if p.Separable {
			weights.ProjectSeparable()
		}
		return weights
	})
	m.unbiasedFactors = sync.OnceValue(func() *sumproduct.Factors { return sumproduct.NewFactors(m.unbiased()) })
	m.biasedFactors = sync.OnceValue(func() *sumproduct.Factors { return sumproduct.NewFactors(m.biased()) })
	m.byState = sync.OnceValue(func() *minplus.Grouping {
		costs := minplus.NewCosts(m.biased(), p.Coarse)
		return &minplus.Grouping{Costs: costs, GroupByState: states, MaxUnmergedRuns: MaxUnmergedRuns}
	})
	return m, nil
}

// buildWeights returns the engines' form of m, with its biases multiplied by bias.
func (m *Model) buildWeights(bias float64) *tables.Weights {
	w, hasEnd := tables.NewWeights(m.contexts, m.NumStates()), m.params.hasEnd()
	for j, s := range m.params.States {
		w.Start[j], w.End[j] = portable.Log(s.Start)+bias*s.Bias.Start, bias*s.Bias.End
		if hasEnd {
			w.End[j] += portable.Log(s.End)
		}
		for _, e := range s.From {
			w.Predecessors.Neighbours = append(w.Predecessors.Neighbours, int32(e.State))
			w.Predecessors.Weights = append(w.Predecessors.Weights, portable.Log(e.P)+bias*e.Bias)
		}
		w.Predecessors.Offsets[j+1] = int32(len(w.Predecessors.Neighbours))
		for order, table := range s.Emit {
			for i, p := range table {
				w.Emissions(w.EmissionID(order, i))[j] = portable.Log(p) + bias*s.Bias.Symbol
			}
		}
		for i, b := range s.KmerBias {
			w.Emissions(w.EmissionID(w.Order, i))[j] += bias * b
		}
	}
	return w
}

// Dense returns the model of order 0 in which state i starts with probability
// start[i], goes to state j with transition[i][j] and emits symbol x with
// emission[i][x]. States are named by their index. Four symbols have the alphabet
// "ACGT", so that package annotate accepts the model; otherwise the letters count up from "0".
//
// To give a state a label, such as the "island" that annotate reports, set it in a copy
// of the parameters:
//
//	params := model.Params()
//	params.States[1].Label = "island"
//	params.Report = []string{"island"}
//	model, err = hmm.New(params)
func Dense(start []float64, transition, emission [][]float64) (*Model, error) {
	n := len(start)
	if len(transition) != n {
		return nil, fmt.Errorf("%d rows of transitions for %d states", len(transition), n)
	}
	from := make([][]Edge, n)
	for i, row := range transition {
		if len(row) != n {
			return nil, fmt.Errorf("state \"%d\": %d transitions for %d states", i, len(row), n)
		}
		for j, p := range row {
			from[j] = append(from[j], Edge{State: i, P: p})
		}
	}
	return Sparse(start, from, emission)
}

// Sparse is like [Dense], but from[j] lists the allowed predecessors of state j.
// The cost of every algorithm grows with the number of edges.
func Sparse(start []float64, from [][]Edge, emission [][]float64) (*Model, error) {
	n := len(start)
	if len(from) != n || len(emission) != n {
		return nil, fmt.Errorf("%d lists of predecessors and %d rows of emissions for %d states",
			len(from), len(emission), n)
	}
	var p Params
	for j := range n {
		state := State{Name: strconv.Itoa(j), Start: start[j], From: from[j], Emit: emission[j : j+1]}
		p.States = append(p.States, state)
	}
	if n > 0 {
		p.Alphabet = getDefaultAlphabet(len(emission[0]))
	}
	return New(p)
}

// getDefaultAlphabet returns the alphabet of a model that is built from matrices.
func getDefaultAlphabet(symbolCount int) string {
	const nucleotides = "ACGT"
	if symbolCount == len(nucleotides) {
		return nucleotides
	}
	letters := make([]rune, symbolCount)
	for symbol := range letters {
		letters[symbol] = '0' + rune(symbol)
	}
	return string(letters)
}

// Params returns a copy of the model's parameters, with labels and lower orders
// filled in, and predecessors sorted and free of zeros.
func (m *Model) Params() Params { return m.params.clone() }

// NumStates returns the number of states.
func (m *Model) NumStates() int { return len(m.params.States) }

// Labels returns the distinct labels, in the order of their first states.
func (m *Model) Labels() []string { return slices.Clone(m.labels) }

// Reported returns, for each of [Model.Labels], whether [Params.Report] selects it.
func (m *Model) Reported() []bool {
	reported := make([]bool, len(m.labels))
	for i, label := range m.labels {
		reported[i] = len(m.params.Report) == 0 || slices.Contains(m.params.Report, label)
	}
	return reported
}

// Alphabet returns the letters of the symbols.
func (m *Model) Alphabet() string { return m.params.Alphabet }

// Label returns the index in [Model.Labels] of a state's label.
func (m *Model) Label(state int) int { return m.labelByState[state] }
