package methylation

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const bedMethylHeader = "#chrom start end name score strand thickStart thickEnd color coverage percent_modified"

// A dialect writes calls as one program does.
type dialect struct {
	name, format, header string
	formatRow            func(call) string
}

var dialects = []dialect{
	{"Bismark", "bismark-coverage", "chr start end percent methylated unmethylated", call.formatBismark},
	{"Bismark merged", "bismark-coverage", "chr start end percent M U", func(c call) string {
		return c.formatCoverage(c.cpg+1, 1)
	}},
	{"MethylDackel merged", "bismark-coverage", "chr start end percent M U", func(c call) string {
		return formatBED(c.cpg, 2, "%d\t%d\t%d", 100*c.methylated/c.reads, c.methylated, c.getUnmethylated())
	}},
	{"cytosine report", "bismark-report", "chr pos strand meth unmeth context tri", func(c call) string {
		return fmt.Sprintf("chr1\t%d\t%s\t%d\t%d\tCG\tCGA\nchr1\t5\t+\t1\t1\tCHH\tCAA",
			c.getPosition()+1, c.getStrand(), c.methylated, c.getUnmethylated())
	}},
	{"modkit", "modkit", bedMethylHeader + " count_modified count_canonical other delete fail diff nocall",
		func(c call) string {
			return c.formatModkit("h") + "\n" + c.formatModkit("m") + "\n" + c.formatModkit("21839")
		}},
	{"modkit with motifs", "modkit", "# pileup", func(c call) string {
		return c.formatModkit("m,CG,0") + "\n" + c.formatModkit("m,CGCG,0") + "\n" + c.formatModkit("a,A,0")
	}},
	{"bedRMod", "modkit", "#fileformat=bedRModv2", func(c call) string {
		return c.formatBedMethyl("C", c.reads, c.reads+4) + fmt.Sprintf("\t%d\t%d\t0\t0\t4\t0\t0", c.methylated,
			c.getUnmethylated())
	}},
	{"ENCODE", "encode", bedMethylHeader, func(c call) string { return c.formatBedMethyl("K562", c.reads, c.reads) }},
	{"gemBS", "encode", bedMethylHeader + " reference sample quality", func(c call) string {
		return c.formatBedMethyl(`"K562"`, c.reads, c.reads) + "\tCG\tCG\t37"
	}},
	{"modbam2bed", "modbam2bed", bedMethylHeader, call.formatModbam2bed},
	{"modbam2bed 14", "modbam2bed", bedMethylHeader + " unmod mod filtered", func(c call) string {
		return c.formatModbam2bed() + fmt.Sprintf("\t%d\t%d\t4", c.getUnmethylated(), c.methylated)
	}},
	{"modbam2bed 15", "modbam2bed", bedMethylHeader + " unmod mod filtered nocall", func(c call) string {
		return c.formatModbam2bed() + fmt.Sprintf("\t%d\t%d\t3\t1", c.getUnmethylated(), c.methylated)
	}},
	{"modbam2bed 16", "modbam2bed", bedMethylHeader + " unmod mod filtered nocall alt", func(c call) string {
		other := c.getUnmethylated() / 3
		return c.formatModbam2bed() + fmt.Sprintf("\t%d\t%d\t3\t1\t%d", c.getUnmethylated()-other, c.methylated, other)
	}},
	{"MethBat", "methbat", "#chrom start end name score strand mod_score type cov mod_count unmod_count " +
		"inferred_unmod_count diff_base_count avg_mod_score avg_unmod_score", func(c call) string {
		haplotype := call{c.cpg, 0, 1, 1}
		return haplotype.formatMethBat("hap1") + "\n" + c.formatMethBat("Total") + "\n" +
			haplotype.formatMethBat("hap2")
	}},
	{"MethBat haplotype", "methbat", "##methbat_version=1.2.0", func(c call) string { return c.formatMethBat("hap2") }},
	{"pb-CpG-tools model", "pb-cpg-tools",
		"#chrom begin end mod_score type cov est_mod_count est_unmod_count discretized_mod_score", func(c call) string {
			return formatBED(c.cpg, 1, "%.1f\tTotal\t%d\t%d\t%d\t%.1f", 2+0.95*c.getPercent(), c.reads, c.methylated,
				c.getUnmethylated(), c.getPercent())
		}},
	{"pb-CpG-tools count", "pb-cpg-tools",
		"#chrom begin end mod_score type cov mod_count unmod_count avg_mod_score avg_unmod_score", func(c call) string {
			return formatBED(c.cpg, 1, "%.1f\thap1\t%d\t%d\t%d\t0.9\t0.1", c.getPercent(), c.reads, c.methylated,
				c.getUnmethylated())
		}},
	{"methylKit", "methylkit", "chrBase chr base strand coverage freqC freqT", func(c call) string {
		return fmt.Sprintf("chr1.%d\tchr1\t%[1]d\t%c\t%d\t%6.2f\t%6.2f", c.getPosition()+1, "FR"[c.strand], c.reads,
			c.getPercent(), 100-c.getPercent())
	}},
	{"mergecg", "biscuit", "chr start end beta depth details", func(c call) string {
		return formatBED(c.cpg, 2, "%.3f\t%d\tC:%.3[1]f:%d,G:.:0", c.getPercent()/100, c.reads)
	}},
	{"mergecg -c", "biscuit", "chr start end percent M U details", func(c call) string {
		return c.formatCoverage(c.cpg, 2) + fmt.Sprintf("\tC:%.3f:%d,G:.:0", c.getPercent()/100, c.reads)
	}},
	{"vcf2bed -e", "biscuit", "chr start end base context two five beta depth", func(c call) string {
		return formatBED(c.getPosition(), 1, "%c\tCG\tCG\tAACGT\t%.3f\t%d", "CG"[c.strand], c.getPercent()/100, c.reads)
	}},
	{"fraction and coverage", "bedgraph-fraction", "chr start end level depth", func(c call) string {
		return formatBED(c.getPosition(), 1, "%v\t%d", float32(c.methylated)/float32(c.reads), c.reads)
	}},
	{"percentage and coverage", "bedgraph-percent", "chr start end level depth", func(c call) string {
		return formatBED(c.getPosition(), 1, "%.0f\t%d", c.getPercent(), c.reads)
	}},
	{"percentage", "bedgraph-percent", "track type=bedGraph", func(c call) string {
		return formatBED(c.getPosition(), 1, "%.4f", c.getPercent())
	}},
	{"fraction", "bedgraph-fraction", `track type="bedGraph" description="s CpG methylation fractions"`,
		func(c call) string { return formatBED(c.getPosition(), 1, "%f", c.getPercent()/100) }},
}

