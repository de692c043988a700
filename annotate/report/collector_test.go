package report

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

var testLabels = []string{bed.Island, annotate.Background, annotate.Undepleted, "decoy"}

func newIsland(start, end int64, score int) bed.Region {
	length := end - start
	return bed.Region{
		Start: start, End: end,
		Bases: length, C: length * 3 / 10, G: length * 3 / 10, CpG: length * 9 / 100,
		Label: bed.Island, Score: score, Edge: start == 0,
	}
}

// collectMegabase returns a Collector that has received a sequence of 1 Mb and an empty one.
func collectMegabase(t *testing.T, labels []string) *Collector {
	t.Helper()
	c := New(Info{Labels: labels})
	requireNoError(t, errors.Join(
		c.Region(newIsland(0, 200, 0)),
		c.Region(bed.Region{Start: 200, End: 900, Label: annotate.Background}),
		c.Region(newIsland(4000, 4300, 25)),
		c.Gap(bed.Interval{Start: 6000, End: 206_000}),
		c.Region(newIsland(500_000, 500_500, 999)),
		c.Region(newIsland(999_000, 1_000_000, 1000)),
		c.Sequence(&sink.Sequence{Name: "a", Length: 1e6, Gaps: 2e5, Labels: []bed.Composition{
			{Bases: 2000, C: 600, G: 600, CpG: 180},
			{Bases: 500_000, C: 100_000, G: 100_000, CpG: 5000},
			{Bases: 198_000},
			{Bases: 100_000, C: 50_000, G: 50_000, CpG: 2500},
		}}),
		c.Sequence(&sink.Sequence{Name: "empty", Labels: make([]bed.Composition, 4)}),
	))
	return c
}

func assertJSON(t *testing.T, c *Collector, expected map[string]any) {
	t.Helper()
	var document map[string]any
	requireNoError(t, json.Unmarshal([]byte(render(t, c.WriteJSON)), &document))
	for key, value := range expected {
		if actual, ok := document[key]; !ok || actual != value {
			t.Errorf("%s is %v, expected %v", key, actual, value)
		}
	}
}

func TestStatistics(t *testing.T) {
	assertJSON(t, collectMegabase(t, testLabels), map[string]any{
		"sequences": 2.0, "length": 1e6, "lengthWithoutGaps": 8e5,
		"islands": 4.0, "islandsPerMb": 5.0, "islandBases": 2000.0, "islandShare": 0.0025,
		"islandMedianLength": 400.0, "islandPerGc": 60.0, "islandObsExp": 1.0, "islandsAtEdge": 1.0,
		"backgroundPerGc": 40.0, "backgroundObsExp": 0.25, "undepletedShare": 0.2475,
	})
	// Without the label background, the background is all that is neither island nor undepleted.
	assertJSON(t, collectMegabase(t, []string{bed.Island, "x", annotate.Undepleted, "y"}), map[string]any{
		"backgroundPerGc": 50.0, "backgroundObsExp": 0.2,
	})
	assertJSON(t, New(Info{}), map[string]any{
		"islands": 0.0, "islandsPerMb": nil, "islandMedianLength": nil, "backgroundObsExp": nil,
	})
}

func TestBins(t *testing.T) {
	s := getStats(t, collectMegabase(t, testLabels))
	first := s.Density.Sequences[0]
	if len(s.Density.Sequences) != 1 || s.Density.BinWidth != 4000 || len(first.IslandBases) != 250 {
		t.Fatalf("%d sequences, the first in %d bins of %d bases",
			len(s.Density.Sequences), len(first.IslandBases), s.Density.BinWidth)
	}
	for expected, counts := range map[string][]int64{
		"0:1 1:1 39:2":                 s.Distributions.Score.Counts,
		"60:4":                         s.Distributions.PerGC.Counts,
		"40:4":                         s.Distributions.ObsExp.Counts,
		"15:1 17:1 20:1 24:1":          s.Distributions.Length.Counts,
		"0:200 1:300 125:500 249:1000": first.IslandBases,
		"1:2000 2:4000":                first.GapBases[:3],
		"0:4000 1:2000":                first.GapBases[50:],
	} {
		if actual := formatNonZeroBins(counts); actual != expected {
			t.Errorf("the bins are %s, expected %s", actual, expected)
		}
	}
}

