package hmm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Limits on a model.
const (
	MaxStates   = 1 << 16
	MaxSymbols  = 255
	MaxOrder    = 8
	MaxBias     = 1000     // nats, of either sign
	MaxFileSize = 64 << 20 // bytes
	// MaxEmissions bounds states × (symbols+1)^(order+1).
	MaxEmissions = 1 << 24
)

// sumTolerance admits probabilities that were printed with six digits.
const sumTolerance = 1e-5

// validateDimensions validates the parameters that determine how much memory a model takes.
func validateDimensions(alphabet []rune, order, states int) error {
	switch {
	case len(alphabet) == 0:
		return errors.New("the alphabet is empty")
	case len(alphabet) > MaxSymbols:
		return fmt.Errorf("the alphabet has %d letters; the limit is %d", len(alphabet), MaxSymbols)
	case order < 0 || order > MaxOrder:
		return fmt.Errorf("the order is %d; the limits are 0 and %d", order, MaxOrder)
	case states == 0:
		return errors.New("the model has no states")
	case states > MaxStates:
		return fmt.Errorf("the model has %d states; the limit is %d", states, MaxStates)
	case float64(states)*math.Pow(float64(len(alphabet)+1), float64(order+1)) > MaxEmissions:
		return fmt.Errorf("%d states of order %d exceed the limit of %d emissions; lower the order", states, order,
			MaxEmissions)
	}
	for i, letter := range alphabet {
		if slices.Contains(alphabet[:i], letter) {
			return fmt.Errorf("the alphabet has %q twice", letter)
		}
	}
	return nil
}

func (p Params) validate() error {
	alphabet := []rune(p.Alphabet)
	if err := validateDimensions(alphabet, p.Order, len(p.States)); err != nil {
		return err
	}
	names, labels := map[string]bool{}, map[string]bool{}
	leaving := make([]float64, len(p.States))
	start := 0.0
	for _, s := range p.States {
		if names[s.Name] {
			return fmt.Errorf("two states are named %q", s.Name)
		}
		names[s.Name], labels[s.Label] = true, true
		if err := p.validateState(s, alphabet); err != nil {
			return fmt.Errorf("state %q: %w", s.Name, err)
		}
		start += s.Start
		for _, e := range s.From {
			leaving[e.State] += e.P
		}
	}
	if err := validateSum(start); err != nil {
		return fmt.Errorf("the start probabilities %w", err)
	}
	for i, s := range p.States {
		if err := validateSum(leaving[i] + s.End); err != nil {
			return fmt.Errorf("state %q: its transitions and its end probability %w", s.Name, err)
		}
	}
	for _, label := range p.Report {
		if !labels[label] {
			return fmt.Errorf("the label %q is to be reported, but no state has it", label)
		}
	}
	if err := p.Calling.validate(); err != nil {
		return fmt.Errorf("calling: %w", err)
	}
	if p.Separable {
		if err := p.validateSeparable(); err != nil {
			return err
		}
	}
	if p.Symmetric {
		return p.validateSymmetric()
	}
	return nil
}

// hasPredecessor reports whether s.From, which must be sorted, lists a state.
func (s *State) hasPredecessor(state int) bool {
	_, found := slices.BinarySearchFunc(s.From, state, func(e Edge, state int) int { return e.State - state })
	return found
}

func (p Params) validateSeparable() error {
	for j, to := range p.States {
		for i, from := range p.States {
			if i != j && !to.hasPredecessor(i) {
				return fmt.Errorf("the model is separable, so it needs a transition from %q to %q", from.Name, to.Name)
			}
		}
	}
	return nil
}

// validateSymmetric expects every From to be sorted.
func (p Params) validateSymmetric() error {
	if p.Order%2 != 0 {
		return fmt.Errorf("a symmetric model needs an even order, so that a k-mer has a centre, not %d", p.Order)
	}
	for j, s := range p.States {
		for _, e := range s.From {
			other := p.States[e.State]
			if !other.hasPredecessor(j) {
				return fmt.Errorf("the model is symmetric and goes from %q to %q, "+
					"so it needs the reverse transition too",
					other.Name, s.Name)
			}
		}
	}
	return nil
}

// validateState expects s.From to be sorted.
func (p Params) validateState(s State, alphabet []rune) error {
	if s.Name == "" {
		return errors.New("it has no name")
	}
	if strings.ContainsFunc(s.Label, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return fmt.Errorf("its label %q is not one word", s.Label)
	}
	if err := validateProbabilities(s.Start, s.End); err != nil {
		return fmt.Errorf("start or end: %w", err)
	}
	if expected := tables.Pow(len(alphabet), p.Order+1); s.KmerBias != nil && len(s.KmerBias) != expected {
		return fmt.Errorf("it has %d k-mer biases, not %d", len(s.KmerBias), expected)
	}
	biases := append([]float64{s.Bias.Start, s.Bias.End, s.Bias.Symbol}, s.KmerBias...)
	for i, e := range s.From {
		if e.State < 0 || e.State >= len(p.States) {
			return fmt.Errorf("its predecessor %d is not a state", e.State)
		}
		from := p.States[e.State].Name
		if i > 0 && e.State == s.From[i-1].State {
			return fmt.Errorf("the transition from %q is given twice", from)
		}
		if err := validateProbabilities(e.P); err != nil {
			return fmt.Errorf("transition from %q: %w", from, err)
		}
		biases = append(biases, e.Bias)
	}
	for _, b := range biases {
		if !(math.Abs(b) <= MaxBias) {
			return fmt.Errorf("a bias of %g nats exceeds the limit of %d", b, MaxBias)
		}
	}
	return validateEmissions(s.Emit, p.Order, alphabet)
}

func validateEmissions(emit [][]float64, order int, alphabet []rune) error {
	if len(emit) != order+1 || emit[order] == nil {
		return fmt.Errorf("it needs emissions of order %d, and none higher", order)
	}
	symbols := len(alphabet)
	for k, table := range emit {
		if table == nil {
			continue
		}
		if expected := tables.Pow(symbols, k+1); len(table) != expected {
			return fmt.Errorf("it has %d emissions of order %d, not %d", len(table), k, expected)
		}
		for context := range len(table) / symbols {
			if err := validateDistribution(table[context*symbols:][:symbols]); err != nil {
				return fmt.Errorf("emissions after %q: %w", formatContext(context, k, alphabet), err)
			}
		}
	}
	return nil
}

func validateDistribution(probabilities []float64) error {
	if err := validateProbabilities(probabilities...); err != nil {
		return err
	}
	sum := 0.0
	for _, p := range probabilities {
		sum += p
	}
	if err := validateSum(sum); err != nil {
		return fmt.Errorf("they %w", err)
	}
	return nil
}

func validateProbabilities(probabilities ...float64) error {
	for _, p := range probabilities {
		if !(p >= 0 && p <= 1+sumTolerance) {
			return fmt.Errorf("%g is not a probability", p)
		}
	}
	return nil
}

func validateSum(sum float64) error {
	if math.Abs(sum-1) > sumTolerance {
		return fmt.Errorf("sum to %.7g, not 1", sum)
	}
	return nil
}
