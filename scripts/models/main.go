// Command models fits the built-in models and the profiles that select among them, cross-validates the models, and
// writes the manual's accuracy tables.
//
// Run it from the root of the checkout:
//
//	go run ./scripts/models GENOMES          # rewrite the files
//	go run ./scripts/models -check GENOMES   # fail if any would change
//
// GENOMES has a subdirectory for each set that genomes.go requires, with genome.fa.gz and, where they exist,
// capseq.bed (measured islands), tss.bed (transcription starts) and peer-*.bed (other programs' calls).
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/hmm"
)

const manualPath = "docs/models.md"

func main() {
	log.SetFlags(0)
	checkOnly := flag.Bool("check", false, "change nothing, and fail if a file differs from the result")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: go run ./scripts/models [-check] GENOMES")
	}
	files, err := generateFiles(context.Background(), flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if *checkOnly {
			err = errors.Join(err, checkFile(path, files[path]))
		} else {
			err = errors.Join(err, os.WriteFile(path, files[path], 0o666))
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generateFiles returns the content of each generated file, by its path.
func generateFiles(ctx context.Context, genomesDirectory string) (map[string][]byte, error) {
	manual, err := os.ReadFile(manualPath)
	if err != nil {
		return nil, err
	}
	g, err := readGenomes(genomesDirectory)
	if err != nil {
		return nil, err
	}
	profiles, err := fitProfiles(g)
	if err != nil {
		return nil, err
	}
	fitted, err := fitModels(ctx, g)
	if err != nil {
		return nil, err
	}
	evaluated, err := evaluateModels(ctx, g, fitted)
	if err != nil {
		return nil, err
	}
	for name, table := range evaluated.formatTables() {
		if manual, err = replaceTable(manual, name, table); err != nil {
			return nil, err
		}
	}

	files := map[string][]byte{manualPath: manual}
	for name, model := range fitted {
		files["annotate/models/"+name+".json"] = encodeModel(model)
	}
	for i, name := range species.Names() {
		files["annotate/species/profiles/"+name+".json"] = encodeModel(profiles[i])
	}
	return files, nil
}

// replaceTable returns manual with table in place of the one that follows the marker of the given name.
func replaceTable(manual []byte, name, table string) ([]byte, error) {
	marker := "<!-- scripts/models generates this table: " + name + " -->\n\n"
	pattern := regexp.MustCompile(regexp.QuoteMeta(marker) + `(\|.*\n)*`)
	if !pattern.Match(manual) {
		return nil, fmt.Errorf("%s lacks the marker %q", manualPath, marker)
	}
	return pattern.ReplaceAllLiteral(manual, []byte(marker+table)), nil
}

func encodeModel(model *hmm.Model) []byte {
	var buffer bytes.Buffer
	_, _ = model.WriteTo(&buffer) // Writing to a bytes.Buffer cannot fail.
	return buffer.Bytes()
}

// checkFile returns an error unless the file at path has the expected content.
func checkFile(path string, expected []byte) error {
	actual, err := os.ReadFile(path)
	if err == nil && !bytes.Equal(actual, expected) {
		return fmt.Errorf("%s differs from the generated file; run without -check to rewrite it", path)
	}
	return err
}
