package annotate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// A Source yields the records of a genome as observation indices, with the
// methods and the contract of a *fasta.Reader.
type Source interface {
	Next() (name string, err error)
	Read(p []byte) (int, error)
}

// An Annotator scans genomes with one model or rule and one set of options. It is safe for concurrent use.
type Annotator struct {
	options Options
	config  engine.Config
}

// New returns an Annotator for a model of DNA, such as one from [Model].
func New(model *hmm.Model, options Options) (*Annotator, error) {
	if err := CheckModel(model); err != nil {
		return nil, err
	}
	if options.Decoder < Viterbi || options.Decoder > Greedy {
		return nil, fmt.Errorf("unknown decoder %d", options.Decoder)
	}
	method := engine.Method{Model: model, Algorithm: engine.Algorithm(options.Decoder)}
	return newAnnotator(method, model.Labels(), model.Reported(), options), nil
}

// NewRule returns an Annotator for one of the classic rules. It labels all that is
// neither island nor gap as [Background]. Unlike a model's, its islands may hold gaps.
// A rule has no probabilities, so it takes no Decoder and gives no [Output.Posterior].
func NewRule(r rule.Rule, options Options) (*Annotator, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	if options.Decoder != Viterbi {
		return nil, errors.New("a rule counts bases and has no path to decode")
	}
	return newAnnotator(engine.Method{Rule: r}, []string{bed.Island, Background}, []bool{true, false}, options), nil
}

func newAnnotator(method engine.Method, labels []string, isReported []bool, options Options) *Annotator {
	a := &Annotator{options: options, config: engine.NewConfig(method)}
	a.config.Filter, a.config.Selection = options.Filter.accepts, (*locus.Selection)(options.Selection)
	a.config.OffsetFromName, a.config.Threads = options.OffsetFromName, options.Threads
	a.setLabels(labels, isReported)
	return a
}

func (a *Annotator) setLabels(labels []string, isReported []bool) {
	if a.options.AllLabels {
		isReported = slices.Repeat([]bool{true}, len(labels))
	}
	a.config.Labels, a.config.IsReported = labels, isReported
}

// Labels returns the labels that regions may have, in the order of [Sequence.Labels].
func (a *Annotator) Labels() []string { return slices.Clone(a.config.Labels) }

// Scan reads source to its end and delivers the results to the sinks, such as an [Output]. The
// results are complete only if it returns nil. After an error, a call on source may still be in
// progress, which closing a *fasta.Reader ends.
func (a *Annotator) Scan(ctx context.Context, source Source, sinks ...sink.Sink) error {
	return engine.Scan(ctx, &a.config, source, sinks...)
}
