package genes

import (
	"errors"
	"fmt"
	"io"

	"github.com/cpgscan/cpgscan/fasta/genbank"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// readGenBank adds the gene, RNA and CDS features of every record to b.
func (o Options) readGenBank(r io.Reader, b *builder) error {
	reader := genbank.NewReader(r)
	reader.MapRegions = o.OffsetFromName
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		b.sequences.Add([]byte(record.Name))
		for entry, err := range reader.Features(isGeneKey) {
			if err != nil {
				return err
			}
			for _, f := range convertGenBankFeature(record.Name, &entry) {
				if err := b.addFeature(&f); err != nil {
					return err
				}
			}
		}
	}
}

// isGeneKey reports whether a feature key denotes a gene, a transcript or a CDS. GenBank's exon
// and UTR features name no transcript, and repeat the locations of the others.
func isGeneKey(key string) bool {
	k := classifyType(key)
	return k == kindGene || k == kindTranscript || k == kindCDS
}

// convertGenBankFeature returns the features that entry stands for. Each segment of its location
// is a separate locus, and only the first has a strand, so that only it has a transcription start.
func convertGenBankFeature(sequence string, entry *genbank.Feature) (features []feature) {
	name, _ := entry.LookupQualifier("gene")
	locusTag, _ := entry.LookupQualifier("locus_tag")
	rnaClass, _ := entry.LookupQualifier("ncRNA_class")
	geneID := firstNonEmpty([]byte(locusTag), []byte(name))
	for index, segment := range splitLocation(entry.Location.Parts) {
		f := feature{
			line: entry.Line, sequence: []byte(sequence), id: geneID, geneName: []byte(name),
			kind: classifyType(entry.Key), strand: Forward,
		}
		switch {
		case index > 0:
			f.strand = Unknown
		case segment[0].IsReverse:
			f.strand = Reverse
		}
		for _, part := range segment {
			extendRange(&f.Range, ranges.Range{Start: part.Start, End: part.End})
		}
		if f.kind == kindGene {
			features = append(features, f)
			continue
		}
		f.id = fmt.Appendf(nil, "%d.%d", entry.Line, index)
		f.parentID, f.isLocalID = firstNonEmpty(geneID, formatRange(f.Range)), true
		f.lacksTranscript = f.kind == kindCDS || rnaClass == "miRNA" // A mature miRNA is cut from a transcript.
		f.kind = kindExon
		for _, part := range segment {
			f.Start, f.End = part.Start, part.End
			features = append(features, f)
		}
	}
	return features
}

// splitLocation returns the runs of parts that advance along one strand, without remote and
// empty parts. A feature has several runs if it is trans-spliced or crosses the origin of a
// circular record, and the bases between them are not part of it.
func splitLocation(parts []genbank.Part) (segments [][]genbank.Part) {
	var previous genbank.Part
	for _, part := range parts {
		if part.Accession != "" || part.Start == part.End {
			continue
		}
		advances := part.IsReverse == previous.IsReverse && (part.Start < previous.Start) == part.IsReverse
		if len(segments) == 0 || !advances {
			segments = append(segments, nil)
		}
		last := len(segments) - 1
		segments[last], previous = append(segments[last], part), part
	}
	return segments
}
