package genes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// describeGenes returns each gene's name, strand, 1-based extent and 1-based starts.
func describeGenes(a *Annotation) string {
	var descriptions []string
	for gene := range a.All() {
		for i := range gene.Starts {
			gene.Starts[i]++
		}
		descriptions = append(descriptions, fmt.Sprintf("%s%c %d-%d %v", gene.Name, gene.Strand, gene.Start+1, gene.End,
			gene.Starts))
	}
	return strings.Join(descriptions, ", ")
}

var locusCases = []struct {
	name, rows, expected string
	orphanCount          int
}{
	{name: "gene ID on two loci", rows: `
c . gene 101 200 . + . ID=a;Name=A
c . mRNA 111 200 . + . ID=t;Parent=a
c . exon 111 200 . + . Parent=t
c . gene 901 990 . + . ID=a;Name=B
c . mRNA 921 990 . + . ID=t;Parent=a
c . exon 921 995 . + . Parent=t`, expected: "A+ 101-200 [111], B+ 901-995 [921]"},
	{name: "gene ID on both strands", rows: `
c . gene 101 200 . + . ID=a
c . gene 101 300 . - . ID=a
c . mRNA 111 190 . - . ID=t;Parent=a
c . exon 111 195 . - . Parent=t`, expected: "a+ 101-200 [101], a- 101-300 [195]"},
	{name: "second spelling of an ID", rows: `
c . gene 101 500 . + . g1
c . gene 91 600 . + . g2
c . transcript 101 500 . + . g1.t1
c . exon 101 500 . + . gene_id "file_1_g1"; transcript_id "file_1_g1.t1";
c . exon 201 500 . + . gene_id "file_1_g1"; transcript_id "file_1_g1.t2";`,
		expected: "g2+ 91-600 [91], g1+ 101-500 [101 201]"},
	{name: "transcript ID on three copies", rows: `
c . exon 101 150 . + . gene_id "u"; transcript_id "u"; exon_number "1";
c . exon 181 200 . + . gene_id "u"; transcript_id "u"; exon_number "2";
c . CDS 181 200 . + . gene_id "u"; transcript_id "u"; exon_number "1";
c . exon 501 550 . + . gene_id "u"; transcript_id "u"; exon_number "1";
c . exon 581 600 . + . gene_id "u"; transcript_id "u"; exon_number "2";
c . exon 901 990 . + . gene_id "u"; transcript_id "u"; exon_number "1";`,
		expected: "u+ 101-200 [101], u+ 501-600 [501], u+ 901-990 [901]"},
	{name: "reverse copies numbered in either direction", rows: `
c . exon 101 150 . - . gene_id "u"; transcript_id "u"; exon_number 2;
c . exon 181 200 . - . gene_id "u"; transcript_id "u"; exon_number 1;
c . exon 501 550 . - . gene_id "u"; transcript_id "u"; exon_number 2;
c . exon 581 600 . - . gene_id "u"; transcript_id "u"; exon_number 1;
c . exon 1101 1150 . - . gene_id "v"; transcript_id "v"; exon_number 1;
c . exon 1181 1200 . - . gene_id "v"; transcript_id "v"; exon_number 2;
c . exon 1501 1550 . - . gene_id "v"; transcript_id "v"; exon_number 1;
c . exon 1581 1600 . - . gene_id "v"; transcript_id "v"; exon_number 2;`,
		expected: "u- 101-200 [200], u- 501-600 [600], v- 1101-1200 [1200], v- 1501-1600 [1600]"},
	{name: "transcript ID with two strands and names", rows: `
c . exon 101 200 . + . gene_id "u"; transcript_id "u"; gene_name "A";
c . exon 301 400 . + . gene_id "u"; transcript_id "u"; gene_name "B";
c . exon 501 600 . - . gene_id "u"; transcript_id "u"; gene_name "A";`,
		expected: "A+ 101-200 [101], B+ 301-400 [301], A- 501-600 [600]"},
	{name: "gene ID on disjoint transcripts", rows: `
c . exon 101 200 . + . gene_id "u"; transcript_id "u";
c . exon 901 990 . + . gene_id "u"; transcript_id "u_dup1";`, expected: "u+ 101-200 [101], u+ 901-990 [901]"},
	{name: "transcript ID in two genes", rows: `
c . exon 101 200 . + . gene_id "p"; transcript_id "unknown_transcript_1";
c . exon 901 990 . + . gene_id "q"; transcript_id "unknown_transcript_1";`,
		expected: "p+ 101-200 [101], q+ 901-990 [901]"},
	{name: "genes merged by an assembler", rows: `
c . exon 101 200 . + . gene_id "MSTRG.1"; transcript_id "t1"; gene_name "A";
c . exon 191 900 . + . gene_id "MSTRG.1"; transcript_id "t2";
c . exon 801 990 . + . gene_id "MSTRG.1"; transcript_id "t3"; ref_gene_name "B";`,
		expected: "A+ 101-200 [101], B+ 191-990 [191 801]"},
	{name: "mature miRNA", rows: `
c . gene 101 200 . + . ID=a
c . pre_miRNA 101 200 . + . ID=t;Parent=a
c . miRNA 151 172 . + . ID=m;Name=mir;Derives_from=t
c . miRNA 111 132 . + . ID=n;Parent=t
c . exon 111 132 . + . Parent=n`, expected: "a+ 101-200 [101]"},
	{name: "miRBase", rows: `
c . miRNA_primary_transcript 101 200 . - . ID=MI1;Name=mir-1
c . miRNA 151 172 . - . ID=MIMAT1;Name=miR-1;Derives_from=MI1`, expected: "mir-1- 101-200 [200]"},
	{name: "rows of no gene", rows: `
c . five_prime_UTR 1 50 . + . ID=id-c:1..50
c . gene 101 500 . + . ID=a
c . CDS 301 400 . + . ID=CDS:retired1
c . CDS 701 800 . + . ID=CDS:retired2
c . mRNA 301 400 . - . ID=antisense
c . exon 601 650 . + . .
c . exon 901 990 . + . Parent=deleted`, expected: "a+ 101-500 [101]", orphanCount: 4},
	{name: "empty items in Parent", rows: `
c . gene 101 500 . + . ID=a
c . mRNA 101 500 . + . ID=t;Parent=,a
c . CDS 301 400 . + . Parent=t,`, expected: "a+ 101-500 [101]"},
	{name: "strand on one level only", rows: `
c . gene 101 500 . . . ID=a;Name=A
c . mRNA 101 400 . - . ID=t;Parent=a
c . gene 701 900 . + . ID=b;Name=B
c . mRNA 751 900 . . . ID=u;Parent=b
c . gene 951 990 . . . ID=c;Name=C`, expected: "A- 101-500 [400], B+ 701-900 [751], C. 951-990 []"},
	{name: "transcript outside its gene row", rows: `
c . gene 301 500 . + . ID=a
c . mRNA 101 200 . + . ID=t;Parent=a
c . stop_codon 201 203 . + . Parent=t`, expected: "a+ 101-500 [101]"},
	{name: "CDSs alone", rows: `
c . CDS 101 200 . - 0 ID=1_1;partial=00
c . CDS 301 400 . - 0 ID=1_1;partial=00
c . tRNA 501 570 . + . ID=1_2;Name=trnA`, expected: "1_1- 101-400 [400], trnA+ 501-570 [501]"},
}

