package genes

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/internal/seqnames"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/message"
	"github.com/cpgscan/cpgscan/internal/names"
	"github.com/cpgscan/cpgscan/internal/paged"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

// A Collector is a [sink.Sink] that finds the promoter island of each gene that starts in the
// scanned DNA. It serves one scan, and none of its sink methods fails.
//
// Other sinks may call the methods of its immutable [Annotation] at any time. CountPromoters,
// Check and WritePromoters are for use after the scan.
type Collector struct {
	sink.Nop
	*Annotation
	selection   *annotate.Selection
	columns     []bed.Column
	nameMatches *seqnames.MatchStats

	chromStarts []tss         // of the current sequence
	received    ranges.Range  // from the record's first base to the last that has been received
	deferred    []promoterRow // candidates whose start lies beyond received, and so perhaps beyond the record

	rowNumbers      []int32 // by locus: its index in rows plus 1, or 0
	rows            paged.List[promoterRow]
	islandCells     names.List // by island: its formatted cells
	withIslandCount int
}

// A promoterRow is the best pair of a transcription start and an island that a gene has so far.
type promoterRow struct {
	tss
	island   int32 // an index in islandCells, or none
	distance int32
	cpgCount int64
}

// NewSurvey returns a Collector for a scan with the given selection, which may be nil. The extra
// columns describe the islands in [Collector.WritePromoters].
func (a *Annotation) NewSurvey(selection *annotate.Selection, extra ...bed.Column) *Collector {
	return &Collector{
		Annotation: a, selection: selection, columns: bed.BigBedColumns(extra...),
		nameMatches: a.sequences.NewMatchStats(), rowNumbers: make([]int32, a.nodes.Len()),
	}
}

// Output returns c as an [annotate.Output].
func (c *Collector) Output() annotate.Output { return annotate.NewOutput(c) }

// BeginSequence selects the genes of the sequence.
func (c *Collector) BeginSequence(header sink.Header) error {
	c.chromStarts = c.getStarts(c.nameMatches.Find(header.Name))
	c.received, c.deferred = ranges.Range{Start: header.Start, End: header.Start}, c.deferred[:0]
	return nil
}

// AddBases adds a row for each gene that starts in chunk.
func (c *Collector) AddBases(chunk sink.Chunk) error {
	c.received.End = chunk.Start + int64(len(chunk.Bases))
	for _, start := range c.findStarts(chunk.Start, c.received.End) {
		if c.isSelected(chunk.Chrom, start) {
			c.updateRow(promoterRow{tss: start, island: none})
		}
	}
	deferred := c.deferred
	c.deferred = c.deferred[:0]
	for _, candidate := range deferred {
		c.addCandidate(candidate)
	}
	return nil
}

// AddNearbyRegion makes an island a candidate for the genes whose promoters it overlaps.
func (c *Collector) AddNearbyRegion(region bed.Region) error {
	if region.Label != bed.Island {
		return nil
	}
	island, extent := int32(none), ranges.Range{Start: region.Start, End: region.End}
	maxDistance := c.window.getMaxExtent()
	for _, start := range c.findStarts(max(c.received.Start, region.Start-maxDistance), region.End+maxDistance) {
		if getOverlap(c.getPromoter(start), extent) <= 0 || !c.isSelected(region.Chrom, start) {
			continue
		}
		if island == none {
			island = int32(c.islandCells.Add(c.formatIsland(region)))
		}
		c.addCandidate(promoterRow{start, island, int32(getDistance(extent, start.position)), region.CpG})
	}
	return nil
}

// SkipSequence records a sequence of the genome that is not scanned.
func (c *Collector) SkipSequence(name string) error {
	c.nameMatches.Skip(name)
	return nil
}

// findStarts returns the transcription starts of the current sequence from start up to end.
func (c *Collector) findStarts(start, end int64) []tss {
	return c.chromStarts[countStartsBefore(c.chromStarts, start):countStartsBefore(c.chromStarts, end)]
}

