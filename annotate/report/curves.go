package report

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/methylation"
	"github.com/cpgscan/cpgscan/bed"
)

// A yScale maps the values from 0 to maxValue to the y coordinates of a track.
type yScale struct{ top, height, maxValue float64 }

func (s yScale) getY(value float64) float64 { return s.top + s.height*(s.maxValue-value)/s.maxValue }

// beginTrack draws the y axis and the label of a track, and advances d.y past it. The ticks
// must increase from 0 to the maximum value.
func (d *locusDrawer) beginTrack(height float64, ticks []float64, labelLines ...string) yScale {
	const x = plotLeft - 4
	scale := yScale{top: d.y, height: height, maxValue: ticks[len(ticks)-1]}
	axis := new(path).addLine(x, scale.getY(0), x, scale.top)
	for _, value := range ticks {
		y := scale.getY(value)
		axis.addLine(x-3, y, x, y)
		d.drawText(x-5, y+3.2, anchorEnd+mutedText+` font-size="9"`, formatFloat(value))
	}
	d.strokePath(axis, mutedColor, 0.6, squareCaps)
	d.drawTrackLabel(scale.getY(scale.maxValue/2), labelLines...)
	d.y += height + trackSpacing
	return scale
}

func (d *locusDrawer) drawHorizontalLine(y float64, attributes string) {
	d.strokePath(new(path).addLine(plotLeft, y, plotRight, y), mutedColor, 0.4, attributes)
}

// A point lies on a curve, which is interrupted where the value is undefined.
type point struct {
	x     float64
	value statistic
}

// computeSlidingWindows evaluates a window of windowLength bases in steps of at most one SVG unit.
// The window is truncated at the ends of the locus, and undefined unless most of its bases are known.
func (d *locusDrawer) computeSlidingWindows(windowLength int64, evaluate func(bed.Composition) statistic) []point {
	var points []point
	binCount, binsPerWindow := len(d.bins), int(windowLength/d.binWidth)
	step := max(1, binCount/int(plotWidth))
	for i := 0; i < binCount+step; i += step {
		center := min(i, binCount)
		start, end := max(0, center-binsPerWindow/2), min(binCount, center+(binsPerWindow+1)/2)
		var known bed.Composition
		for j := start; j < end; j++ {
			known.Add(d.bins[j].known)
		}
		length := min(int64(end)*d.binWidth, d.Interval.Len()) - int64(start)*d.binWidth
		value := newStatistic(float64(evaluate(known)), 2*known.Bases > length)
		points = append(points, point{d.getBinLeft(center), value})
	}
	return points
}

// buildCurve returns the line through points, and the area below it.
func buildCurve(scale yScale, points []point) (line, area *path) {
	line, area = new(path), new(path)
	for start, end := range findRuns(len(points), func(i int) bool { return points[i].value.isDefined() }) {
		var coordinates []float64
		for i := start; i < end; i++ {
			value := points[i].value
			if i == start || i == end-1 || value != points[i-1].value || value != points[i+1].value {
				coordinates = append(coordinates, points[i].x, scale.getY(float64(value)))
			}
		}
		line.addLine(coordinates...)
		area.addLine(append(coordinates, points[end-1].x, scale.getY(0), points[start].x, scale.getY(0))...)
	}
	return line, area
}

// drawComposition draws GC and obs/exp of the known bases, with dashed lines at the thresholds of
// Gardiner-Garden and Frommer. It returns the length of the sliding window.
func (d *locusDrawer) drawComposition() (windowLength int64) {
	const dashed = ` stroke-dasharray="3 2"`
	length := d.Interval.Len()
	windowLength = max(100, min(200, findRoundStep(length, 10)), findRoundStep(length, 100))

	scale := d.beginTrack(curveHeight, []float64{0, 50, 100}, "GC (%)")
	d.drawHorizontalLine(scale.getY(50), dashed)
	line, _ := buildCurve(scale, d.computeSlidingWindows(windowLength, getPercentGC))
	d.strokePath(line, blue, 1.1, roundJoins)

	// Pure (CG)n has an obs/exp of 2. Higher values come from windows with almost no C or G, and are clamped.
	points, axisMax := d.computeSlidingWindows(windowLength, getObsExp), 1.2
	for i := range points {
		points[i].value = min(points[i].value, 2)
		if value := float64(points[i].value); value > axisMax {
			axisMax = math.Ceil(value*5) / 5
		}
	}
	scale = d.beginTrack(curveHeight, []float64{0, 0.6, axisMax}, "CpG", "obs/exp")
	d.drawHorizontalLine(scale.getY(0.6), dashed)
	line, _ = buildCurve(scale, points)
	d.strokePath(line, purple, 1.1, roundJoins)
	return windowLength
}

func (d *locusDrawer) drawProbability() {
	labelLines := []string{"Probability"}
	if slices.Contains(d.model.Labels(), bed.Island) {
		labelLines = []string{"Island", "probability"}
	}
	scale := d.beginTrack(curveHeight, []float64{0, 0.5, 1}, labelLines...)
	var points []point
	for i, b := range d.bins {
		// The probabilities have two decimals. Rounding their mean likewise lets equal bins share a segment.
		mean := newStatistic(math.Round(100*b.probabilitySum/float64(b.decodedCount))/100, b.decodedCount > 0)
		points = append(points, point{d.getBinLeft(i), mean}, point{d.getBinLeft(i + 1), mean})
	}
	line, area := buildCurve(scale, points)
	d.fillPath(area, midGreen)
	d.strokePath(line, darkGreen, 0.8, roundJoins)
}

// drawMethylation draws a track for each sample of d.levelsBySample. Among several samples, each
// track is lower and has the sample's name above it.
func (d *locusDrawer) drawMethylation(samples []methylation.Sample) {
	const compactHeight, nameHeight, maxNameLength = 30, 7, 72
	for i, levels := range d.levelsBySample {
		if len(samples) == 1 {
			d.drawLevels(d.beginTrack(curveHeight, []float64{0, 50, 100}, "Methylation", "(%)"), levels)
			return
		}
		d.y += nameHeight
		d.drawText(plotLeft, d.y-5, ` font-weight="bold"`, elide(samples[i].Name, maxNameLength))
		scale := d.beginTrack(compactHeight, []float64{0, 100}, "Methylation", "(%)")
		d.drawHorizontalLine(scale.getY(0), "")
		d.drawLevels(scale, levels)
	}
}

// drawLevels draws a dot for each CpG with calls or, in a long locus, for each bin.
func (d *locusDrawer) drawLevels(scale yScale, levels []binLevel) {
	if len(levels) == 0 {
		d.drawPlaceholder(scale.getY(50), "no calls")
		return
	}
	var dots path
	for _, level := range levels {
		x, y := d.getBinCenter(int(level.binIndex)), scale.getY(float64(level.percent))
		dots.addLine(x, y, x+0.01, y)
	}
	diameter := min(3.4, max(1.2, 50/math.Sqrt(float64(len(levels)))))
	d.strokePath(&dots, vermilion, roundCoordinate(diameter), roundCaps)
}
