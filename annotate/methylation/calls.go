// Package methylation reads calls of 5-methylcytosine, matches them with the CpGs of a genome,
// and aggregates them over intervals.
//
// It reads the formats that [FormatNames] lists, plain or compressed, with rows in any order. A
// format is recognized by validating the header and every row. The calls are kept in a temporary
// file, where each row takes 2 to 4 bytes.
package methylation

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/internal/seqnames"
	"github.com/cpgscan/cpgscan/internal/decompress"
)

var (
	// ErrAmbiguousFormat is returned for a file that fits several formats. [Options.Format] selects one.
	ErrAmbiguousFormat = errors.New("the format is ambiguous")
	// ErrNoReadCounts is returned if [Options.MinCoverage] exceeds 1 and a file has levels only.
	ErrNoReadCounts = errors.New("a minimum coverage requires read counts")
)

// Options configure reading. The zero value detects the format and keeps every CpG.
type Options struct {
	// Format is empty or one of [FormatNames]. The rows are validated in either case.
	Format string
	// MinCoverage omits the CpGs that have fewer reads on both strands together.
	MinCoverage int
}

// Validate returns an error if a field has an invalid value.
func (o Options) Validate() error {
	if names := FormatNames(); o.Format != "" && !slices.Contains(names, o.Format) {
		return fmt.Errorf("unknown methylation format %q; expected one of %s", o.Format, strings.Join(names, ", "))
	}
	if o.MinCoverage < 0 {
		return fmt.Errorf("the minimum coverage is %d; expected at least 0", o.MinCoverage)
	}
	return nil
}

// Calls holds the rows of a file. It is immutable, and safe to share until it is closed.
type Calls struct {
	format      *format
	names       seqnames.Table
	rows        *rowStore
	minCoverage int64
}

// Read is [Options.Read] with the default options.
func Read(r io.Reader) (*Calls, error) { return Options{}.Read(r) }

// ReadFile is [Options.ReadFile] with the default options.
func ReadFile(path string) (*Calls, error) { return Options{}.ReadFile(path) }

// ReadFile is [Options.Read] for a file, which its errors name, or for standard input as "-".
func (o Options) ReadFile(path string) (*Calls, error) { return decompress.ReadFile(path, o.Read) }

// Read reads all calls from r. It omits rows without reads, and rows of modifications other than
// 5mC, such as 5hmC. If r fits no format, the error names the nearest one and the column that failed.
func (o Options) Read(r io.Reader) (*Calls, error) { return o.readWith(newParser(o.Format), r) }

func (o Options) readWith(p *parser, r io.Reader) (*Calls, error) {
	defer p.close()
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if err := p.parseAll(r); err != nil {
		return nil, err
	}
	selected, err := p.selectCandidate(o.Format)
	if err != nil {
		return nil, err
	}
	c := &Calls{format: selected.format, names: selected.names, minCoverage: int64(o.MinCoverage)}
	if o.MinCoverage > 1 && !c.HasReads() {
		return nil, fmt.Errorf("%w, but this %s has only %s", ErrNoReadCounts, c.Format(), c.Scale())
	}
	c.rows, err = selected.rows.finish()
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Close releases the temporary file, which otherwise lasts until c is garbage collected. It returns nil.
func (c *Calls) Close() error {
	c.rows.data.Reset()
	return nil
}

// Format returns the name of the file's format as reports show it, such as "Bismark coverage".
func (c *Calls) Format() string { return c.format.title }

// A Scale names the values of a file from which levels are computed.
type Scale string

// The scales.
const (
	ReadCounts  Scale = "read counts"
	Percentages Scale = "percentages"
	Fractions   Scale = "fractions"
)

// Scale returns the scale in which the file was read.
func (c *Calls) Scale() Scale {
	switch {
	case c.format.hasRole(methylatedRole):
		return ReadCounts
	case c.format.getFullLevel() == 1:
		return Fractions
	}
	return Percentages
}

// HasReads reports whether the file gives read counts, or a coverage from which they follow. Only a
// bedGraph of four columns does not.
func (c *Calls) HasReads() bool { return c.format.getCounts != nil }

// counts holds exact sums of rows. In a format without read counts, each row is one read and
// methylated is in levelUnits.
type counts struct{ reads, methylated int64 }

func (c *counts) add(other counts) {
	c.reads += other.reads
	c.methylated += other.methylated
}

func (c counts) subtract(other counts) counts {
	return counts{c.reads - other.reads, c.methylated - other.methylated}
}

func (c *Calls) decodeCounts(r row) counts {
	if !c.HasReads() {
		return counts{1, int64(r.value)}
	}
	reads, methylated := unpackCounts(r.value)
	return counts{reads, methylated}
}

// getMethylatedReads converts sum.methylated to reads.
func (c *Calls) getMethylatedReads(sum counts) float64 {
	if !c.HasReads() {
		return float64(sum.methylated) / levelUnits
	}
	return float64(sum.methylated)
}
