package report

import (
	"fmt"
	"iter"
	"math"

	"github.com/cpgscan/cpgscan/annotate/genes"
	"github.com/cpgscan/cpgscan/bed"
)

// The colors remain distinct under the common forms of color blindness.
const (
	textColor  = "#1c2630"
	mutedColor = "#586674"
	gapColor   = "#e3e6ea"
	darkGreen  = "#007854"
	midGreen   = "#7fbfa9"
	paleGreen  = "#e6f3ee"
	blue       = "#0072b2"
	purple     = "#8a4f9e"
	vermilion  = "#d55e00"
)

// The dimensions of a locus figure, in SVG units.
const (
	plotLeft, plotRight = 104.0, figureWidth - 36.0
	plotWidth           = plotRight - plotLeft
	plotCenter          = (plotLeft + plotRight) / 2
	plotTop             = 34.0
	curveHeight         = 48.0
	trackSpacing        = 14.0
	axisHeight          = 46.0
)

// A locusDrawer adds the tracks of a locus to a figure, from the top down.
type locusDrawer struct {
	*locus
	figure
	y float64 // the top of the next track
}

func (f *Figures) drawLocus(l *locus) *figure {
	d := &locusDrawer{locus: l, y: plotTop + 4}
	if f.options.Genes != nil {
		d.drawGenes(f.options.Genes.Overlapping(l.Interval))
	}
	d.drawRegions(f.reportsIslands)
	d.drawCpGs()
	windowLength := d.drawComposition()
	if f.showsProbability {
		d.drawProbability()
	}
	d.drawMethylation(f.options.Samples)
	bottom := d.y - trackSpacing + 8
	d.y = bottom
	d.drawPositionAxis()
	if l.gene != nil && l.gene.Strand != genes.Unknown {
		d.drawGeneAxis()
	}

	// The backgrounds come first in the image, but their height is known only now.
	result := &figure{title: f.formatTitle(l), height: math.Ceil(d.y)}
	result.drawText(plotLeft, 20, ` font-size="13" font-weight="bold"`, result.title)
	caption := fmt.Sprintf("%s; curves in windows of %s", formatLength(l.Len()), formatLength(windowLength))
	if l.selectedModelName != "" {
		caption += "; model " + l.selectedModelName
	}
	if gaps := d.buildGapBands(bottom); gaps.Len() > 0 {
		result.fillPath(gaps, gapColor)
		caption += "; grey: unknown bases"
	}
	result.drawText(plotRight, bottom+32, anchorEnd+mutedText, caption)
	if f.reportsIslands {
		result.fillPath(d.buildRegionBands(bottom), paleGreen)
	}
	result.WriteString(d.String())
	return result
}

func (f *Figures) formatTitle(l *locus) string {
	title := formatName(l.Chrom)
	if f.selection != nil || l.Start > 0 {
		title += ":" + formatRange(l.Interval)
	}
	if l.gene != nil {
		title = elide(l.gene.Name, maxGeneNameLength) + " (" + title + ")"
	}
	return title
}

// getX returns the x coordinate of the left edge of a base, clamped to the plot.
func (d *locusDrawer) getX(position int64) float64 {
	return plotLeft + plotWidth*float64(min(max(position, d.Start), d.End)-d.Start)/float64(d.Interval.Len())
}

func (d *locusDrawer) getBaseCenter(position int64) float64 {
	return (d.getX(position) + d.getX(position+1)) / 2
}

// getExtent returns the x coordinates of the sides of interval, widened if it would be invisible.
func (d *locusDrawer) getExtent(interval bed.Interval) (left, right float64) {
	const minWidth = 0.6
	left, right = d.getX(interval.Start), d.getX(interval.End)
	padding := max(0, minWidth-(right-left)) / 2
	return left - padding, right + padding
}

func (d *locusDrawer) getBinLeft(index int) float64 { return d.getX(d.Start + int64(index)*d.binWidth) }

func (d *locusDrawer) getBinCenter(index int) float64 {
	return (d.getBinLeft(index) + d.getBinLeft(index+1)) / 2
}

// drawTrackLabel names a track, in lines that are centered on y.
func (d *locusDrawer) drawTrackLabel(y float64, lines ...string) {
	for i, line := range lines {
		d.drawText(plotLeft-32, y+3.5+12*(float64(i)-float64(len(lines)-1)/2), anchorEnd, line)
	}
}

// drawPlaceholder writes text in the middle of a track that has no data.
func (d *locusDrawer) drawPlaceholder(y float64, text string) {
	d.drawText(plotCenter, y+3.5, anchorMiddle+mutedText, text)
}

// buildGapBands returns rectangles over the bins that have no known base.
func (d *locusDrawer) buildGapBands(bottom float64) *path {
	var bands path
	for start, end := range findRuns(len(d.bins), func(i int) bool { return d.bins[i].known.Bases == 0 }) {
		bands.addRectangle(d.getBinLeft(start), d.getBinLeft(end), plotTop, bottom-plotTop)
	}
	return &bands
}

func (d *locusDrawer) buildRegionBands(bottom float64) *path {
	var bands path
	for _, region := range d.regions {
		left, right := d.getExtent(region.Interval)
		bands.addRectangle(left, right, plotTop, bottom-plotTop)
	}
	return &bands
}

// findRuns yields the start and end of each maximal run of indices below length that satisfy predicate.
func findRuns(length int, predicate func(index int) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := 0; i < length; i++ {
			start := i
			for i < length && predicate(i) {
				i++
			}
			if i > start && !yield(start, i) {
				return
			}
		}
	}
}

// drawCpGs draws a tick for each CpG. In a long locus the ticks are thinner, so that only
// those of an island merge.
func (d *locusDrawer) drawCpGs() {
	const height, maxTickWidth, basesPerCpGInIslands = 13, 0.7, 16
	tickWidth := min(maxTickWidth, basesPerCpGInIslands*plotWidth/float64(d.Interval.Len()))
	var ticks path
	for i, b := range d.bins {
		if b.known.CpG > 0 {
			halfWidth := min(float64(b.known.CpG)*tickWidth, max(tickWidth, d.getBinLeft(i+1)-d.getBinLeft(i))) / 2
			ticks.addRectangle(d.getBinCenter(i)-halfWidth, d.getBinCenter(i)+halfWidth, d.y, height)
		}
	}
	d.fillPath(&ticks, textColor)
	d.drawTrackLabel(d.y+height/2.0, "CpG")
	d.y += height + trackSpacing
}
