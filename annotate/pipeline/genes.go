package pipeline

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/message"
)

// geneFlankLength is the number of bases on each side of a gene that [Config.GeneNames] selects.
const geneFlankLength = 5000

// loadGenes reads the gene annotation: that of [Config.Genes], or else that of GenBank genomes.
func (j *job) loadGenes() (err error) {
	flag := j.findFlagThatNeedsGenes()
	j.GeneOptions.OffsetFromName = j.OffsetFromName
	switch {
	case j.Genes != "":
		j.annotationPath = j.Genes
		j.annotation, err = j.GeneOptions.ReadFile(j.Genes)
	case flag != "" || j.outputs.showsColumns():
		err = j.loadGenBankGenes()
	}
	if err == nil && j.annotation == nil && flag != "" {
		return configErrorf("%s needs --genes, or a GenBank genome with gene features", flag)
	}
	return err
}

// findFlagThatNeedsGenes returns a flag that is set and cannot be used without genes, if there is one.
func (c *Config) findFlagThatNeedsGenes() string {
	switch {
	case len(c.Outputs.Promoters) > 0:
		return "--promoters"
	case c.Rows.needsGenes():
		return "--features " + c.Rows.Features
	case len(c.GeneNames) > 0:
		return "--gene"
	case c.GeneOptions.PromoterWindow != nil:
		return "--promoter-window"
	}
	return ""
}

func (j *job) loadGenBankGenes() error {
	inputs, err := j.genome.OpenGenBankInputs()
	if err != nil || len(inputs) == 0 {
		return err
	}
	var contents []io.Reader
	for _, input := range inputs {
		contents = append(contents, input, strings.NewReader("\n")) // The last line may lack its newline.
	}
	j.annotationPath = inputs[0].Name
	if len(inputs) > 1 || j.annotationPath == "" {
		j.annotationPath = "GenBank input"
	}
	j.annotation, err = j.GeneOptions.Read(io.MultiReader(contents...))
	if err != nil && !errors.Is(err, genes.ErrNoGenes) {
		return fmt.Errorf("%s: %w", j.annotationPath, err)
	}
	return nil
}

// lookUpGenes sets j.selectedGenes, and returns their loci with flanks.
func (j *job) lookUpGenes() (loci []bed.Interval, err error) {
	for _, name := range j.GeneNames {
		matches, err := j.annotation.Lookup(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", j.annotationPath, err)
		}
		for _, gene := range matches {
			loci, j.selectedGenes = append(loci, getGeneLocus(gene)), append(j.selectedGenes, gene)
		}
	}
	return loci, nil
}

// addPromoterCollector connects the genes to the scan, and the tables of promoters.
func (j *job) addPromoterCollector() error {
	if j.annotation == nil {
		return nil
	}
	j.promoters = j.annotation.NewSurvey(j.selection, j.getMethylationColumns()...)
	j.sinks, j.finishers = append(j.sinks, j.promoters), append(j.finishers, j.checkGenes)
	j.writeAfterScan(j.outputs.promoters, j.promoters.WritePromoters)
	return nil
}

func (j *job) getGeneColumns() []bed.Column {
	if j.annotation == nil {
		return nil
	}
	return j.annotation.Columns()
}

// checkGenes compares the annotation with the sequences that have been scanned.
func (j *job) checkGenes() error {
	warning, err := j.promoters.Check()
	if err != nil {
		return fmt.Errorf("%s: %w", j.annotationPath, err)
	}
	if warning != "" {
		j.warnf("%s: %s", j.annotationPath, warning)
	}
	stranded, unstranded := j.annotation.CountGenes()
	scanned, _ := j.promoters.CountPromoters()
	// A table of genes or promoters reports the rows that it lacks itself.
	if scanned < stranded && j.selection == nil && !j.OffsetFromName && !j.Rows.needsGenes() {
		j.warnf("%s: left out %d of its %s, which start on sequences that the genome lacks, or past their ends",
			j.annotationPath, stranded-scanned, message.FormatCount(stranded, "gene"))
	}
	if unstranded > 0 {
		j.warnf("%s: no strand, and so no promoter, for %s", j.annotationPath, message.FormatCount(unstranded, "gene"))
	}
	return nil
}
