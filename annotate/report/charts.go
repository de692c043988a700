package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The coordinates of a chart are percentages of its area, with y downward as in SVG, so that
// the style sheet alone determines its size.

// A tick is a labelled position on an axis.
type tick struct {
	Position float64
	Label    string
}

// chartAxes holds the ticks and the caption of a chart.
type chartAxes struct {
	Title string
	X, Y  []tick
}

// toPercent returns value as a percentage of total, to the precision that a screen shows.
func toPercent(value, total float64) float64 { return math.Round(1e4*value/total) / 100 }

// findRoundStep returns the smallest of 1, 2, 5, 10, 20... that spans length in maxStepCount steps.
func findRoundStep(length, maxStepCount int64) int64 {
	for power := int64(1); ; power *= 10 {
		for _, digit := range []int64{1, 2, 5} {
			if digit*power*maxStepCount >= length {
				return digit * power
			}
		}
	}
}

// A barPath is an SVG path of rectangles whose bases lie on the x axis.
type barPath struct{ strings.Builder }

func (p *barPath) addBar(left, right, height float64) {
	fmt.Fprintf(p, "M%g 100v-%gH%gV100z", left, height, right)
}

type histogramChart struct {
	chartAxes
	Bars string
}

// newTrimmedHistogramChart is newHistogramChart without the empty bins beyond the outermost ticks.
func newTrimmedHistogramChart(title string, h histogram, binsPerTick int) histogramChart {
	isEmpty := func(counts []int64) bool { return slices.Max(counts) == 0 }
	start, end := 0, len(h.Counts)
	for end-start > binsPerTick && isEmpty(h.Counts[start:start+binsPerTick]) {
		start += binsPerTick
	}
	for end-start > binsPerTick && isEmpty(h.Counts[end-binsPerTick:end]) {
		end -= binsPerTick
	}
	return newHistogramChart(title, histogram{h.Edges[start : end+1], h.Counts[start:end]}, binsPerTick)
}

func newHistogramChart(title string, h histogram, binsPerTick int) histogramChart {
	getX := func(index float64) float64 { return toPercent(index, float64(len(h.Counts))) }

	chart := histogramChart{Title: title}
	for i := 0; i < len(h.Edges); i += binsPerTick {
		label := formatFloat(h.Edges[i])
		if h.Edges[i] >= 1000 {
			label = formatInteger(int64(h.Edges[i]))
		}
		chart.X = append(chart.X, tick{getX(float64(i)), label})
	}
	maxCount := max(1, slices.Max(h.Counts))
	step := findRoundStep(maxCount, 4)
	axisMax := (maxCount + step - 1) / step * step
	for count := int64(0); count <= axisMax; count += step {
		chart.Y = append(chart.Y, tick{toPercent(float64(axisMax-count), float64(axisMax)), formatInteger(count)})
	}
	var bars barPath
	for i, count := range h.Counts {
		if count > 0 {
			height := max(0.5, toPercent(float64(count), float64(axisMax)))
			bars.addBar(getX(float64(i)+0.06), getX(float64(i)+0.94), height)
		}
	}
	chart.Bars = bars.String()
	return chart
}

type densityChart struct {
	Rows        []densityRow
	X           []tick
	MaxFraction statistic // the fraction of a bin that a bar of full height represents
	HasGaps     bool
}

type densityRow struct {
	Name       string
	Width      float64
	Bars, Gaps string
}

func newDensityChart(d density) densityChart {
	var chart densityChart
	maxEnd := int64(1)
	for _, s := range d.Sequences {
		maxEnd = max(maxEnd, s.End)
		// A short last bin counts as a full one here, so that it does not set the scale.
		chart.MaxFraction = max(chart.MaxFraction, divide(slices.Max(s.IslandBases), min(d.BinWidth, s.End)))
	}
	getX := func(position int64) float64 { return toPercent(float64(position), float64(maxEnd)) }
	for position, step := int64(0), findRoundStep(maxEnd, 8); position <= maxEnd; position += step {
		chart.X = append(chart.X, tick{getX(position), formatLength(position)})
	}
	for _, s := range d.Sequences {
		var islands, gaps barPath
		for i, count := range s.IslandBases {
			start := int64(i) * d.BinWidth
			end := min(start+d.BinWidth, s.End)
			if 2*s.GapBases[i] > end-start {
				gaps.addBar(getX(start), getX(end), 100)
				chart.HasGaps = true
			}
			if count > 0 {
				height := toPercent(float64(divide(count, end-start)), float64(chart.MaxFraction))
				islands.addBar(getX(start), getX(end), min(100, height))
			}
		}
		chart.Rows = append(chart.Rows, densityRow{s.Name, getX(s.End), islands.String(), gaps.String()})
	}
	return chart
}
