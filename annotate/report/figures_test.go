package report

import (
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

type svgText struct {
	X    float64 `xml:"x,attr"`
	Y    float64 `xml:"y,attr"`
	Text string  `xml:",chardata"`
}

type svgDocument struct {
	Titles []string  `xml:"g>title"`
	Texts  []svgText `xml:"g>text"`
}

func parseSVG(t *testing.T, figures *Figures) (document svgDocument) {
	t.Helper()
	requireNoError(t, xml.Unmarshal([]byte(render(t, figures.WriteSVG)), &document))
	return document
}

// findText returns the text elements that contain substring.
func (d svgDocument) findText(substring string) []svgText {
	return slices.DeleteFunc(slices.Clone(d.Texts), func(e svgText) bool {
		return !strings.Contains(e.Text, substring)
	})
}

func TestSVG(t *testing.T) {
	genome := ">a<&\"\xff\n" + promoter + "\n>long\n" + strings.Repeat("A", MaxRecord+1) + "\n"
	figures := scanGenome(t, genome+formatPromoters(MaxFigures), Info{}).info.Figures
	if titles := parseSVG(t, figures).Titles; len(titles) != MaxFigures || titles[0] != "a<&\"\ufffd" {
		t.Errorf("the titles are %q", titles)
	}
	islandBar := fmt.Sprintf("M%g 38v8H%gv-8z", plotLeft+0.4*plotWidth, plotLeft+0.7*plotWidth)
	assertContains(t, render(t, figures.WriteSVG), islandBar)
	assertContains(t, strings.Join(figures.ListWarnings(), "\n"), "no figure for 1 record", "first 50 of the 51 loci")
}

func TestEmptyImageStatesTheReason(t *testing.T) {
	genome := ">long\n" + strings.Repeat("A", MaxRecord+1) + "\n"
	for reason, selection := range map[string]*annotate.Selection{
		"every record is over 100":          nil,
		"no region or record has any bases": annotate.Select("long:999999"),
	} {
		figures := scanGenome(t, genome, Info{Options: annotate.Options{Selection: selection}}).info.Figures
		if len(parseSVG(t, figures).findText(reason)) != 1 {
			t.Errorf("the image lacks %q", reason)
		}
		assertContains(t, strings.Join(figures.ListWarnings(), "\n"), "nothing to draw, since "+reason)
	}
}

func TestEachSampleHasATrack(t *testing.T) {
	for _, sampleCount := range []int{1, MaxSampleTracks, MaxSampleTracks + 1} {
		var info Info
		for i := range sampleCount {
			info.Samples = append(info.Samples, readSample(t, fmt.Sprint("sample", i), "p0 401 401 10 1 9\n"))
		}
		figures := scanGenome(t, formatPromoters(1), info).info.Figures
		trackCount, warnings := len(parseSVG(t, figures).findText("Methylation")), figures.ListWarnings()
		if trackCount != min(sampleCount, MaxSampleTracks) || len(warnings) != sampleCount-trackCount {
			t.Errorf("%d samples give %d tracks and the warnings %q", sampleCount, trackCount, warnings)
		}
	}
}

func TestGeneAxisCountsFromTheTranscriptionStart(t *testing.T) {
	bounds := bed.Interval{Chrom: "p0", End: 6000} // It extends past the sequence, which has 1,000 bases.
	for strand, positionByLabel := range map[genes.Strand]map[string]int64{
		genes.Forward: {"+1": 300, "+200": 499, "−300": 0},
		genes.Reverse: {"+1": 650, "+200": 451, "−300": 950},
		genes.Unknown: nil,
	} {
		info := Info{Options: annotate.Options{Selection: annotate.SelectIntervals([]bed.Interval{bounds})}}
		gene := genes.Gene{Name: "ABC1", Strand: strand, Starts: []int64{300, 650}}
		c := scanGenes(t, formatPromoters(1), info, map[bed.Interval]genes.Gene{bounds: gene})
		document := parseSVG(t, c.info.Figures)
		hasGeneAxis := len(document.findText("+1")) > 0
		if document.Titles[0] != "ABC1 (p0:1–1,000)" || hasGeneAxis == (strand == genes.Unknown) {
			t.Errorf("strand %c: the figure has %v", strand, document)
		}
		for label, position := range positionByLabel {
			expectedX := plotLeft + plotWidth*(float64(position)+0.5)/1000
			isAtExpectedX := func(e svgText) bool { return e.Text == label && math.Abs(e.X-expectedX) < 0.01 }
			if !slices.ContainsFunc(document.Texts, isAtExpectedX) {
				t.Errorf("strand %c: the label is %v, expected at x = %g", strand, document.findText(label), expectedX)
			}
		}
	}
}

func TestLabelsOfCloseIslandsAreSeparated(t *testing.T) {
	const origin, islandCount = 58_830_000, 12
	figures := NewFigures(FigureOptions{})
	requireNoError(t, figures.BeginSequence(sink.Header{Name: "a", Start: origin}))
	requireNoError(t, figures.AddBases(sink.Chunk{Chrom: "a", Start: origin, Bases: make([]byte, 80_000)}))
	for i := range int64(islandCount) {
		requireNoError(t, figures.AddRegion(newIsland(origin+6000*i, origin+6000*i+2000, 0)))
	}
	requireNoError(t, figures.EndSequence(&sink.Sequence{Name: "a", Start: origin, Length: origin + 80_000}))
	labels := parseSVG(t, figures).findText("–")[1:] // The first is the title.
	if len(labels) != islandCount {
		t.Fatalf("%d labels, expected %d", len(labels), islandCount)
	}
	for i, label := range labels {
		for _, earlier := range labels[:i] {
			space := label.X - earlier.X - estimateTextWidth(label.Text)
			if math.Abs(label.Y-earlier.Y) < 2*fontSize && space < estimateTextWidth("0000") {
				t.Errorf("%v and %v are only %g units apart", earlier, label, space)
			}
		}
	}
}

func TestProbabilityComesFromTheModelOfTheSequence(t *testing.T) {
	figures := NewFigures(FigureOptions{Model: loadModel(t, "undepleted")})
	bases := []byte(fixture.Indices(promoter, false))
	for _, name := range []string{"undepleted", "durbin"} {
		requireNoError(t, errors.Join(
			figures.BeginSequence(sink.Header{Name: name, Model: loadModel(t, name)}),
			figures.AddBases(sink.Chunk{Chrom: name, Bases: bases}),
			figures.EndSequence(&sink.Sequence{Name: name, Length: int64(len(bases)), Model: name}),
		))
	}
	assertContains(t, render(t, figures.WriteSVG), "model undepleted", "model durbin")
	for i, expected := range []float64{0, 1} {
		if actual := figures.loci[i].bins[550].probabilitySum; actual != expected {
			t.Errorf("%s: the probability in the island is %g, expected %g", figures.loci[i].Chrom, actual, expected)
		}
	}
}

func TestLocusBinsEqualARecount(t *testing.T) {
	const start, end, binWidth = 1003, 131_111, 50
	random := rand.New(rand.NewPCG(1, 1))
	bases := []byte(fixture.Indices(fixture.DNA(1, 140_000), false))
	l := newLocus("c", start, end)
	for position := 0; position < len(bases); {
		next := min(len(bases), position+1+random.IntN(3000))
		l.addBases(sink.Chunk{Start: int64(position), Bases: bases[position:next]})
		l.addProbability(bed.Value{Start: int64(position), End: int64(next), Value: 0.5})
		position = next
	}
	if l.binWidth != binWidth || l.End != end {
		t.Fatalf("the bins have width %d and end at %d", l.binWidth, l.End)
	}
	expected := make([]bin, (end-start+binWidth-1)/binWidth)
	for position := start; position < end; position++ {
		b := &expected[(position-start)/binWidth]
		b.decodedCount++
		b.probabilitySum += 0.5
		switch bases[position] {
		case fasta.Unknown:
			continue
		case fasta.C:
			b.known.C++
		case fasta.G:
			b.known.G++
			if position > start && bases[position-1] == fasta.C {
				b.known.CpG++
			}
		}
		b.known.Bases++
	}
	if !slices.Equal(l.bins, expected) {
		t.Errorf("%d bins from %+v, expected %d from %+v", len(l.bins), l.bins[0], len(expected), expected[0])
	}
}

func TestLargeModelsDrawNoProbability(t *testing.T) {
	const stateFormat = `{"name": "s%d", "label": %q, "start": %d, "transitions": {"s%d": 1},
		"emissions": {"": [0.25, 0.25, 0.25, 0.25]}}`
	for stateCount, expected := range map[int]sink.Tracks{MaxStates: sink.Posteriors, MaxStates + 1: 0} {
		states := make([]string, stateCount)
		for i := range states {
			states[i] = fmt.Sprintf(stateFormat, i, testLabels[i%2], 1-min(i, 1), (i+1)%stateCount)
		}
		text := `{"version": 1, "alphabet": "ACGT", "states": [` + strings.Join(states, ",") + "]}"
		model, err := hmm.Read(strings.NewReader(text))
		requireNoError(t, err)
		options := FigureOptions{Model: model, Options: annotate.Options{Selection: annotate.Select("p0")}}
		if actual := NewFigures(options).Tracks(); actual != expected {
			t.Errorf("%d states: the tracks are %d, expected %d", stateCount, actual, expected)
		}
	}
}
