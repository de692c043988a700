package genes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A Gene is one locus. Its interval covers all its transcripts.
type Gene struct {
	bed.Interval
	Name   string // the ID, if the file gives no name
	ID     string // Several loci may have the same ID.
	Strand Strand
	Starts []int64 // the 0-based first bases of its transcripts, sorted
	// Exons holds the exons of all transcripts, merged and sorted. Only [Annotation.Overlapping] sets it.
	Exons []bed.Interval
}

func (a *Annotation) newGene(locusIndex int32) Gene {
	l := a.getNode(locusIndex)
	gene := Gene{
		Chrom: a.sequences.Name(a.getSequence(locusIndex)), Start: l.Start, End: l.End,
		Name: string(a.getName(locusIndex)), ID: string(a.getID(locusIndex)), Strand: l.strand,
	}
	for _, index := range a.getLocusStarts(locusIndex) {
		gene.Starts = append(gene.Starts, a.starts[index].position)
	}
	return gene
}

// sortLoci sorts locus indices by sequence, start, end and name.
func (a *Annotation) sortLoci(indices []int32) {
	slices.SortFunc(indices, func(i, j int32) int {
		g, h := a.getNode(i), a.getNode(j)
		order := cmp.Or(cmp.Compare(a.getSequence(i), a.getSequence(j)),
			cmp.Compare(g.Start, h.Start), cmp.Compare(g.End, h.End))
		if order != 0 {
			return order
		}
		return a.compareLoci(i, j)
	})
}

// filterLoci returns the sorted indices of the loci that satisfy isSelected.
func (a *Annotation) filterLoci(isSelected func(locusIndex int32) bool) (indices []int32) {
	for _, body := range a.bodies {
		if isSelected(body.item) {
			indices = append(indices, body.item)
		}
	}
	a.sortLoci(indices)
	return indices
}

// All iterates over the genes: by sequence in the order of the file, and then by start, end and name.
func (a *Annotation) All() iter.Seq[Gene] {
	return func(yield func(Gene) bool) {
		for _, index := range a.filterLoci(func(int32) bool { return true }) {
			if !yield(a.newGene(index)) {
				return
			}
		}
	}
}

// AllPromoters iterates over the promoters of each gene, in the order of [Annotation.All]. They
// are the windows around its transcription starts, sorted, and merged where they overlap or touch.
// They are clipped at coordinate 0, but may extend past the end of the sequence.
func (a *Annotation) AllPromoters() iter.Seq2[Gene, bed.Interval] {
	return func(yield func(Gene, bed.Interval) bool) {
		var windows []ranges.Range
		for _, index := range a.filterLoci(func(int32) bool { return true }) {
			windows = windows[:0]
			for _, startIndex := range a.getLocusStarts(index) {
				windows = append(windows, a.getPromoter(a.starts[startIndex]))
			}
			gene := a.newGene(index)
			for _, r := range ranges.Merge(windows, 0) {
				if !yield(gene, bed.Interval{Chrom: gene.Chrom, Start: r.Start, End: r.End}) {
					return
				}
			}
		}
	}
}

// Overlapping returns the genes that overlap interval, with their exons, in the order of
// [Annotation.All]. A call takes time proportional to the number of exons in the annotation.
func (a *Annotation) Overlapping(interval bed.Interval) []Gene {
	var indices []int32
	query := ranges.Range{Start: interval.Start, End: interval.End}
	for body := range a.getBodies(a.sequences.Find(interval.Chrom)).findOverlaps(query) {
		indices = append(indices, body.item)
	}
	if len(indices) == 0 {
		return nil
	}
	a.sortLoci(indices)
	isSelected := make([]bool, a.nodes.Len())
	for _, index := range indices {
		isSelected[index] = true
	}
	exonsByLocus := map[int32][]ranges.Range{}
	for i := range a.exons.Len() {
		if exon := a.exons.At(i); isSelected[exon.owner] {
			exonsByLocus[exon.owner] = append(exonsByLocus[exon.owner], exon.getRange())
		}
	}
	genes := make([]Gene, len(indices))
	for i, index := range indices {
		genes[i] = a.newGene(index)
		for _, r := range ranges.Merge(exonsByLocus[index], 0) {
			genes[i].Exons = append(genes[i].Exons, bed.Interval{Chrom: interval.Chrom, Start: r.Start, End: r.End})
		}
	}
	return genes
}

// ErrUnknownGene is wrapped by the error of [Annotation.Lookup].
var ErrUnknownGene = errors.New("no gene has the name or ID")

// Lookup returns every gene that has name as its name or ID, in the order of [Annotation.All].
// An ID also matches without its version, as ENSG00000141510 matches ENSG00000141510.18, unless
// another gene matches exactly. If no gene matches, the error lists similar names. A call takes
// time proportional to the number of genes.
func (a *Annotation) Lookup(name string) ([]Gene, error) {
	indices := a.filterLoci(func(i int32) bool { return string(a.getName(i)) == name || string(a.getID(i)) == name })
	if len(indices) == 0 {
		indices = a.filterLoci(func(i int32) bool { return string(trimVersion(a.getID(i))) == name })
	}
	if len(indices) == 0 {
		return nil, fmt.Errorf("%w %.60q%s", ErrUnknownGene, name, a.suggestNames([]byte(name)))
	}
	genes := make([]Gene, len(indices))
	for i, index := range indices {
		genes[i] = a.newGene(index)
	}
	return genes, nil
}

// trimVersion removes the version from an Ensembl or RefSeq accession. Other IDs are unchanged,
// because in one such as MSTRG.7 the number identifies the gene.
func trimVersion(id []byte) []byte {
	accession, version, _ := bytes.CutLast(id, []byte("."))
	const digits = "0123456789"
	endsInDigit := len(bytes.TrimRight(accession, digits)) < len(accession)
	if endsInDigit && len(bytes.Trim(version, digits)) == 0 {
		return accession
	}
	return id
}

// maxSuggestions is the number of similar names that an error lists.
const maxSuggestions = 5

// suggestNames returns a clause that lists the names and IDs that differ from name only in letter
// case or version or, if there are none, by one character. It is empty if none is similar.
func (a *Annotation) suggestNames(name []byte) string {
	var equivalent, similar []string
	lowerName := bytes.ToLower(name)
	for _, body := range a.bodies {
		for _, candidate := range [][]byte{a.getName(body.item), a.getID(body.item)} {
			switch {
			case bytes.EqualFold(trimVersion(candidate), trimVersion(name)):
				equivalent = append(equivalent, strconv.Quote(string(candidate)))
			case isWithinOneEdit(bytes.ToLower(candidate), lowerName):
				similar = append(similar, strconv.Quote(string(candidate)))
			}
		}
	}
	if len(equivalent) > 0 {
		similar = equivalent
	}
	if len(similar) == 0 {
		return ""
	}
	slices.Sort(similar)
	similar = slices.Compact(similar)
	return "; did you mean " + strings.Join(similar[:min(len(similar), maxSuggestions)], " or ") + "?"
}

// isWithinOneEdit reports whether one insertion, deletion or substitution turns a into b.
func isWithinOneEdit(a, b []byte) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1
}
