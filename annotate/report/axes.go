package report

import (
	"slices"

	"github.com/cpgscan/cpgscan/annotate/genes"
)

// An axisTick labels the base at a 0-based position.
type axisTick struct {
	position int64
	label    string
}

// findTickStep returns a round number of bases between ticks that leaves space for widestLabel.
func (d *locusDrawer) findTickStep(widestLabel string) int64 {
	const maxTickCount, labelSpacing = 10, 16
	tickCount := int64(plotWidth / (estimateTextWidth(widestLabel) + labelSpacing))
	return findRoundStep(d.Interval.Len(), min(maxTickCount, tickCount))
}

// drawAxis draws a horizontal axis with those of the ticks that lie in the locus.
func (d *locusDrawer) drawAxis(title string, ticks []axisTick) {
	axis := new(path).addLine(plotLeft, d.y, plotRight, d.y)
	for _, tick := range ticks {
		if tick.position < d.Start || tick.position >= d.End {
			continue
		}
		x := d.getBaseCenter(tick.position)
		axis.addLine(x, d.y, x, d.y+4)
		if x+estimateTextWidth(tick.label)/2 < figureWidth {
			d.drawText(x, d.y+15, anchorMiddle, tick.label)
		}
	}
	d.strokePath(axis, textColor, 0.7, squareCaps)
	d.drawText(plotLeft, d.y+32, "", title)
	d.y += axisHeight
}

// drawPositionAxis draws the axis of 1-based positions on the sequence.
func (d *locusDrawer) drawPositionAxis() {
	step := d.findTickStep(formatInteger(d.End))
	var ticks []axisTick
	for number := (d.Start/step + 1) * step; number <= d.End; number += step {
		ticks = append(ticks, axisTick{number - 1, formatInteger(number)})
	}
	d.drawAxis("Position (bp)", ticks)
}

// drawGeneAxis draws the axis that counts from the most upstream transcription start of d.gene,
// in the direction of transcription. By convention that start is +1, and the base before it is −1.
func (d *locusDrawer) drawGeneAxis() {
	origin, direction, strandName := slices.Min(d.gene.Starts), int64(1), "forward"
	if d.gene.Strand == genes.Reverse {
		origin, direction, strandName = slices.Max(d.gene.Starts), -1, "reverse"
	}
	maxDistance := max(d.End-origin, origin-d.Start)
	step := d.findTickStep("+" + formatInteger(maxDistance))
	ticks := []axisTick{{origin, "+1"}}
	for distance := step; distance <= maxDistance+1; distance += step {
		ticks = append(ticks,
			axisTick{origin - direction*distance, "−" + formatInteger(distance)},
			axisTick{origin + direction*(distance-1), "+" + formatInteger(distance)})
	}
	startName := "transcription start"
	if len(d.gene.Starts) > 1 {
		startName = "most upstream " + startName
	}
	name := elide(d.gene.Name, maxGeneNameLength)
	d.drawAxis("Position from the "+startName+" of "+name+", on the "+strandName+" strand (bp)", ticks)
}
