package methylation

import (
	"fmt"

	"github.com/cpgscan/cpgscan/annotate/internal/seqnames"
	"github.com/cpgscan/cpgscan/fasta"
)

// A file fits a genome if either fraction of its reads is reached. Reads are counted rather than
// rows, because a pileup has a row wherever a single read shows a CpG by error.
const (
	// minFractionOnCpG allows for the sample's own variants. A shift by one base gives at most a
	// half, and another assembly a few percent.
	minFractionOnCpG = 0.8
	// minFractionOnCytosine admits files of cytosines in every context.
	minFractionOnCytosine = 0.98
)

// A Site is a CpG with the calls on both of its strands pooled.
type Site struct {
	Pos int64 // of the C, 0-based
	// Reads is at least 1, and Methylated at most Reads. In a file without read counts, each row
	// counts as one read that is partly methylated.
	Reads      int64
	Methylated float64
}

// A Matcher finds the calls on the CpGs of one genome as it receives the bases, and checks that
// the file fits that genome. Calls outside CpGs are omitted.
type Matcher struct {
	calls *Calls
	names *seqnames.MatchStats
	rows  *cursor // at the first row that has not been matched

	name     string
	sequence int32   // the index of name in calls.names, or -1
	end      int64   // of the bases received
	tail     [2]byte // the last of those bases

	// These fields count the reads on known bases or past the end of a sequence: all of them, those
	// on a CpG, and of the others those on a cytosine, one base from a CpG, and past the end.
	totalReads, onCpG, onCytosine, adjacent, pastEnd int64
	firstMismatch, firstPastEnd                      string // locations for messages
}

// NewMatcher returns a Matcher that has received no sequence.
func (c *Calls) NewMatcher() *Matcher {
	rows := c.rows.newCursor(checkpoint{}, c.rows.data.Size())
	return &Matcher{calls: c, names: c.names.NewMatchStats(), rows: rows, sequence: -1}
}

// Begin starts a sequence or, if start is not 0, a subsequence. It reports whether the file has
// calls on that sequence; if not, its bases may be omitted.
func (m *Matcher) Begin(name string, start int64) bool {
	m.name, m.sequence = name, m.names.Find(name)
	m.seek(start)
	return m.sequence >= 0
}

// seek sets the position of the next base.
func (m *Matcher) seek(start int64) {
	m.end, m.tail = start, [2]byte{fasta.Unknown, fasta.Unknown}
	if m.sequence >= 0 {
		m.rows.seek(makeKey(m.sequence, start))
	}
}

// hasRow reports whether the cursor is at a row of the current sequence.
func (m *Matcher) hasRow() bool { return m.rows.getSequence() == m.sequence }

// Append receives the next bases of the sequence, as the indices of package fasta, and appends to
// sites, in order, each CpG with calls whose G is among them.
func (m *Matcher) Append(sites []Site, bases []byte) []Site {
	m.matchBases(bases, func(position int64, sum counts) {
		sites = append(sites, Site{position, sum.reads, m.calls.getMethylatedReads(sum)})
	})
	return sites
}

// A window gives access to a chunk of bases and the two before it.
type window struct {
	start int64
	bases []byte
	tail  [2]byte
}

func (w *window) getBase(position int64) byte {
	i := position - w.start
	if uint64(i) < uint64(len(w.bases)) {
		return w.bases[i]
	}
	if i == -1 || i == -2 {
		return w.tail[2+i]
	}
	return fasta.Unknown
}

func (w *window) isCpG(position int64) bool {
	return w.getBase(position) == fasta.C && w.getBase(position+1) == fasta.G
}

// findCpG returns the position of the C of the CpG to which a row at position belongs, or -1.
func (m *Matcher) findCpG(w *window, position int64) int64 {
	switch {
	case w.isCpG(position):
		return position
	case !m.calls.format.onC && w.isCpG(position-1):
		return position - 1
	}
	return -1
}

