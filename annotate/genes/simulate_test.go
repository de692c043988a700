package genes

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
)

// A simulatedGene has transcripts of two exons each, which all overlap.
type simulatedGene struct {
	bed.Interval
	id, name    string
	strand      Strand
	transcripts [][2]bed.Interval
}

const sequenceLength = 200_000

func simulateGenes(seed uint64) (genes []simulatedGene) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range 60 {
		middle := 5000 + rng.Int64N(sequenceLength-10_000)
		gene := simulatedGene{
			Chrom: fmt.Sprint("chr", 1+rng.IntN(2)), Start: middle, End: middle,
			id: fmt.Sprint("G", i), name: fmt.Sprint("name", i), strand: Strand("+-"[rng.IntN(2)]),
		}
		for range 1 + rng.IntN(3) {
			start, end := middle-200-rng.Int64N(4000), middle+200+rng.Int64N(4000)
			exons := [2]bed.Interval{{Start: start, End: start + 90}, {Start: end - 120, End: end}}
			gene.transcripts = append(gene.transcripts, exons)
			gene.Start, gene.End = min(gene.Start, start), max(gene.End, end)
		}
		genes = append(genes, gene)
	}
	return genes
}

// findNearestReference is the reference implementation of [Annotation.Nearest]. It examines every transcript.
func findNearestReference(genes []simulatedGene, window Window, query bed.Interval) Neighbour {
	best := Neighbour{Distance: NoDistance, Class: Intergenic}
	var bestOffset, bestPosition int64
	for _, gene := range genes {
		if gene.Chrom != query.Chrom {
			continue
		}
		for _, exons := range gene.transcripts {
			position := exons[0].Start
			first, last := position-window.Upstream, position+window.Downstream
			if gene.strand == Reverse {
				position = exons[1].End - 1
				first, last = position-window.Downstream, position+window.Upstream
			}
			class := Intergenic
			if first < query.End && query.Start <= last {
				class = Promoter
			} else if gene.Start < query.End && query.Start < gene.End {
				class = Intragenic
			}
			offset := 2*position - (query.Start + query.End - 1)
			offset = max(offset, -offset)
			order := cmp.Or(cmp.Compare(class, best.Class), cmp.Compare(offset, bestOffset),
				cmp.Compare(position, bestPosition), cmp.Compare(gene.name, best.Gene))
			if best.Gene == "" || order < 0 {
				best = Neighbour{gene.name, max(0, query.Start-position, position-query.End+1), class}
				bestOffset, bestPosition = offset, position
			}
		}
	}
	return best
}

