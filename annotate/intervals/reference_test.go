package intervals_test

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/bed"
)

// A reference computes each cell of the table by a linear search or a count over the bases.
type reference struct {
	sequences map[string]string // in upper case
	islands   map[string][]bed.Region
	zones     map[string][]bed.Zone
	genes     map[string][]genes.Gene
	samples   []map[position]readCounts
}

type position struct {
	chrom      string
	coordinate int64
}

type readCounts struct{ methylated, total int64 }

// parseCoverage parses Bismark's coverage format.
func parseCoverage(text string) map[position]readCounts {
	calls := map[position]readCounts{}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		parse := func(index int) int64 {
			n, _ := strconv.ParseInt(fields[index], 10, 64)
			return n
		}
		calls[position{fields[0], parse(1) - 1}] = readCounts{parse(4), parse(4) + parse(5)}
	}
	return calls
}

// formatRow returns the row of an interval, with its line ending.
func (r *reference) formatRow(interval bed.Interval, name string) string {
	cells := []any{interval.Chrom, interval.Start, interval.End, name}
	cells = append(cells, r.listCompositionCells(interval)...)
	nonEmpty := interval
	nonEmpty.End = max(interval.End, interval.Start+1)
	cells = append(cells, r.findContext(nonEmpty))
	cells = append(cells, r.listIslandCells(nonEmpty)...)
	cells = append(cells, r.listGeneCells(nonEmpty)...)
	for _, calls := range r.samples {
		var level methylation.Level
		for c := interval.Start - 1; c < interval.End; c++ {
			if interval.Len() == 1 || c >= interval.Start && c+2 <= interval.End {
				level.Add(r.getCpGLevel(calls, position{interval.Chrom, c}))
			}
		}
		cells = append(cells, level.Covered, int64(level.Methylated), level.Reads,
			formatRatio("%.2f", 100*int64(level.Methylated), level.Reads))
	}
	return strings.ReplaceAll(fmt.Sprintln(cells...), " ", "\t")
}

func formatRatio(format string, numerator, denominator int64) string {
	if denominator == 0 {
		return "NA"
	}
	return fmt.Sprintf(format, float64(numerator)/float64(denominator))
}

func (r *reference) listCompositionCells(interval bed.Interval) []any {
	count := func(pattern string) int64 {
		return int64(strings.Count(r.sequences[interval.Chrom][interval.Start:interval.End], pattern))
	}
	c, g, cpg := count("C"), count("G"), count("CG")
	known := c + g + count("A") + count("T")
	return []any{cpg, formatRatio("%.2f", 100*(c+g), known), formatRatio("%.3f", cpg*known, c*g)}
}

// getDistance returns the distance between two intervals that bedtools closest -d gives.
func getDistance(a, b bed.Interval) int64 { return max(0, a.Start-b.End+1, b.Start-a.End+1) }

func (r *reference) findContext(interval bed.Interval) string {
	for kind := bed.ZoneIsland; kind <= bed.ZoneOpenSea; kind++ {
		for _, zone := range r.zones[interval.Chrom] {
			if zone.Kind == kind && getDistance(interval, zone.Interval) == 0 {
				return kind.String()
			}
		}
	}
	return "NA"
}

func (r *reference) findIsland(interval bed.Interval) (nearest bed.Interval, found bool) {
	for _, island := range r.islands[interval.Chrom] {
		if !found || getDistance(interval, island.Interval) < getDistance(interval, nearest) {
			nearest, found = island.Interval, true
		}
	}
	return nearest, found
}

func (r *reference) listIslandCells(interval bed.Interval) []any {
	island, found := r.findIsland(interval)
	if !found {
		return []any{"NA", "NA"}
	}
	distance := getDistance(interval, island)
	if interval.Start < island.Start {
		distance = -distance
	}
	return []any{fmt.Sprintf("%s:%d-%d", island.Chrom, island.Start+1, island.End), distance}
}

// A geneCandidate pairs an interval with one transcription start.
type geneCandidate struct {
	class                             genes.Class
	twiceOffset, coordinate, distance int64
	name                              string
}

func (r *reference) findGene(interval bed.Interval) geneCandidate {
	best := geneCandidate{class: genes.Intergenic}
	for _, gene := range r.genes[interval.Chrom] {
		for _, start := range gene.Starts {
			offset := 2*start - (interval.Start + interval.End - 1)
			distance := getDistance(interval, bed.Interval{Start: start, End: start + 1})
			c := geneCandidate{genes.Intergenic, max(offset, -offset), start, distance, gene.Name}
			if distance <= genes.DefaultWindow().Upstream {
				c.class = genes.Promoter
			} else if getDistance(interval, gene.Interval) == 0 {
				c.class = genes.Intragenic
			}
			order := cmp.Or(cmp.Compare(c.class, best.class), cmp.Compare(c.twiceOffset, best.twiceOffset),
				cmp.Compare(c.coordinate, best.coordinate), cmp.Compare(c.name, best.name))
			if best.name == "" || order < 0 {
				best = c
			}
		}
	}
	return best
}

func (r *reference) listGeneCells(interval bed.Interval) []any {
	gene := r.findGene(interval)
	if gene.name == "" {
		return []any{"NA", "NA", gene.class}
	}
	return []any{gene.name, gene.distance, gene.class}
}

// getCpGLevel pools both strands of the CpG whose C is at p, if there is one.
func (r *reference) getCpGLevel(calls map[position]readCounts, p position) methylation.Level {
	if p.coordinate < 0 || !strings.HasPrefix(r.sequences[p.chrom][p.coordinate:], "CG") {
		return methylation.Level{}
	}
	forward, reverse := calls[p], calls[position{p.chrom, p.coordinate + 1}]
	reads := forward.total + reverse.total
	return methylation.Level{
		Covered: min(1, reads), Reads: reads, Methylated: float64(forward.methylated + reverse.methylated),
	}
}

func (r *reference) addToCounts(counts *intervals.Counts, interval bed.Interval) {
	interval.End = max(interval.End, interval.Start+1)
	counts.Total++
	counts.ByGeneClass[r.findGene(interval).class]++
	context := r.findContext(interval)
	for kind := range counts.ByContext {
		if bed.ZoneKind(kind).String() == context {
			counts.ByContext[kind]++
		}
	}
}

// summarize visits every row and every CpG.
func (r *reference) summarize(rows []bed.Interval) intervals.Summary {
	summary := intervals.Summary{HasGenes: true}
	for i := range r.samples {
		summary.Samples = append(summary.Samples, intervals.Profile{Name: fmt.Sprint("s", i)})
	}
	for _, row := range rows {
		r.addToCounts(&summary.Intervals, row)
	}
	for chrom, letters := range r.sequences {
		for c := range int64(len(letters)) {
			if !strings.HasPrefix(letters[c:], "CG") {
				continue
			}
			base := bed.Interval{Chrom: chrom, Start: c, End: c + 1}
			r.addToCounts(&summary.CpGs, base)
			island, found := r.findIsland(base)
			for i, calls := range r.samples {
				level := &summary.Samples[i].Distant
				if distance := getDistance(base, island); found && distance <= intervals.MaxProfileDistance {
					bin := (distance + intervals.DistanceBinWidth - 1) / intervals.DistanceBinWidth
					level = &summary.Samples[i].ByDistance[bin]
				}
				level.Add(r.getCpGLevel(calls, position{chrom, c}))
			}
		}
	}
	return summary
}
