package train

import (
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// A class is the training category of a state or of a labelled base.
type class int32

// Each further label of a model gets a class of its own, numbered after these.
const (
	background class = iota
	island
	unlabelled // The class of the base is unknown. No state has this class.
)

// A classMap assigns classes to the states and labels of one model.
type classMap struct {
	ofState []class
	labels  []string // indexed by class; the entry for island is empty if the model has no island state
}

// newClassMap assigns the class island to the label "island", or else to the model's only reported label. If the
// model has an island but no label "background", its other labels are background.
func newClassMap(params hmm.Params) classMap {
	hasLabel := func(label string) bool {
		return slices.ContainsFunc(params.States, func(s hmm.State) bool { return s.Label == label })
	}
	m := classMap{labels: []string{background: annotate.Background, island: "", unlabelled: ""}}
	if hasLabel(bed.Island) {
		m.labels[island] = bed.Island
	} else if len(params.Report) == 1 {
		m.labels[island] = params.Report[0]
	}
	keepsOtherLabels := hasLabel(annotate.Background) || !m.hasIsland()
	for _, state := range params.States {
		c, found := m.findClass(state.Label)
		if !found && keepsOtherLabels {
			c = class(len(m.labels))
			m.labels = append(m.labels, state.Label)
		}
		m.ofState = append(m.ofState, c)
	}
	return m
}

// findClass returns the class of a label, or background and false if the label has no class.
func (m classMap) findClass(label string) (class, bool) {
	if label != "" && label == m.labels[island] {
		return island, true
	}
	index := slices.Index(m.labels, label)
	if label == "" || index < 0 {
		return background, false
	}
	return class(index), true
}

func (m classMap) hasIsland() bool { return m.labels[island] != "" }

// hasCpGIsland reports whether the class island stands for CpG islands, and not for another reported label.
func (m classMap) hasCpGIsland() bool { return m.labels[island] == bed.Island }

// isIslandEdge reports whether the transition between two states enters or leaves an island through the background.
func (m classMap) isIslandEdge(from, to int) bool {
	a, b := m.ofState[from], m.ofState[to]
	return min(a, b) == background && max(a, b) == island
}
