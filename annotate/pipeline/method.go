package pipeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// Auto is the value of [Config.Model] that selects a built-in model for each sequence.
const Auto = "auto"

// dnaDescriptions describe the DNA for which each model is selected.
var dnaDescriptions = map[string]string{
	species.Mammal:     "a mammal's or a bird's",
	species.Mouse:      "a mouse's or a rat's",
	species.Fish:       "a fish's",
	species.Undepleted: "that of an insect, a plant, a fungus or a bacterium",
}

// A method is the model or the rule with which a job finds islands.
type method struct {
	name      string
	options   annotate.Options
	annotator *annotate.Annotator
	model     *hmm.Model      // nil for a rule; under Auto, the model of choice
	rule      rule.Rule       // zero for a model
	choice    *species.Choice // nil unless the model is Auto
}

func isAuto(name string) bool { return name == "" || name == Auto }

func isRule(name string) bool { return slices.Contains(rule.Names(), name) }

// getModelPath returns name if it is the path of a model file, and otherwise "".
func getModelPath(name string) string {
	if isAuto(name) || isRule(name) || slices.Contains(annotate.Models(), name) {
		return ""
	}
	return name
}

// LoadModel returns the built-in model of that name, or else reads the file, which may be compressed.
func LoadModel(name string) (*hmm.Model, error) {
	switch {
	case isAuto(name):
		return nil, configErrorf("auto selects a model for a genome, and here there is none; name a model")
	case isRule(name):
		return nil, configErrorf("%s is a rule, which only counts bases: "+
			"it has no probabilities to train, print or sample from; name a model", name)
	case getModelPath(name) == "":
		return annotate.Model(name)
	}
	model, err := decompress.ReadFile(name, func(file io.Reader) (*hmm.Model, error) {
		model, err := hmm.Read(decompress.NewReader(file))
		if err != nil {
			return nil, err
		}
		return model, annotate.CheckModel(model)
	})
	if errors.Is(err, fs.ErrNotExist) {
		builtIn := strings.Join(append(annotate.Models(), rule.Names()...), ", ")
		return nil, fmt.Errorf("model %q is neither a file nor one of %s", name, builtIn)
	}
	return model, err
}

// loadMethod loads the model or rule that the Config names. Under Auto, createAnnotator does the rest.
func (j *job) loadMethod() (err error) {
	m := &method{name: j.Model, options: annotate.Options{
		Decoder:   annotate.Decoder(max(0, slices.Index(DecoderNames(), j.Decoder))),
		AllLabels: j.AllLabels, Filter: j.getFilter(), OffsetFromName: j.OffsetFromName, Threads: j.Threads,
	}}
	j.method = m
	switch {
	case isRule(j.Model):
		return j.loadRule()
	case !isAuto(j.Model):
		m.model, err = LoadModel(j.Model)
	}
	return err
}

// loadRule loads a rule, whose thresholds the filters replace.
func (j *job) loadRule() (err error) {
	const message = "%s needs a model's probabilities, and %s is a rule, which only counts bases"
	if len(j.Outputs.Posterior) > 0 {
		return configErrorf(message, "--posterior", j.Model)
	}
	if j.Decoder != "" {
		return configErrorf(message, "--decoder", j.Model)
	}
	r := &j.method.rule
	if *r, err = rule.Named(j.Model); err != nil {
		return err
	}
	r.Length = getValueOrDefault(j.MinLength, r.Length)
	r.PercentGC = getValueOrDefault(j.MinPercentGC, r.PercentGC)
	r.ObsExp = getValueOrDefault(j.MinObsExp, r.ObsExp)
	j.method.options.Filter = annotate.Filter{Score: j.MinScore}
	return nil
}

// createAnnotator creates the annotator of the method. Under Auto it first samples the genome for the prior.
func (j *job) createAnnotator() (err error) {
	m := j.method
	m.options.Selection = j.selection
	switch {
	case isRule(j.Model):
		m.annotator, err = annotate.NewRule(m.rule, m.options)
		return err
	case !isAuto(j.Model):
		if m.annotator, err = annotate.New(m.model, m.options); err != nil {
			return err
		}
		return j.validateModel()
	}
	if m.choice, err = annotate.ChooseModel(j.ctx, j.genome); err != nil {
		return err
	}
	m.name = m.choice.Model()
	if m.model, err = annotate.Model(m.name); err != nil {
		return err
	}
	m.annotator, err = annotate.NewAuto(m.choice, m.options)
	return err
}

// validateModel warns if the genome does not fit a named model that Auto could have selected.
func (j *job) validateModel() error {
	// With an index, the sample would take longer to read than a region.
	if j.selection != nil || !slices.Contains(species.Names(), j.Model) {
		return nil
	}
	choice, err := annotate.ChooseModel(j.ctx, j.genome)
	if err == nil && choice.Rejects(j.Model) {
		j.warnf("this DNA looks like %s, which model %s does not fit; leave out --model to get %s",
			dnaDescriptions[choice.Model()], j.Model, choice.Model())
	}
	return err
}