func TestOnlyTheLongestSequencesAreListed(t *testing.T) {
	const sequenceCount = 20_000
	c := New(Info{Labels: testLabels[:1], Command: slices.Repeat([]string{`"&"`}, 1e5)})
	var expected, actual []int64
	for i := range sequenceCount {
		name, length := strings.Repeat(`"`, 300)+fmt.Sprint(i), 1000+int64(i*7919%sequenceCount)
		requireNoError(t, errors.Join(
			c.BeginSequence(sink.Header{Name: name}),
			c.AddRegion(newIsland(0, 200, 0)),
			c.EndSequence(&sink.Sequence{Name: name, Length: length, Labels: []bed.Composition{{Bases: length}}}),
		))
		if length >= 1000+sequenceCount-maxTableRows {
			expected = append(expected, length)
		}
	}
	s := getStats(t, c)
	totalLength := s.OtherSequences.Length
	for _, row := range s.PerSequence {
		actual, totalLength = append(actual, row.Length), totalLength+row.Length
	}
	if !slices.Equal(actual, expected) || totalLength != s.Length ||
		s.OtherSequences.Islands != sequenceCount-maxTableRows {
		t.Errorf("the listed lengths are %v, and the others total %+v", actual, s.OtherSequences)
	}
	for _, row := range s.Density.Sequences {
		bins := formatNonZeroBins(row.IslandBases)
		if row.End < 1000+sequenceCount-maxPlottedSequences || bins != "0:125 1:75" {
			t.Errorf("a sequence of %d bases is plotted, with the bins %s", row.End, bins)
		}
	}
	if size := len(render(t, c.WriteHTML)); size > 1<<20 {
		t.Errorf("the page has %d bytes, expected at most 1 MiB", size)
	}
}

func TestDensityOmitsPartlySelectedSequences(t *testing.T) {
	options := annotate.Options{Selection: annotate.Select("p0:1-500", "p1")}
	c := scanGenome(t, formatPromoters(3), Info{Options: options})
	if actual := getStats(t, c).Density.Sequences; len(actual) != 1 || actual[0].Name != "p1" {
		t.Errorf("the density is of %v, expected only p1", actual)
	}
}

// collectModels returns a Collector that has received one sequence for each model, with the matching length.
func collectModels(t *testing.T, info Info, models []string, lengths ...int64) *Collector {
	t.Helper()
	info.Auto, info.Model, info.Labels = true, loadModel(t, info.MethodName), []string{annotate.Background}
	c := New(info)
	for i, length := range lengths {
		labels := []bed.Composition{{Bases: length}}
		sequence := sink.Sequence{Name: fmt.Sprint(i), Length: length, Model: models[i], Labels: labels}
		requireNoError(t, c.Sequence(&sequence))
	}
	return c
}

func TestMainModelHasTheMostBases(t *testing.T) {
	models := []string{"mammal", "undepleted", "mammal", "fish"}
	c := collectModels(t, Info{MethodName: "mammal", IsAssumed: true}, models, 100, 200, 300, 500)
	assertJSON(t, c, map[string]any{
		"model": "fish", "modelAuto": true, "modelAssumed": false,
		"modelChecksum": computeChecksum(loadModel(t, "fish")),
	})
	assertContains(t, render(t, c.WriteJSON),
		`"model": "mammal", "sequences": 2, "bases": 400, "assumed": true`, `"name": "1", "model": "undepleted"`)
	assertContains(t, render(t, c.WriteHTML),
		"mainly fish", "<td>undepleted (calls no islands)<td>1<td>200", `<td>3<td class="left">fish<td>500`,
		"searched for in 900 bp of DNA", "“fish” for 1 sequence (500 bp) and “mammal” for 2 sequences (400 bp)",
		"“mammal” was assumed", "A further 200 bp in 1 sequence was classified as not depleted")
}

