package annotate

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

// DefaultModel is the built-in model for mammals and birds, and for DNA that is too short
// to classify. [Islands] selects a model that suits each sequence.
const DefaultModel = species.Mammal

// dnaAlphabet is the alphabet of every model, in the order of package fasta's indices.
const dnaAlphabet = "ACGT"

//go:embed models/*.json
var modelFiles embed.FS

// modelLoaders parse each built-in model once. Models are immutable, so callers can share them.
var modelLoaders = map[string]func() (*hmm.Model, error){}

func init() {
	for _, name := range Models() {
		modelLoaders[name] = sync.OnceValues(func() (*hmm.Model, error) {
			file, err := modelFiles.Open("models/" + name + ".json")
			if err != nil {
				return nil, err
			}
			defer file.Close() //nolint:errcheck // The file is in memory.
			return hmm.Read(file)
		})
	}
}

// Models returns the names of the built-in models.
func Models() []string { return append(species.Names(), "durbin", "eddy") }

// Model returns a built-in model.
func Model(name string) (*hmm.Model, error) {
	load, ok := modelLoaders[name]
	if !ok {
		return nil, fmt.Errorf("no built-in model is named %q; there are %s", name, strings.Join(Models(), ", "))
	}
	return load()
}

// CheckModel returns an error if model cannot be used to scan DNA.
func CheckModel(model *hmm.Model) error {
	if alphabet := model.Alphabet(); alphabet != dnaAlphabet {
		return fmt.Errorf("the model's alphabet is %q, not %q", alphabet, dnaAlphabet)
	}
	hasLabels := slices.Contains(model.Labels(), bed.Island) && slices.Contains(model.Labels(), Background)
	if model.Calling().RejectsIslands() && !hasLabels {
		return fmt.Errorf("the model declares maxRepeatFraction, minScore or minLength, "+
			"so it needs the label %q, to which they apply, and %q, for the islands that they reject",
			bed.Island, Background)
	}
	return nil
}

// HasPosterior reports whether a scan with model can give [Output.Posterior].
func HasPosterior(model *hmm.Model) bool {
	_, err := engine.FindTrackedLabels(model)
	return err == nil
}
