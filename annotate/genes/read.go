// Package genes reads gene annotations, and relates islands and other intervals to them.
//
// It reads GTF, GFF3, BED12 and GenBank, plain or compressed, with rows in any order. Every
// format is converted to features (feature.go), which are stored (builder.go), linked to their
// parents (link.go) and grouped into loci (locus.go). A gene is one locus:
//
//   - A gene row is a gene. A transcript belongs to the nearest gene row with the ID that it names
//     or, if there is none, to the smallest one that contains it on its strand.
//   - In a file with gene rows, a transcript that belongs to none of them is ignored.
//   - In a file without, overlapping transcripts with the same gene ID, strand and gene name are a gene.
//   - A transcript needs no row: the exons that name it are enough.
package genes

import (
	"bufio"
	"errors"
	"io"

	"github.com/cpgscan/cpgscan/fasta/genbank"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// ErrNoGenes is wrapped by the error for a file that has no gene, transcript, exon or CDS.
var ErrNoGenes = errors.New("the file has no genes")

// Options configure an [Annotation]. The zero value gives the defaults.
type Options struct {
	// PromoterWindow is the extent of a promoter. If it is nil, it is [DefaultWindow].
	PromoterWindow *Window
	// OffsetFromName locates the features of a GenBank record that is a region of a longer sequence
	// on that sequence, as [annotate.Options.OffsetFromName] does with its bases.
	OffsetFromName bool
}

// Read is [Options.Read] with the default options.
func Read(r io.Reader) (*Annotation, error) { return Options{}.Read(r) }

// ReadFile is [Options.ReadFile] with the default options.
func ReadFile(path string) (*Annotation, error) { return Options{}.ReadFile(path) }

// ReadFile is [Options.Read] for a file, which its errors name, or for standard input if path is "-".
func (o Options) ReadFile(path string) (*Annotation, error) { return decompress.ReadFile(path, o.Read) }

// Read reads GTF, GFF3, BED12 or GenBank, which it recognises by content.
func (o Options) Read(r io.Reader) (*Annotation, error) {
	window := DefaultWindow()
	if o.PromoterWindow != nil {
		window = *o.PromoterWindow
	}
	if err := window.Validate(); err != nil {
		return nil, err
	}
	content := bufio.NewReader(decompress.NewReader(r))
	readFeatures := readTable
	// content repeats a read error, so readFeatures reports it with its line number.
	if head, _ := content.Peek(genbank.SignatureSize); genbank.HasSignature(head) {
		readFeatures = o.readGenBank
	}
	b := &builder{repeats: map[int32][]int32{}, variants: map[variantKey]int32{}}
	if err := readFeatures(content, b); err != nil {
		return nil, err
	}
	return b.buildAnnotation(window)
}
