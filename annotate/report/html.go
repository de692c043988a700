package report

import (
	"bufio"
	"embed"
	"html/template"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/internal/message"
)

//go:embed templates
var templateFiles embed.FS

// minIslandsForHistograms is the number of islands from which a page of loci has histograms too.
const minIslandsForHistograms = 100

// A page is the data of the template.
type page struct {
	*stats
	Title           string
	Methods         string
	ReportsIslands  bool
	IsAllUndepleted bool  // no sequence had a model that can call an island
	RejectsIslands  bool  // a model has calling criteria that relabel candidates as background
	HasSelection    bool  // the scan was restricted to regions
	RegionCount     int64 // of islands or, unless ReportsIslands, of all reported regions
	FilteredCount   int64

	Intervals *intervalsSection

	// A page of a few short loci has their islands and figures, and that of a genome has the
	// overview. Long regions, and hundreds of promoters, get parts of both.
	HasOverview            bool
	DensityChart           densityChart
	Histograms             []histogramChart
	MethylationHistograms  []histogramChart
	IslandRows             []islandRow
	SequencesWithoutIsland []sequenceStats
	Figures                []template.HTML
	LocusCount             int64
}

var templateFunctions = template.FuncMap{
	"formatInteger": formatInteger, "formatCount": formatCount, "formatLength": formatLength,
	"formatFixed": formatFixed, "formatPercent": formatPercent, "formatRange": formatRange,
	"formatName": formatName, "formatCommand": formatCommand, "pluralize": message.Pluralize[int64],
	"toStatistic":           func(value float64) statistic { return statistic(value) },
	"toInt64":               func(value int) int64 { return int64(value) },
	"hasDistance":           func(n genes.Neighbour) bool { return n.Distance != genes.NoDistance },
	"isLongTable":           func(rowCount int) bool { return rowCount > 40 },
	"unmethylatedThreshold": func() int { return unmethylatedThreshold },
	"maxSampleTracks":       func() int { return MaxSampleTracks },
}

// WriteHTML writes the page for the sequences that have ended. It has no script and loads no resource.
func (c *Collector) WriteHTML(w io.Writer) error {
	t, err := template.New("page.html").Funcs(templateFunctions).ParseFS(templateFiles, "templates/*")
	if err != nil {
		return err
	}
	p, err := c.buildPage()
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(w)
	if err := t.Execute(buffer, p); err != nil {
		return err
	}
	return buffer.Flush()
}

func (c *Collector) buildPage() (*page, error) {
	s, err := c.computeStats()
	if err != nil {
		return nil, err
	}
	info := &c.info
	p := &page{
		stats:           s,
		Title:           "CpG islands",
		ReportsIslands:  reportsIslands(info.Model, info.Options.AllLabels),
		IsAllUndepleted: len(s.Models) == 1 && s.Models[0].IsUndepleted(),
		RejectsIslands: slices.ContainsFunc(s.Models, func(m modelStats) bool {
			return m.calling.RejectsIslands()
		}),
		HasSelection:  info.Options.Selection != nil,
		RegionCount:   s.Islands,
		FilteredCount: c.filteredCount,
		HasOverview:   true,
	}
	if !p.ReportsIslands {
		p.Title, p.RegionCount = "Labelled regions", c.totals.Others
	}
	if info.Intervals != nil {
		p.Title = "Intervals" + parenthesizeFileName(info.IntervalsSource)
		p.Intervals = newIntervalsSection(info.Intervals)
	} else if err := c.addLoci(p); err != nil {
		return nil, err
	}
	if name := formatGenomeName(info.Genomes); name != "" {
		p.Title += " in " + name
	}
	p.Methods = describeMethods(info, p)
	if p.HasOverview {
		p.DensityChart = newDensityChart(s.Density)
	}
	if s.Islands >= minIslandsForHistograms || p.HasOverview && s.Islands > 0 {
		p.addHistograms()
	}
	return p, nil
}

// addLoci adds the figures and the table of islands, if the scan was of regions or of short records.
func (c *Collector) addLoci(p *page) error {
	f := c.info.Figures
	if f == nil || !p.HasSelection && (f.longRecordCount > 0 || f.locusCount > maxTableRows) {
		return nil
	}
	figures, err := f.drawAll()
	if err != nil {
		return err
	}
	for _, figure := range figures {
		p.Figures = append(p.Figures, template.HTML(renderSVG(figure))) // A figure escapes its text.
	}
	p.IslandRows, p.LocusCount = c.islandRows, f.locusCount
	p.HasOverview = !p.ReportsIslands || slices.ContainsFunc(f.loci, func(l *locus) bool { return l.Len() > MaxRecord })
	if !p.HasOverview && !p.HasSelection && p.Sequences > 1 {
		hasIsland := func(s sequenceStats) bool { return s.Islands > 0 }
		p.SequencesWithoutIsland = slices.DeleteFunc(slices.Clone(p.PerSequence), hasIsland)
	}
	return nil
}

func (p *page) addHistograms() {
	p.Histograms = []histogramChart{
		newTrimmedHistogramChart("Length (bp, log scale)", p.Distributions.Length, 12),
		newTrimmedHistogramChart("GC (%)", p.Distributions.PerGC, 10),
		newTrimmedHistogramChart("CpG observed / expected", p.Distributions.ObsExp, 10),
		newTrimmedHistogramChart("Score", p.Distributions.Score, 8),
	}
	for _, sample := range p.Samples {
		title := "Islands by methylation (%)"
		if len(p.Samples) > 1 {
			title += ": " + formatName(sample.Name)
		}
		if sample.Covered > 0 {
			p.MethylationHistograms = append(p.MethylationHistograms, newHistogramChart(title, sample.Distribution, 4))
		}
	}
}