// TestLoci checks each case in several orders of its rows.
func TestLoci(t *testing.T) {
	for _, c := range locusCases {
		t.Run(c.name, func(t *testing.T) {
			rows, rng := strings.Split(insertTabs(c.rows), "\n"), rand.New(rand.NewPCG(1, 1))
			for range 10 {
				a := readText(t, strings.Join(rows, "\n"))
				if actual := describeGenes(a); actual != c.expected || a.CountOrphans() != c.orphanCount {
					t.Fatalf("got %s with %d orphans, expected %s with %d, for\n%s",
						actual, a.CountOrphans(), c.expected, c.orphanCount, strings.Join(rows, "\n"))
				}
				rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			}
		})
	}
}

func TestGenBankLoci(t *testing.T) {
	for expected, features := range map[string][]string{
		"tnpA+ 101-200 [101], tnpA+ 501-600 [501], 701-800- 701-800 [800]": {
			formatGenBankFeature("CDS", "101..200", `gene="tnpA"`),
			formatGenBankFeature("CDS", "501..600", `gene="tnpA"`),
			formatGenBankFeature("CDS", "complement(701..800)"),
		},
		"mir+ 101-200 [101]": {
			formatGenBankFeature("gene", "101..200", `gene="mir"`),
			formatGenBankFeature("precursor_RNA", "101..200", `gene="mir"`),
			formatGenBankFeature("ncRNA", "151..172", `gene="mir"`, `ncRNA_class="miRNA"`),
		},
		"origin. 1-50 [], origin+ 901-1000 [901]": {
			formatGenBankFeature("gene", "join(901..1000,1..50)", `gene="origin"`),
			formatGenBankFeature("mRNA", "join(901..1000,1..50)", `gene="origin"`),
		},
		"T1+ 101-500 [201]": {
			formatGenBankFeature("gene", "101..500", `locus_tag="T1"`),
			formatGenBankFeature("mRNA", "join(201..300,401..500,X1.1:1..900)"),
		},
	} {
		actual := describeGenes(readText(t, formatGenBankRecord("c", strings.Join(features, ""))))
		if actual != expected {
			t.Errorf("got %s, expected %s", actual, expected)
		}
	}
}

// TestOneIDForAllGenes checks that disjoint genes are separated by position alone.
func TestOneIDForAllGenes(t *testing.T) {
	var genes []simulatedGene
	for _, gene := range simulateGenes(4) {
		overlapsEarlier := slices.ContainsFunc(genes, func(g simulatedGene) bool {
			return g.Chrom == gene.Chrom && g.Start < gene.End && gene.Start < g.End
		})
		if !overlapsEarlier {
			gene.id = "g"
			genes = append(genes, gene)
		}
	}
	for _, name := range []string{"GENCODE GTF", "exons in GTF", "MAKER"} {
		compareWithReference(t, readText(t, strings.Join(dialects[name].formatRows(genes), "")), genes)
	}
}