func readText(t testing.TB, text string) *Annotation {
	t.Helper()
	a, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// compareWithReference checks the genes of a, and its answers for random intervals.
func compareWithReference(t *testing.T, a *Annotation, genes []simulatedGene) {
	t.Helper()
	if count, _ := a.CountGenes(); count != len(genes) || a.CountOrphans() > 0 {
		t.Errorf("got %d genes and %d orphans, expected %d and 0", count, a.CountOrphans(), len(genes))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		start := rng.Int64N(sequenceLength)
		query := bed.Interval{Chrom: fmt.Sprint("chr", 1+rng.IntN(3)), Start: start, End: start + 1 + rng.Int64N(3000)}
		actual, expected := a.Nearest(query), findNearestReference(genes, a.window, query)
		if actual != expected {
			t.Fatalf("%v: got %+v, expected %+v", query, actual, expected)
		}
	}
}

// A dialect gives the type and attributes of the rows for a gene, a transcript and an exon. $g is
// the gene's ID, $n its name, $t the transcript's ID and $e the exon's number. Each line is a row.
type dialect [3]string

var dialects = map[string]dialect{
	"GENCODE GTF": {
		`gene gene_id "$g"; transcript_id "$g"; gene_name "$n"; level 2;`,
		`transcript gene_id "$g"; transcript_id "$t"; gene_name "$n";`,
		`exon gene_id "$g"; transcript_id "$t"; gene_name "$n"; exon_number $e;  tag "basic";`,
	},
	"NCBI GTF": {
		`gene gene_id "$g"; transcript_id ""; note "like; gene other"; gene "$n"; `, "",
		`exon gene_id "$g"; transcript_id "$t"; product "a=b; gene_id c"; gene "$n"; `,
	},
	"GTF from GFF3": {
		`gene gene_id "$g"; ID "gene-$g"; Name "$n";`, "", `exon gene_id "$g"; transcript_id "$t"; Parent "rna-$t";`,
	},
	"exons in GTF": {"", "", `exon transcript_id "$t"; gene_id "$g"; gene_name "$n"; exon_number "$e"`},
	"Ensembl GFF3": {
		"ncRNA_gene ID=gene:$g;Name=$n;gene_id=$g\nbiological_region logic_name=cpg",
		"processed_transcript ID=transcript:$t;Parent=gene:$g;Name=$n-201", "exon Parent=transcript:$t;Name=E1",
	},
	"older Ensembl GFF3": {
		"processed_transcript ID=gene:$g;Name=$n;gene_id=$g", "pseudogene ID=transcript:$t;Parent=gene:$g",
		"exon Parent=transcript:$t",
	},
	"Ensembl GFF3 and GTF concatenated": {
		"gene ID=gene:$g;Name=$n\ngene gene_id \"$g\"; gene_name \"$n\";",
		"mRNA ID=transcript:$t;Parent=gene:$g", "exon Parent=transcript:$t\nexon gene_id \"$g\"; transcript_id \"$t\";",
	},
	"NCBI GFF3": {
		"gene ID=$g;Name=locus;gene=$n\ncDNA_match ID=aln$g", "primary_transcript ID=$t;Parent=$g;Name=NR_1;gene=$n",
		"exon ID=e$t;Parent=$t;gene=$n\nmiRNA ID=mature$t;Parent=$t",
	},
	"exons in GFF3":    {"", "", "exon ID=exon:$t;Parent=$t;gene_id=$g;transcript_id=$t;gene_name=$n"},
	"gffread":          {"", "mRNA ID=$t;geneID=$g;gene_name=$n", "CDS Parent=$t"},
	"GFF3, no mRNA":    {"gene ID=$g; Name=$n", "transcript Parent=$g", ""},
	"one ID for three": {"gene ID=$g;Name=$n", "mRNA ID=$g;Parent=$g", "exon ID=$g;Parent=$g"},
	"MAKER": {
		"gene ID=$g;Name=$n", "mRNA ID=$t;Parent=$g;Name=$t\nmatch ID=m$t",
		"exon ID=$t:1;Parent=$t,$t\nmatch_part ID=p$t;Parent=m$t",
	},
	"AUGUSTUS": {"gene $n", "transcript $t", `CDS transcript_id "$t"; gene_id "$n";`},
}

func (d dialect) formatRows(genes []simulatedGene) (rows []string) {
	for _, gene := range genes {
		addRows := func(pattern, transcriptID, exonNumber string, r bed.Interval) {
			replacer := strings.NewReplacer("$g", gene.id, "$n", gene.name, "$t", transcriptID, "$e", exonNumber)
			for line := range strings.Lines(replacer.Replace(pattern)) {
				featureType, attributes, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
				rows = append(rows, fmt.Sprintf("%s\tsim\t%s\t%d\t%d\t.\t%c\t.\t%s\n",
					gene.Chrom, featureType, r.Start+1, r.End, gene.strand, attributes))
			}
		}
		addRows(d[0], "", "", gene.Interval)
		for i, exons := range gene.transcripts {
			id := fmt.Sprint(gene.id, ".t", i)
			addRows(d[1], id, "", bed.Interval{Start: exons[0].Start, End: exons[1].End})
			addRows(d[2], id, "1", exons[0])
			addRows(d[2], id, "2", exons[1])
		}
	}
	return rows
}

func formatGTF(genes []simulatedGene) string {
	return strings.Join(dialects["GENCODE GTF"].formatRows(genes), "")
}

func formatBED12(genes []simulatedGene) string {
	var text strings.Builder
	for _, gene := range genes {
		for _, exons := range gene.transcripts {
			fmt.Fprintf(&text, "%s\t%d\t%d\t%s\t0\t%c\t0\t0\t0\t2\t%d,%d,\t0,%d,\n", gene.Chrom, exons[0].Start,
				exons[1].End, gene.name, gene.strand, exons[0].Len(), exons[1].Len(), exons[1].Start-exons[0].Start)
		}
	}
	return text.String()
}

// formatGenBankRecord returns a record without sequence that has the given feature table.
func formatGenBankRecord(name, features string) string {
	return fmt.Sprintf("LOCUS       X %d bp    DNA     linear\nVERSION     %s\n"+
		"FEATURES             Location/Qualifiers\n%s//\n", sequenceLength, name, features)
}

func formatGenBankFeature(key, location string, qualifiers ...string) string {
	text := fmt.Sprintf("     %-16s%s\n", key, location)
	for _, qualifier := range qualifiers {
		text += fmt.Sprintf("%21s/%s\n", "", qualifier)
	}
	return text
}

func formatGenBank(genes []simulatedGene) string {
	tables := map[string]string{}
	for _, gene := range genes {
		addFeature := func(key, location string) {
			if gene.strand == Reverse {
				location = "complement(" + location + ")"
			}
			tables[gene.Chrom] += formatGenBankFeature(key, location, `gene="`+gene.name+`"`, `locus_tag="`+gene.id+`"`)
		}
		addFeature("gene", fmt.Sprintf("<%d..>%d", gene.Start+1, gene.End))
		for _, e := range gene.transcripts {
			addFeature("mRNA", fmt.Sprintf("join(%d..%d,%d..%d)", e[0].Start+1, e[0].End, e[1].Start+1, e[1].End))
			addFeature("CDS", fmt.Sprintf("join(%d..%d,%d..%d)", e[0].Start+40, e[0].End, e[1].Start+1, e[1].End-40))
		}
	}
	return formatGenBankRecord("chr1", tables["chr1"]) + formatGenBankRecord("chr2", tables["chr2"])
}

// insertTabs replaces the first eight spaces of each line by tabs.
func insertTabs(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.Replace(line, " ", "\t", 8))
	}
	return b.String()
}
