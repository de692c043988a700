package locus

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sort"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/names"
	"github.com/cpgscan/cpgscan/internal/paged"
	"github.com/cpgscan/cpgscan/internal/spill"
)

const (
	maxBufferedMemory = 8 << 20 // the bases of a subsequence that are buffered without a temporary file
	copySize          = 64 << 10
)

// A subsequenceReader gives records the coordinates in their headers. It buffers each record
// whole, since its length determines its start, and one from the reverse strand is read backward.
type subsequenceReader struct {
	firstWithPosition, firstWithoutPosition string // names of records

	buffer    spill.Buffer
	reverse   bool
	readCount int64 // bases of buffer that have been read
	scratch   []byte

	chroms    names.Set
	locations locationList
}

func newSubsequenceReader() *subsequenceReader {
	return &subsequenceReader{buffer: spill.Buffer{Memory: maxBufferedMemory}, scratch: make([]byte, copySize)}
}

// parseHeader parses the header of the current record of source. Either all
// records of a genome are subsequences or none is.
func (r *subsequenceReader) parseHeader(source Source, name string) (subsequence fasta.Subsequence, err error) {
	if headers, ok := source.(interface{ Subsequence() fasta.Subsequence }); ok {
		subsequence = headers.Subsequence()
	} else {
		subsequence = fasta.ParseSubsequence(name, "")
	}
	if subsequence.Chrom != "" {
		r.firstWithPosition = cmp.Or(r.firstWithPosition, name)
	} else {
		r.firstWithoutPosition = cmp.Or(r.firstWithoutPosition, name)
	}
	if r.firstWithPosition != "" && r.firstWithoutPosition != "" {
		return subsequence, fmt.Errorf("the header of %s holds a position, but that of %s does not; "+
			"name it like chr1:1001-3000, or %[2]s:1 if it is a whole sequence",
			r.firstWithPosition, r.firstWithoutPosition)
	}
	return subsequence, nil
}

// load reads the bases of a subsequence, and returns where it starts.
func (r *subsequenceReader) load(bases io.Reader, name string, subsequence fasta.Subsequence) (start int64, err error) {
	r.buffer.Reset()
	r.reverse, r.readCount = subsequence.Reverse, 0
	length, err := io.CopyBuffer(&r.buffer, bases, r.scratch)
	if r.buffer.Err() != nil {
		return 0, fmt.Errorf("buffering %s to determine its coordinates: %w", name, err)
	} else if err != nil {
		return 0, err
	}
	if start, err = subsequence.Start(length); err != nil {
		return 0, fmt.Errorf("cannot determine the coordinates of %s on %s: %w", name, subsequence.Chrom, err)
	}
	if length > 0 {
		chrom, _ := r.chroms.Add(subsequence.Chrom)
		r.locations.Add(location{chrom, start, start + length})
	}
	return start, nil
}

// Read reads the loaded subsequence, on the forward strand.
func (r *subsequenceReader) Read(bases []byte) (int, error) {
	remaining := r.buffer.Size() - r.readCount
	if remaining == 0 {
		return 0, io.EOF
	}
	bases = bases[:min(int64(len(bases)), remaining)]
	offset := r.readCount
	if r.reverse {
		offset = remaining - int64(len(bases))
	}
	if _, err := r.buffer.ReadAt(bases, offset); err != nil {
		return 0, err
	}
	if r.reverse {
		reverseComplement(bases)
	}
	r.readCount += int64(len(bases))
	return len(bases), nil
}

func reverseComplement(bases []byte) {
	slices.Reverse(bases)
	for i, b := range bases {
		if b != fasta.Unknown {
			bases[i] = fasta.T - b
		}
	}
}

// close returns an error if two subsequences share a base, as its rows would be written
// and counted twice. It frees all memory of r.
func (r *subsequenceReader) close() error {
	if r == nil {
		return nil
	}
	defer func() {
		r.buffer.Reset()
		*r = subsequenceReader{}
	}()
	sort.Sort(&r.locations)
	for i := 1; i < r.locations.Len(); i++ {
		if a, b := r.locations.At(i-1), r.locations.At(i); a.chrom == b.chrom && b.start < a.end {
			return fmt.Errorf("the subsequences %s:%d-%d and %[1]s:%[4]d-%d overlap, "+
				"so islands would be reported twice; merge the regions before cutting them out",
				r.chroms.At(a.chrom), a.start+1, a.end, b.start+1, b.end)
		}
	}
	return nil
}

// A location holds the coordinates of a subsequence.
type location struct {
	chrom      int // its index in subsequenceReader.chroms
	start, end int64
}

type locationList struct{ paged.List[location] }

func (s *locationList) Swap(i, j int) { *s.At(i), *s.At(j) = *s.At(j), *s.At(i) }

func (s *locationList) Less(i, j int) bool {
	a, b := s.At(i), s.At(j)
	return a.chrom < b.chrom || a.chrom == b.chrom && a.start < b.start
}
