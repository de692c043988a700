package hmm

import (
	"slices"
	"unicode/utf8"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Params describes a model as plain data.
type Params struct {
	Name, Description string
	// Alphabet has one letter for each symbol, in the order of their indices.
	Alphabet string
	// Order is the number of previous symbols on which an emission depends.
	Order int
	// Coarse rounds Viterbi scores to 1/512 nat instead of 2^-32, which lets a
	// small model use the SIMD kernel: see [Model.UsesSIMD].
	Coarse bool
	// Symmetric makes the decoders give the mirror image of a sequence the mirror
	// image of its path. The mirror image runs backward and has the letters of the
	// alphabet in reverse: over ACGT it is the reverse complement.
	//
	// Each symbol is then scored by the k-mer of Order+1 symbols centred on it, and
	// every score is the mean of its own and its mirror image's: a k-mer's, a
	// transition's and its reverse, a start's and an end's. Order must be even and
	// every transition reversible. Like a [Bias], it concerns only the decoders.
	Symmetric bool
	// Separable makes the decoders score each switch from state i to another state j
	// as a(i) + b(j), which allows a faster SIMD kernel. They apply [ProjectSeparable] to
	// the switch scores, after the biases and any symmetry, and Viterbi rounds a and b
	// separately. Every switch must be possible. Like a [Bias], it concerns only the decoders.
	Separable bool
	// Calling declares how package annotate reports islands.
	Calling Calling
	// Report lists the labels that are of interest to the user. Empty means all.
	Report []string
	States []State
}

// A State is one hidden state.
type State struct {
	Name string
	// Label groups states that have the same meaning to the user. Empty means Name.
	Label string
	// Start is the probability that a sequence starts in this state.
	Start float64
	// End is the probability that a sequence ends after this state; it sums to
	// one with the transitions that leave the state. If End is zero in every
	// state, a sequence may end anywhere.
	End float64
	// From lists the allowed predecessors, the state itself included.
	From []Edge
	// Emit[k] holds the probabilities of a symbol given the k before it. Its
	// index is those k+1 symbols read as a number, oldest first. Emit[Order] is
	// required; a lower order that is nil is the mean of the order above.
	Emit [][]float64
	Bias Bias
	// KmerBias, unless nil, holds a [Bias] for each k-mer, indexed like Emit[Order].
	KmerBias []float64
}

// An Edge is a transition into a state.
type Edge struct {
	State int     // index of the predecessor
	P     float64 // probability of the transition, given the predecessor
	Bias  float64 // see [Bias]
}

// A Bias holds nats that decoders add to the log probability of a path, to trade
// one kind of error for another. Likelihoods, training and sampling ignore it.
type Bias struct {
	Start, End float64
	Symbol     float64 // for each known symbol emitted
}

func (p Params) clone() Params {
	p.Report = slices.Clone(p.Report)
	p.States = slices.Clone(p.States)
	for i := range p.States {
		s := &p.States[i]
		s.From = slices.Clone(s.From)
		s.KmerBias = slices.Clone(s.KmerBias)
		s.Emit = slices.Clone(s.Emit)
		for k := range s.Emit {
			s.Emit[k] = slices.Clone(s.Emit[k])
		}
	}
	return p
}

// hasEnd reports whether the model has end probabilities.
func (p Params) hasEnd() bool {
	return slices.ContainsFunc(p.States, func(s State) bool { return s.End > 0 })
}

// countSymbols returns the size of the alphabet.
func (p Params) countSymbols() int { return utf8.RuneCountInString(p.Alphabet) }

// fillLowerOrders derives each missing table of emissions from the one above it.
func (p Params) fillLowerOrders(emit [][]float64) {
	symbols := p.countSymbols()
	for k := p.Order - 1; k >= 0; k-- {
		if emit[k] != nil {
			continue
		}
		emit[k] = make([]float64, tables.Pow(symbols, k+1))
		for i, x := range emit[k+1] {
			emit[k][i%len(emit[k])] += x / float64(symbols)
		}
	}
}

// formatContext returns the letters of a context of k symbols.
func formatContext(context, k int, alphabet []rune) string {
	letters := make([]rune, k)
	for i := k - 1; i >= 0; i-- {
		letters[i] = alphabet[context%len(alphabet)]
		context /= len(alphabet)
	}
	return string(letters)
}
