package pipeline

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// validateInputs checks that there is a genome, and that at most one input is standard input.
func validateInputs(genomes, otherInputs []string) error {
	i := slices.Index(otherInputs, "-")
	switch {
	case len(genomes) == 0:
		return configErrorf(`name a genome, or "-" for standard input`)
	case slices.Contains(genomes, ""):
		return configErrorf("the name of a genome is empty")
	case i >= 0 && slices.Contains(slices.Concat(genomes, otherInputs[i+1:]), "-"):
		return configErrorf("standard input is given twice, but it can be read only once")
	}
	return nil
}

func (j *job) openGenome() (err error) {
	options := fasta.Options{Mask: j.Mask, Subsequences: j.OffsetFromName, Threads: j.Threads, Warn: j.warnOfInput}
	j.genome, err = fasta.Open(j.Genomes, options)
	return err
}

// addGenomeAdvice adds to an error or a warning from reading the genome the flag that resolves it.
func addGenomeAdvice(err error) error {
	if errors.Is(err, fasta.ErrPositionsIgnored) {
		return fmt.Errorf("%w; use --offset-from-name for genome coordinates", err)
	}
	return err
}

// loadSelection sets j.selection and, for a table of intervals, j.rowSelection, unless the job
// covers the whole genome.
func (j *job) loadSelection() error {
	if len(j.Regions)+len(j.RegionFiles)+len(j.GeneNames) == 0 {
		return nil
	}
	intervals, err := j.lookUpGenes()
	if err != nil {
		return err
	}
	for _, path := range j.RegionFiles {
		rows, err := decompress.ReadFile(path, readIntervals)
		if err != nil {
			return err
		}
		intervals = append(intervals, rows...)
	}
	j.selection = annotate.SelectIntervals(intervals, j.Regions...)
	if len(j.outputs.table) > 0 {
		j.rowSelection, j.selection = j.selection, j.selection.WholeSequences()
	}
	return nil
}

func readIntervals(file io.Reader) (intervals []bed.Interval, err error) {
	for rows := bed.NewReader(file); ; {
		switch row, err := rows.Read(); {
		case err == nil:
			intervals = append(intervals, row.Interval)
		case !errors.Is(err, io.EOF):
			return nil, err
		case len(intervals) == 0:
			return nil, errors.New("no regions: the file has no rows; did the step that made it fail?")
		default:
			return intervals, nil
		}
	}
}
