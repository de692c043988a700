package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/annotate/intervals"
	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/bed"
)

var (
	contextColors   = [...]string{darkGreen, "#e69f00", "#56b4e9", "#1f4e79"} // indexed by bed.ZoneKind
	geneClassColors = [...]string{vermilion, purple, "#8d99a6"}               // indexed by genes.Class
	// sampleColors limit the number of samples in one chart; further samples get further charts.
	sampleColors = []string{blue, vermilion, darkGreen, "#cc79a7", "#e69f00", textColor}
)

// An intervalsSection is the part of the page on a table of intervals.
type intervalsSection struct {
	*intervals.Summary
	Breakdowns []breakdown
	Profiles   []profileChart
}

// A breakdown compares the intervals with all CpGs, by context or by gene class.
type breakdown struct {
	Title      string
	Categories []category
}

type category struct {
	Name, Color                   string
	Intervals, CpGs               int64
	IntervalFraction, CpGFraction statistic
	Ratio                         statistic // of IntervalFraction to CpGFraction
}

func newIntervalsSection(summary *intervals.Summary) *intervalsSection {
	rows, cpgs := &summary.Intervals, &summary.CpGs
	newCategory := func(name, color string, rowCount, cpgCount int64) category {
		rowFraction, cpgFraction := divide(rowCount, rows.Total), divide(cpgCount, cpgs.Total)
		ratio := newStatistic(float64(rowFraction/cpgFraction), cpgCount > 0)
		return category{name, color, rowCount, cpgCount, rowFraction, cpgFraction, ratio}
	}
	byContext, gapRowCount := breakdown{Title: "Context"}, rows.Total
	for kind, count := range rows.ByContext {
		name := strings.ReplaceAll(bed.ZoneKind(kind).String(), "_", " ")
		byContext.Categories = append(byContext.Categories,
			newCategory(name, contextColors[kind], count, cpgs.ByContext[kind]))
		gapRowCount -= count
	}
	if gapRowCount > 0 {
		byContext.Categories = append(byContext.Categories, newCategory("in a gap", gapColor, gapRowCount, 0))
	}
	section := &intervalsSection{Summary: summary, Breakdowns: []breakdown{byContext}}
	if summary.HasGenes {
		byClass := breakdown{Title: "Gene class"}
		for class, count := range rows.ByGeneClass {
			byClass.Categories = append(byClass.Categories,
				newCategory(genes.Class(class).String(), geneClassColors[class], count, cpgs.ByGeneClass[class]))
		}
		section.Breakdowns = append(section.Breakdowns, byClass)
	}
	for profiles := range slices.Chunk(summary.Samples, len(sampleColors)) {
		section.Profiles = append(section.Profiles, newProfileChart(profiles))
	}
	return section
}

// The x coordinates of a profileChart. The distances span profileLeft to profileRight.
const (
	profileIslandX, profileDistantX = 3.0, 97.0
	profileLeft, profileRight       = 8.0, 88.0
)

// A profileChart shows the methylation of some samples by distance from the nearest island.
type profileChart struct {
	chartAxes
	Series []profileSeries
}

type profileSeries struct {
	Name, Color string
	Line        string // an SVG path, which is interrupted at a bin without calls
	Points      []profilePoint
	Radius      int // of the points, in pixels; it decreases so that no series hides an earlier one
}

type profilePoint struct{ X, Y float64 }

func newProfileChart(profiles []intervals.Profile) profileChart {
	getX := func(distance int64) float64 {
		return roundCoordinate(profileLeft + (profileRight-profileLeft)*float64(distance)/intervals.MaxProfileDistance)
	}
	chart := profileChart{Title: "Distance from the nearest island", X: []tick{{profileIslandX, "Island"}}}
	for distance := int64(0); distance <= intervals.MaxProfileDistance; distance += bed.MaxShoreDistance {
		chart.X = append(chart.X, tick{getX(distance), formatLength(distance)})
	}
	chart.X = append(chart.X, tick{profileDistantX, "Farther"})
	for percent := 0; percent <= 100; percent += 25 {
		chart.Y = append(chart.Y, tick{float64(100 - percent), fmt.Sprintf("%d%%", percent)})
	}
	for i, profile := range profiles {
		series := profileSeries{Name: profile.Name, Color: sampleColors[i], Radius: 1 + max(2, len(profiles)) - i}
		addPoint := func(x float64, level methylation.Level) {
			if level.Covered > 0 {
				series.Points = append(series.Points, profilePoint{x, roundCoordinate(100 - level.Percent())})
			}
		}
		addPoint(profileDistantX, profile.Distant)
		var line path
		hasCalls := func(bin int) bool { return profile.ByDistance[bin].Covered > 0 }
		for start, end := range findRuns(len(profile.ByDistance), hasCalls) {
			var coordinates []float64
			for bin := start; bin < end; bin++ {
				x := profileIslandX
				if bin > 0 {
					x = getX(int64(bin)*intervals.DistanceBinWidth - intervals.DistanceBinWidth/2)
				}
				addPoint(x, profile.ByDistance[bin])
				coordinates = append(coordinates, x, 100-profile.ByDistance[bin].Percent())
			}
			line.addLine(coordinates...)
		}
		series.Line = line.String()
		chart.Series = append(chart.Series, series)
	}
	return chart
}
