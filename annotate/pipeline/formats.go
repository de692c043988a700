package pipeline

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Formats, under the names that --format takes.
const (
	formatBED      = "bed"
	formatTSV      = "tsv"
	formatGFF3     = "gff3"
	formatBigBed   = "bigbed"
	formatBedGraph = "bedgraph"
	formatBigWig   = "bigwig"
	formatHTML     = "html"
	formatJSON     = "json"
	formatSVG      = "svg"

	formatCpGIslandExt = "cpgislandext" // UCSC's table, which has no suffix
)

// RegionFormats returns the names of the formats in which islands can be written.
func RegionFormats() []string {
	return []string{formatBED, formatTSV, formatGFF3, formatBigBed, formatCpGIslandExt}
}

var formatBySuffix = map[string]string{
	".bed": formatBED, ".tsv": formatTSV, ".gff3": formatGFF3, ".gff": formatGFF3,
	".bb": formatBigBed, ".bigbed": formatBigBed, ".bw": formatBigWig, ".bigwig": formatBigWig,
	".bedgraph": formatBedGraph, ".bg": formatBedGraph, ".bdg": formatBedGraph,
	".html": formatHTML, ".htm": formatHTML, ".json": formatJSON, ".svg": formatSVG,
}

// unsupportedSuffixes name formats that no output has. Any suffix that is neither here nor
// above, such as .txt, .tmp or the version of an accession, names no format.
var unsupportedSuffixes = strings.Fields(`
	.fa .fasta .fna .fas .fsa .ffn .faa .mfa .fst .2bit .nib .fq .fastq .gb .gbk .gbff .embl .gfa
	.sam .bam .cram .vcf .bcf .gtf .wig .tdf .fai .gzi .tbi .csi .bai
	.png .jpg .jpeg .gif .tif .tiff .bmp .webp .svgz .eps .ps .pdf
	.csv .xls .xlsx .ods .doc .docx .odt .rtf .ppt .pptx .xml .yaml .yml .toml
	.parquet .feather .h5 .hdf5 .npy .npz .rds .rdata .sqlite
	.tar .tgz .7z .rar`)

// A destination is an output file and its format.
type destination struct {
	path, format string
	isCompressed bool // with bgzip
}

// parseSuffix returns the format and the compression that a path names, if any.
func parseSuffix(path string) (format, compression string) {
	name := strings.ToLower(path)
	switch suffix := filepath.Ext(name); suffix {
	case ".gz", ".bgz", ".zst", ".xz", ".bz2", ".zip", ".zstd", ".lz4", ".lzma", ".lz", ".br":
		name, compression = strings.TrimSuffix(name, suffix), suffix
	}
	suffix := filepath.Ext(name)
	if slices.Contains(unsupportedSuffixes, suffix) {
		return suffix[1:], compression
	}
	return formatBySuffix[suffix], compression
}

// parseDestination returns the destination for a path that was given to flag. Its format is format
// unless that is empty, or else the one that the suffix names, or else the first allowed one.
func parseDestination(flag, path, format string, allowed ...string) (destination, error) {
	suffixFormat, compression := parseSuffix(path)
	d := destination{path: path, format: cmp.Or(format, suffixFormat, allowed[0])}
	d.isCompressed = compression == ".gz" || compression == ".bgz"
	switch {
	case path == "":
		return d, configErrorf("%s needs a file name", flag)
	case compression != "" && !d.isCompressed:
		return d, configErrorf("%s: outputs are compressed as .gz, not as %s", path, compression)
	case !slices.Contains(allowed, d.format):
		return d, configErrorf("%s: %s writes %s, not %s", path, flag, strings.Join(allowed, ", "), d.format)
	case d.isCompressed && d.isIndexed():
		return d, configErrorf("%s: %s is compressed already; leave out the %s", path, d.format, filepath.Ext(path))
	}
	return d, nil
}

// parseDestinations returns the destinations of a flag whose formats only the suffixes select.
func parseDestinations(flag string, paths []string, allowed ...string) (destinations []destination, err error) {
	destinations = make([]destination, len(paths))
	for i, path := range paths {
		if destinations[i], err = parseDestination(flag, path, "", allowed...); err != nil {
			return nil, err
		}
	}
	return destinations, nil
}

// parseRegionDestinations returns the destinations for [Outputs.Regions] and [Outputs.Format].
func parseRegionDestinations(paths []string, format string) (destinations []destination, err error) {
	format = strings.ToLower(format)
	destinations = make([]destination, len(paths))
	for i, path := range paths {
		pathFormat := format
		if suffixFormat, _ := parseSuffix(path); suffixFormat != "" && len(paths) > 1 {
			pathFormat = ""
		}
		if destinations[i], err = parseDestination("--output", path, pathFormat, RegionFormats()...); err != nil {
			return nil, err
		}
	}
	if format != "" && !slices.ContainsFunc(destinations, func(d destination) bool { return d.format == format }) {
		return nil, configErrorf("no output would be %s, since among several their suffixes decide; "+
			"give it one that names no format, such as .txt", format)
	}
	return destinations, nil
}

// isIndexed reports whether the format is binary, and written with seeks.
func (d destination) isIndexed() bool { return d.format == formatBigBed || d.format == formatBigWig }

// hasColumns reports whether the format takes extra columns.
func (d destination) hasColumns() bool {
	return d.format == formatTSV || d.format == formatGFF3 || d.format == formatBigBed
}
