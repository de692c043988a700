package annotate

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// ChooseModel is [species.Choose], but returns when ctx ends, and then closes genome. Meanwhile it
// prepares [DefaultModel], the most likely choice, on another goroutine.
func ChooseModel(ctx context.Context, genome *fasta.Reader) (*species.Choice, error) {
	go func() {
		if model, err := Model(DefaultModel); err == nil {
			model.NewStream() // This builds the decoder's tables, which the model keeps.
		}
	}()
	defer context.AfterFunc(ctx, func() { _ = genome.Close() })()
	choice, err := species.Choose(genome)
	return choice, cmp.Or(ctx.Err(), err)
}

// NewAuto returns an Annotator that selects a built-in model for each sequence, with the result
// of [ChooseModel] for the same genome as the prior. [Sequence.Model] names each selected model.
func NewAuto(choice *species.Choice, options Options) (*Annotator, error) {
	priorModel, err := Model(choice.Model())
	if err != nil {
		return nil, err
	}
	a, err := New(priorModel, options)
	if err != nil {
		return nil, err
	}
	a.setLabels([]string{Background, bed.Island, Undepleted}, []bool{false, true, false})
	names := species.Names()
	a.config.DefaultMethod = slices.Index(names, choice.Model())
	a.config.NewSelector = func() engine.Selector { return choice.NewSelector() }
	a.config.LoadMethod = func(index int) (engine.Method, error) {
		model, err := Model(names[index])
		return engine.Method{Name: names[index], Model: model, Algorithm: engine.Algorithm(options.Decoder)}, err
	}
	return a, nil
}

// Islands returns the islands of a genome in any format that package fasta reads. Like the
// command, it selects a built-in model for each sequence; it returns the name of the model that
// decoded the most bases. To stream the islands instead, use [NewAuto] and [Annotator.Scan].
func Islands(ctx context.Context, genome io.Reader, options Options) (islands []bed.Region, model string, err error) {
	source := options.newReader(genome)
	defer source.Close() //nolint:errcheck // Close returns nil.
	choice, err := ChooseModel(ctx, source)
	if err != nil {
		return nil, "", err
	}
	a, err := NewAuto(choice, options)
	if err != nil {
		return nil, "", err
	}
	var totals Totals
	islands, err = a.collectRegions(ctx, source, &totals)
	return islands, cmp.Or(totals.MainModel(), choice.Model()), err
}