// getExpectedSites returns the sites of d in a format with read counts or, otherwise, with one read a row.
func getExpectedSites(d dataset, hasReads bool) []Site {
	if hasReads {
		return d.getSites()
	}
	scaled := dataset{calls: slices.Clone(d.calls)}
	for i, c := range scaled.calls {
		scaled.calls[i].reads, scaled.calls[i].methylated = 1, int64(math.RoundToEven(c.getPercent()*1e4))
	}
	sites := scaled.getSites()
	for i := range sites {
		sites[i].Methylated /= 1e6
	}
	return sites
}

func (d dialect) formatFile(data dataset, withHeader bool) string {
	header := d.header + "\n"
	if !withHeader {
		header = ""
	} else if !strings.HasPrefix(header, "track") {
		header = strings.ReplaceAll(header, " ", "\t")
	}
	return header + data.formatRows(d.formatRow)
}

func TestEveryFormatGivesTheSameSites(t *testing.T) {
	data, tested := newDataset(1, 10_000), map[*format]bool{}
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			for _, withHeader := range []bool{false, true} {
				for _, name := range []string{"", d.format} {
					if d.name == "fraction" && !withHeader && name == "" {
						continue // TestAmbiguousScale covers this case.
					}
					calls := mustRead(t, Options{Format: name}, d.formatFile(data, withHeader))
					checkSites(t, calls, data.bases, getExpectedSites(data, calls.HasReads()))
					if calls.format.name != d.format {
						t.Errorf("read as %s, expected %s", calls.format.name, d.format)
					}
					tested[calls.format] = true
				}
			}
		})
	}
	if len(tested) != len(formats) {
		t.Errorf("the dialects cover %d of %d formats", len(tested), len(formats))
	}
}

