package engine

import (
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/hmm"
)

// A PathMerger turns a known path of states into regions, with no calling criteria and no repeats.
type PathMerger struct{ merger *merger }

// NewPathMerger returns a PathMerger that passes the regions that model reports to s.
func NewPathMerger(model *hmm.Model, s sink.Sink) *PathMerger {
	e := newEmitter(&Config{Labels: model.Labels(), IsReported: model.Reported()}, []sink.Sink{s})
	m := newMerger(&Method{Model: model}, e)
	m.calling = hmm.Calling{} // Calling criteria do not apply to a known path.
	return &PathMerger{m}
}

// BeginSequence starts a sequence.
func (p *PathMerger) BeginSequence(name string) {
	p.merger.emitter.sequence.Name = name
	p.merger.beginInterval(0)
}

// AddPath adds one or more bases with their states.
func (p *PathMerger) AddPath(bases []byte, path []int) { p.merger.addPath(bases, path) }

// EndSequence emits the last region, and returns the first error of the sink.
func (p *PathMerger) EndSequence() error {
	p.merger.endInterval()
	return p.merger.emitter.err
}