func TestGenesAndMethylation(t *testing.T) {
	// The islands of p0 and p1 are in promoters, that of p2 is in a gene, and only those three have calls.
	const gff3 = "p0\t.\tgene\t500\t900\t.\t+\t.\tID=a\np1\t.\tgene\t1\t300\t.\t-\t.\tID=b\n" +
		"p2\t.\tgene\t1\t2000\t.\t-\t.\tID=c\np3\t.\tgene\t1500\t1900\t.\t+\t.\tID=d\n"
	const calls = "p0 401 401 0 0 10\np1 401 401 10 1 9\np2 401 401 95 19 1\np2 2001 2001 75 3 1\n"
	genome := strings.Replace(formatPromoters(maxTableRows+1), "\n>p3\n", strings.Repeat("A", 1000)+"CG\n>p3\n", 1)
	newInfo := func() Info {
		return Info{
			Genes:     readGenes(t, genes.Options{PromoterWindow: &genes.Window{Upstream: 600, Downstream: 30}}, gff3),
			GenesFile: "data/g.gtf", Samples: []methylation.Sample{readSample(t, "liver", calls)},
			Masked: true, Options: annotate.Options{Filter: annotate.Filter{Score: 5}},
		}
	}

	c := scanGenome(t, genome, newInfo())
	g, m := getStats(t, c).Genes, getStats(t, c).Methylation
	if g.Genes != 3 || g.WithIsland != 2 || g.Classes[0].Islands != 2 || g.Classes[1].Islands != 1 ||
		g.Classes[0].Methylation.InIslands != 5 {
		t.Errorf("genes: %+v", g)
	}
	if m.Covered != 3 || m.Unmethylated != 2 || m.InIslands != 50 || m.OutsideIslands != 75 ||
		formatNonZeroBins(m.Distribution.Counts) != "0:1 2:1 19:1" || m.Scale != methylation.ReadCounts {
		t.Errorf("methylation: %+v", m)
	}
	assertContains(t, render(t, c.WriteHTML),
		"<b>67%</b> of 3 genes", "<td>intragenic<td>1<", "<b>67%</b> of 3 islands with calls", "Islands by methylation",
		"islands are over 200 bases", "Soft-masked", "with a score of at least 5 were kept", "!500 bp up",
		"from 600 bp upstream to 30 bp downstream of the start of any transcript (g.gtf)",
		"strands pooled (liver.txt, read as Bismark coverage)", "read as Bismark coverage (read counts)")

	info := newInfo()
	info.Samples = append(info.Samples, readSample(t, "lung", "p2\t400\t401\t12.5\n"))
	c = scanGenome(t, genome, info)
	s := getStats(t, c)
	if s.Methylation != nil || s.Genes.Classes[0].Methylation != nil || s.Samples[0].InIslands != 50 ||
		s.Samples[1].Scale != methylation.Percentages || s.Samples[1].Classes[genes.Intragenic].InIslands != 12.5 {
		t.Errorf("two samples: %+v", s.Samples)
	}
	assertContains(t, render(t, c.WriteHTML), "<td>liver<td>3<td>67%<td>100%<td>0%<td>–<td>50.0<td>75.0",
		"methylation (%): lung", "the mean of the levels at its CpGs (lung.txt")
}

func BenchmarkSequence(b *testing.B) {
	c := New(Info{Labels: testLabels})
	sequence := &sink.Sequence{Name: "scaffold", Length: 300, Labels: make([]bed.Composition, len(testLabels))}
	for b.Loop() {
		_ = c.Sequence(sequence)
	}
}
