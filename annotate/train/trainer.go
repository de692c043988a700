package train

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// A labelSource identifies where the training labels come from.
type labelSource int

const (
	fromCalls labelSource = iota // The starting model's own calls serve as labels.
	fromBED
	fromMethylation
)

// A trainer holds what is constant during one call of Fit.
type trainer struct {
	Options
	start           *hmm.Model
	classes         classMap
	source          labelSource
	microsatellites []microsatellite // nil if penalizeMicrosatellites does not apply to the model
	limiter         threadLimiter
}

func newTrainer(start *hmm.Model, options Options) (*trainer, error) {
	params := start.Params()
	order := cmp.Or(options.Order, params.Order)
	if err := validateStart(start, order); err != nil {
		return nil, err
	}
	params.Description = cmp.Or(options.Description, "Trained from "+params.Name)
	params.Name = cmp.Or(options.Name, params.Name+"-trained")
	raiseOrder(&params, order)
	renamed, err := hmm.New(params)
	if err != nil {
		return nil, err
	}
	if maxOrder := hmm.SIMDMaxOrder(len(params.Alphabet)); start.UsesSIMD() && order > maxOrder {
		return nil, fmt.Errorf("order %d exceeds the SIMD kernel's maximum of %d; %s",
			order, maxOrder, generalEngineAdvice)
	}

	options.SampleSize = cmp.Or(options.SampleSize, defaultSampleSize)
	if options.Threads <= 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	t := &trainer{
		Options: options,
		start:   renamed,
		classes: newClassMap(params),
		limiter: newThreadLimiter(options.Threads),
	}
	if t.classes.hasCpGIsland() && order >= minMicrosatelliteOrder {
		t.microsatellites = listMicrosatellites(params)
	}
	return t, nil
}

// validateStart returns an error if start cannot be trained at the given order.
func validateStart(start *hmm.Model, order int) error {
	if err := annotate.CheckModel(start); err != nil {
		return err
	}
	params := start.Params()
	stateCount := len(params.States)
	switch {
	case slices.ContainsFunc(params.States, func(s hmm.State) bool { return s.End > 0 }):
		return errors.New("the model has end probabilities, so it describes whole sequences " +
			"and cannot be fitted to a sample of a genome")
	case stateCount > MaxStates || order > hmm.MaxOrder || stateCount*4<<(2*order) > MaxEmissions:
		return fmt.Errorf("%d states of order %d are too many to train; "+
			"the limits are %d states, and %d for states × 4^(order+1)", stateCount, order, MaxStates, MaxEmissions)
	}
	return ValidateOrder(start, order)
}

// ValidateOrder returns an error if order is below that of the starting model. Unlike [Options.Order], it takes 0
// literally.
func ValidateOrder(start *hmm.Model, order int) error {
	if startOrder := start.Params().Order; order < startOrder {
		return fmt.Errorf("the starting model has order %d, which cannot be lowered to %d", startOrder, order)
	}
	return nil
}

// takeLabeller sets t.source and returns its labeller. It clears the labels in t.Options, so that their memory can
// be freed once the genome has been read.
func (t *trainer) takeLabeller() (labeller, error) {
	labels, calls := t.Labels, t.Methylation
	t.Labels, t.Methylation = nil, nil
	switch {
	case labels != nil && calls != nil:
		return nil, errors.New("labels come from a BED file or from methylation, not from both")
	case labels != nil:
		t.source = fromBED
		return newBEDLabeller(labels, t.classes), nil
	case calls != nil && !t.classes.hasIsland():
		return nil, fmt.Errorf("methylation labels islands, but no state of the model is labelled %q", bed.Island)
	case calls != nil:
		t.source = fromMethylation
		return newMethylationLabeller(calls)
	}
	return nopLabeller{}, nil
}

func (t *trainer) logf(format string, args ...any) {
	if t.Log != nil {
		t.Log(fmt.Sprintf(format, args...))
	}
}