// editRows applies edit to the cells of every row that has more than lastIndex of them.
func editRows(text string, lastIndex int, edit func(cells []string)) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		cells := strings.Fields(strings.TrimPrefix(line, "#"))
		isComment := line[0] == '#' && len(cells) < 4 || cells[0] == "track"
		if isComment || len(cells) <= lastIndex {
			b.WriteString(line)
			continue
		}
		edit(cells)
		if line[0] == '#' {
			b.WriteByte('#')
		}
		b.WriteString(strings.Join(cells, "\t") + "\n")
	}
	return b.String()
}

// typeChanges convert a number to another type. Text is unchanged.
var typeChanges = map[string]func(float64) string{
	"text":       func(float64) string { return "x1" },
	"strand":     func(float64) string { return "+" },
	"negative":   func(x float64) string { return fmt.Sprint(-1 - x) },
	"fraction":   func(x float64) string { return strconv.FormatFloat(x/100, 'g', 8, 64) },
	"scientific": func(x float64) string { return strconv.FormatFloat(x, 'e', -1, 64) },
}

func TestChangedColumnsNeverGiveOtherLevels(t *testing.T) {
	data := newDataset(2, 600)
	for _, d := range dialects {
		for _, withHeader := range []bool{false, true} {
			text := d.formatFile(data, withHeader)
			check := func(change, changed string) {
				calls, err := Read(strings.NewReader(changed))
				if err != nil {
					return
				}
				actual, err := matchSites(calls, data.bases)
				if err == nil && !slices.EqualFunc(actual, getExpectedSites(data, calls.HasReads()), haveEqualLevels) {
					t.Errorf("%s, header %t, %s: read as %s with other levels",
						d.name, withHeader, change, calls.Format())
				}
			}
			for i := range len(strings.Fields(strings.Split(d.formatRow(data.calls[0]), "\n")[0])) {
				for j := range i {
					// Only a header distinguishes these pairs of columns, since the swapped file is valid too.
					isUndecidable := d.format == "bismark-report" && j == 3 && i == 4 ||
						d.format == "methylkit" && j == 5 && i == 6
					if withHeader || !isUndecidable {
						check(fmt.Sprintf("columns %d and %d swapped", j+1, i+1),
							editRows(text, i, func(cells []string) { cells[i], cells[j] = cells[j], cells[i] }))
					}
				}
				for name, change := range typeChanges {
					if d.name == "fraction" && withHeader && i == 3 && name == "fraction" {
						continue // Smaller fractions are fractions too, so the type is unchanged.
					}
					check(fmt.Sprintf("column %d as %s", i+1, name), editRows(text, i, func(cells []string) {
						if x, err := strconv.ParseFloat(cells[i], 64); err == nil {
							cells[i] = change(x)
						}
					}))
				}
			}
		}
	}
}

func haveEqualLevels(a, b Site) bool {
	return a.Pos == b.Pos && math.Abs(a.Level().Percent()-b.Level().Percent()) < 1e-3
}

func FuzzRead(f *testing.F) {
	data := newDataset(3, 60)
	for _, d := range dialects {
		f.Add(d.formatFile(data, false))
		f.Add(d.formatFile(data, true))
	}
	f.Add("\"chr1\" 2e+01 2e+01 33,3 1.0 2\r\n\nchr1 3 3 NaN 0 0")
	f.Fuzz(func(t *testing.T, text string) {
		calls, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		defer calls.Close() //nolint:errcheck // Close returns nil.
		sites, _ := matchSites(calls, data.bases)
		for i, s := range sites {
			isValid := s.Reads >= 1 && s.Methylated >= 0 && s.Methylated <= float64(s.Reads)
			if !isValid || i > 0 && s.Pos <= sites[i-1].Pos {
				t.Fatalf("site %d of %v is invalid", i, sites)
			}
		}
		named, _ := matchSites(mustRead(t, Options{Format: calls.format.name}, text), data.bases)
		if !slices.Equal(named, sites) {
			t.Fatalf("naming the format gives %v, expected %v", named, sites)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	data := newDataset(1, 1_000_000)
	for _, d := range []dialect{dialects[0], dialects[4]} {
		text := d.formatFile(data, false)
		b.Run(d.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_ = mustRead(b, Options{}, text).Close()
			}
		})
	}
}