func (c *Collector) isSelected(chrom string, start tss) bool {
	return c.selection.Overlaps(bed.Interval{Chrom: chrom, Start: start.position, End: start.position + 1})
}

// addCandidate updates a row with candidate once its start is known to lie within the record.
func (c *Collector) addCandidate(candidate promoterRow) {
	if candidate.position < c.received.End {
		c.updateRow(candidate)
	} else {
		c.deferred = append(c.deferred, candidate)
	}
}

// updateRow replaces the row of candidate's gene if candidate is better.
func (c *Collector) updateRow(candidate promoterRow) {
	if c.rowNumbers[candidate.locus] == 0 {
		c.rows.Add(promoterRow{tss: candidate.tss, island: none})
		c.rowNumbers[candidate.locus] = int32(c.rows.Len())
	}
	row := c.rows.At(int(c.rowNumbers[candidate.locus]) - 1)
	upstreamOrder := cmp.Compare(candidate.position, row.position)
	if c.getNode(candidate.locus).strand == Reverse {
		upstreamOrder = -upstreamOrder
	}
	order := cmp.Or(cmp.Compare(candidate.distance, row.distance), cmp.Compare(row.cpgCount, candidate.cpgCount),
		upstreamOrder)
	switch hasIsland := candidate.island != none; {
	case hasIsland && row.island == none:
		c.withIslandCount++
		*row = candidate
	case hasIsland == (row.island != none) && order < 0:
		*row = candidate
	}
}

// islandHeader names the cells that formatIsland writes before those of the columns.
var islandHeader = []string{"island", "start", "end", "score"}

func (c *Collector) formatIsland(r bed.Region) string {
	b := bed.AppendCell([]byte("\t"), fmt.Sprintf("%s:%d-%d", r.Chrom, r.Start+1, r.End))
	b = fmt.Appendf(b, "\t%d\t%d\t%d", r.Start, r.End, r.Score)
	for _, column := range c.columns {
		b = column.AppendCell(b, r)
	}
	return string(b)
}

// CountPromoters returns the number of genes that start in the scanned DNA, and the number of
// them that have an island in a promoter.
func (c *Collector) CountPromoters() (genes, withIsland int) { return c.rows.Len(), c.withIslandCount }

// Check returns an error if the file names no sequence of the genome. It returns a warning if the
// file omits some that were scanned, or has features that belong to no gene.
func (c *Collector) Check() (warning string, err error) {
	warning, err = c.nameMatches.Check()
	if err != nil || c.orphanCount == 0 {
		return warning, err
	}
	if warning != "" {
		warning += "; "
	}
	return warning + "ignored " + message.FormatCount(c.orphanCount, "feature") + " that no gene row includes", nil
}

// WritePromoters writes TSV with a header, and a row for each gene that starts in the scanned DNA.
// Of the islands in a gene's promoters it selects the nearest to a transcription start and, among
// equals, the one with the most CpGs. The column tss is that start, 1-based. A gene without an
// island has its most upstream start, and NA in the later columns.
func (c *Collector) WritePromoters(w io.Writer) error {
	header := append([]string{"gene", "geneId", "chrom", "strand", "tss", "distance"}, islandHeader...)
	for _, column := range c.columns {
		header = append(header, column.Name)
	}
	noIslandCells := strings.Repeat("\t"+bed.Missing, 1+len(islandHeader)+len(c.columns))
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, strings.Join(header, "\t"))
	var b []byte
	for i := range c.rows.Len() {
		row := c.rows.At(i)
		b = append(bed.AppendCell(b[:0], string(c.getName(row.locus))), '\t')
		b = append(bed.AppendCell(b, string(c.getID(row.locus))), '\t')
		b = bed.AppendCell(b, c.sequences.Name(row.sequence))
		b = fmt.Appendf(b, "\t%c\t%d", c.getNode(row.locus).strand, row.position+1)
		if row.island == none {
			b = append(b, noIslandCells...)
		} else {
			b = fmt.Appendf(b, "\t%d%s", row.distance, c.islandCells.At(int(row.island)))
		}
		if _, err := out.Write(append(b, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
