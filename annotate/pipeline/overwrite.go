package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/cpgscan/cpgscan/fasta/twobit"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

// sequenceText matches the start of FASTA, GenBank, EMBL or a zip archive, as NCBI
// sends genomes in, or else a line of bases after anything. It is broader than what a
// scan can read, since a damaged genome is no easier to replace.
var sequenceText = regexp.MustCompile(`\A\s*([>;]|LOCUS |ID   |PK\x03\x04)` +
	`|(?im:(^|\r)[ACGTUNRYKMSWBDHV]{10,}\s*($|\r))`)

// checkNotGenome returns an error if the file holds a genome, whatever its name. That
// is what -o is given when the name before a list of genomes is forgotten.
func checkNotGenome(path string) error {
	head, err := readHead(path)
	switch {
	case twobit.HasSignature(head) || sequenceText.Match(head):
		return fmt.Errorf("%s holds a genome, which no output replaces; "+
			"is the output's name missing? If not, remove the file first", path)
	case len(head) == 0 && err != nil:
		return fmt.Errorf("%s may hold a genome, since it cannot be read (%w); "+
			"remove it, or choose another name", path, err)
	}
	return nil
}

// readHead returns as much as it can of the first few kilobytes of a file's content.
func readHead(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close() //nolint:errcheck // The file was only read.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	content, _, err := decompress.Open(ctx, f, decompress.Options{Threads: 1})
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(content, 4<<10))
}
