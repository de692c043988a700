package fasta

import (
	"archive/zip"
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/cpgscan/cpgscan/internal/message"
)

// unsupportedFormats lists the formats that are mistaken for genome files, by a signature and its
// offset. A description may hold a shell command, in which FILE and MEMBER are placeholders.
var unsupportedFormats = [...]struct {
	offset                 int
	signature, description string
}{
	{257, "ustar\x00", tarDescription},
	{257, "ustar  \x00", tarDescription},
	{0, zipSignature, "a zip archive; extract the genome, or run: unzip -p FILE MEMBER" + pipeSuffix},
	{0, "7z\xbc\xaf", "a 7z archive; extract the genome"},
	{0, "Rar!\x1a", "a RAR archive; extract the genome"},
	{0, "\x04\x22\x4d\x18", "lz4 data; run: lz4 -dc FILE" + pipeSuffix},
	{0, "LZIP\x01", "lzip data; run: lzip -dc FILE" + pipeSuffix},
	{0, "\x5d\x00\x00", "lzma data; run: xz -dc FILE" + pipeSuffix},
	{0, "\x1f\x9d", "data from compress; run: gzip -dc FILE" + pipeSuffix},
	{0, "BAM\x01", "BAM" + readsAdvice},
	{0, "CRAM", "CRAM" + readsAdvice},
	{0, "@HD\t", "SAM" + readsAdvice},
	{0, "@SQ\t", "SAM" + readsAdvice},
	{0, "@", "FASTQ" + readsAdvice},
	{0, "ID   ", "EMBL" + downloadAdvice},
	{0, "##gff", "GFF" + downloadAdvice},
	{0, "##fileformat=VCF", "VCF" + downloadAdvice},
	{0, "<", "a web page or XML; did the download fail?"},
	{0, "version https://git-lfs", "a Git LFS pointer; run 'git lfs pull'"},
	{0, "{\\rtf", "rich text; save it as plain text"},
	{0, "\xd0\xcf\x11\xe0", "an Office document; save it as plain text"},
}

const (
	zipSignature   = "PK\x03\x04"
	tarDescription = "a tar archive; extract the genome with: tar -xf FILE"
	readsAdvice    = ", which holds reads; give an assembled genome"
	downloadAdvice = "; download the genome as FASTA or GenBank"
	pipeSuffix     = " | cpgscan -"
)

// describeUnsupportedFormat returns the format of a file that starts with sample, with advice,
// or "" if the format is not known. The path is empty for a stream.
func describeUnsupportedFormat(sample []byte, path string) string {
	for _, format := range &unsupportedFormats {
		if len(sample) <= format.offset || !bytes.HasPrefix(sample[format.offset:], []byte(format.signature)) {
			continue
		}
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		member := "*.f*a"
		if format.signature == zipSignature {
			member = cmp.Or(findZippedGenome(path), member)
		}
		return strings.NewReplacer(
			"FILE", message.QuoteShell(cmp.Or(path, "FILE")),
			"MEMBER", message.QuoteShell(member),
		).Replace(format.description)
	}
	return ""
}

// findZippedGenome returns unzip's pattern for the largest file in an archive that
// is named like a genome, or "".
func findZippedGenome(path string) (pattern string) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return ""
	}
	defer archive.Close() //nolint:errcheck // The file is only read.
	genomeName := regexp.MustCompile(`(?i)^[[:print:]]*\.(fa|fna|fas|fsa|fasta|2bit|seq|gb|gbk|gbff)(\.\w+)?$`)
	metacharacter := regexp.MustCompile(`^-|[\[*?\\]`)
	var maxSize uint64
	for _, file := range archive.File {
		if file.UncompressedSize64 > maxSize && genomeName.MatchString(file.Name) {
			pattern, maxSize = metacharacter.ReplaceAllString(file.Name, `\$0`), file.UncompressedSize64
		}
	}
	return pattern
}