// matchBases calls yield with the pooled counts of each CpG whose G is in bases, if it has the
// minimum coverage.
func (m *Matcher) matchBases(bases []byte, yield func(position int64, sum counts)) {
	w := &window{m.end, bases, m.tail}
	m.end += int64(len(bases))
	m.tail = [2]byte{w.getBase(m.end - 2), w.getBase(m.end - 1)}
	site, sum := int64(-1), counts{}
	yieldSite := func() {
		if site >= 0 && sum.reads >= m.calls.minCoverage {
			yield(site, sum)
		}
	}
	for ; m.hasRow(); m.rows.advance() {
		position := m.rows.getPosition()
		cpg := m.findCpG(w, position)
		if cpg < 0 && position+1 >= m.end {
			break // The row needs the next bases.
		}
		rowCounts := m.calls.decodeCounts(m.rows.row)
		if cpg < 0 {
			m.addMismatch(w, position, rowCounts.reads)
			continue
		}
		if cpg != site {
			yieldSite()
			site, sum = cpg, counts{}
		}
		sum.add(rowCounts)
		m.totalReads += rowCounts.reads
		m.onCpG += rowCounts.reads
	}
	yieldSite()
}

// addMismatch counts a row that lies outside CpGs, unless it is on or beside an unknown base.
func (m *Matcher) addMismatch(w *window, position, reads int64) {
	if max(w.getBase(position-1), w.getBase(position), w.getBase(position+1)) == fasta.Unknown {
		return
	}
	m.totalReads += reads
	reversePosition := position // of the cytosine, if it is on the reverse strand
	if m.calls.format.onC {
		reversePosition++
	}
	if w.getBase(position) == fasta.C || w.getBase(reversePosition) == fasta.G {
		m.onCytosine += reads
	}
	if m.findCpG(w, position-1) >= 0 || m.findCpG(w, position+1) >= 0 {
		m.adjacent += reads
	}
	if m.firstMismatch == "" {
		m.firstMismatch = fmt.Sprintf("%s:%d", m.name, position+1)
	}
}

// End declares the length of the current sequence, so that [Matcher.Check] counts the calls past
// its end as mismatches. It must not be called for a subsequence.
func (m *Matcher) End(length int64) {
	for m.seek(length); m.hasRow(); m.rows.advance() {
		reads := m.calls.decodeCounts(m.rows.row).reads
		m.totalReads += reads
		m.pastEnd += reads
		if m.firstPastEnd == "" {
			m.firstPastEnd = fmt.Sprintf("%s:%d, in a sequence of %d bases", m.name, m.rows.getPosition()+1, length)
		}
	}
}

// Check evaluates the sequences received so far. It returns an error if the file names none of
// them or its positions do not fall on CG, and a warning if it names only some.
func (m *Matcher) Check() (warning string, err error) {
	if m.rows.err != nil {
		return "", m.rows.err
	}
	warning, err = m.names.Check()
	if err != nil || m.totalReads == 0 {
		return warning, err
	}
	getFraction := func(reads int64) float64 { return float64(reads) / float64(m.totalReads) }
	allOnCytosines := getFraction(m.onCpG+m.onCytosine) >= minFractionOnCytosine
	example, cause := m.firstMismatch, "the calls seem to be for another assembly"
	switch {
	case getFraction(m.onCpG) >= minFractionOnCpG || allOnCytosines && m.onCpG > 0:
		return warning, nil
	case allOnCytosines:
		cause = "they are cytosines in other contexts"
	case getFraction(m.onCpG+m.adjacent) >= minFractionOnCpG:
		cause = "they are off by one base, so the file does not count positions as " + m.calls.Format() +
			" does (0-based or 1-based)"
	case 2*m.pastEnd >= m.totalReads-m.onCpG:
		example = m.firstPastEnd
		cause = "they lie past the ends of the sequences, so they are for another assembly, or the genome is truncated"
	}
	return "", fmt.Errorf("only %.0f%% of the calls fall on CG in this genome (the first that does not is at %s); %s",
		100*getFraction(m.onCpG), example, cause)
}
