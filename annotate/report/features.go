package report

import (
	"slices"

	"github.com/cpgscan/cpgscan/annotate/genes"
)

const (
	maxFeatureRows    = 8 // in the track of regions, and in that of genes
	maxGeneNameLength = 32
)

// A rowPacker assigns features to the rows of a track so that neither they nor their labels collide.
type rowPacker struct {
	spacing float64   // the minimum distance between neighbours in a row
	rowEnds []float64 // the x coordinate up to which each row is occupied
}

// A placement locates a feature's label, which is drawn below the feature.
type placement struct {
	row    int
	labelX float64 // of its center
}

// placeFeature assigns the first row with space for a feature and its label. It fails if none of
// maxFeatureRows has any. Features must be sorted by start.
func (p *rowPacker) placeFeature(left, right float64, label string) (result placement, ok bool) {
	halfWidth := estimateTextWidth(label) / 2
	result.labelX = min(max((left+right)/2, plotLeft+halfWidth), plotRight-halfWidth)
	left, right = min(left, result.labelX-halfWidth), max(right, result.labelX+halfWidth)
	result.row = slices.IndexFunc(p.rowEnds, func(end float64) bool { return end+p.spacing <= left })
	switch {
	case result.row >= 0:
		p.rowEnds[result.row] = right
	case len(p.rowEnds) == maxFeatureRows:
		return result, false
	default:
		result.row, p.rowEnds = len(p.rowEnds), append(p.rowEnds, right)
	}
	return result, true
}

// placeRegions returns a label and its placement for each region, or nil if they do not all fit.
func (d *locusDrawer) placeRegions(areIslands bool) (labels []string, placements []placement) {
	// Two ranges of digits read as one unless the space between them is several digits wide.
	packer := rowPacker{spacing: 3 * fontSize}
	for _, region := range d.regions {
		label := formatRange(region.Interval)
		if !areIslands {
			label = formatName(region.label) + ": " + label
		}
		left, right := d.getExtent(region.Interval)
		result, ok := packer.placeFeature(left, right, label)
		if !ok {
			return nil, nil
		}
		labels, placements = append(labels, label), append(placements, result)
	}
	return labels, placements
}

// drawRegions draws the regions with their coordinates or, if there are too many, in one row without.
func (d *locusDrawer) drawRegions(areIslands bool) {
	const barHeight, rowHeight, labelBaseline = 8, 28, 18.5
	title, noun := "Regions", "region"
	if areIslands {
		title, noun = "CpG islands", "island"
	}
	labels, placements := d.placeRegions(areIslands)
	var bars path
	lastRowY := d.y
	for i, region := range d.regions {
		y := d.y
		if labels != nil {
			y += float64(placements[i].row) * rowHeight
			d.drawText(placements[i].labelX, y+labelBaseline, anchorMiddle+` fill="`+darkGreen+`"`, labels[i])
		}
		left, right := d.getExtent(region.Interval)
		bars.addRectangle(left, right, y, barHeight)
		lastRowY = max(lastRowY, y)
	}
	d.fillPath(&bars, darkGreen)
	if len(d.regions) == 0 {
		d.drawPlaceholder(d.y+barHeight/2, "none")
	} else if labels == nil {
		d.drawText(plotRight, d.y+labelBaseline, anchorEnd+mutedText,
			formatCount(int64(len(d.regions)), noun)+", too many to label")
	}
	d.drawTrackLabel(d.y+barHeight/2, title)
	d.y = lastRowY + rowHeight
}

func (d *locusDrawer) drawGenes(overlapping []genes.Gene) {
	const rowHeight, lineOffset = 32, 11 // lineOffset is from the top of a row to the line of its genes.
	packer := rowPacker{spacing: fontSize}
	var omittedCount int64
	for _, gene := range overlapping {
		name := elide(gene.Name, maxGeneNameLength)
		left, right := d.getExtent(gene.Interval)
		result, ok := packer.placeFeature(left, right, name)
		if !ok {
			omittedCount++
			continue
		}
		y := d.y + lineOffset + float64(result.row)*rowHeight
		d.drawGene(gene, y)
		d.drawText(result.labelX, y+15, anchorMiddle+` font-style="italic"`, name)
	}
	d.drawTrackLabel(d.y+lineOffset, "Genes")
	if len(overlapping) == 0 {
		d.drawPlaceholder(d.y+lineOffset, "none")
	}
	d.y += float64(max(1, len(packer.rowEnds)))*rowHeight + 4
	if omittedCount > 0 {
		d.drawText(plotRight, d.y+4, anchorEnd+mutedText, formatCount(omittedCount, "more gene")+" not shown")
		d.y += trackSpacing
	}
}

// drawGene draws a line with rectangles for the exons, chevrons for the strand, and a bent arrow
// at each transcription start that has space for one.
func (d *locusDrawer) drawGene(gene genes.Gene, y float64) {
	const exonHeight, arrowHeight, arrowLength, chevronSpacing, chevronMargin = 8.0, 9.0, 7.0, 28.0, 3.0
	type extent struct{ left, right float64 }
	left, right := d.getExtent(gene.Interval)
	lines := new(path).addLine(left, y, right, y)
	var exonRectangles, arrowheads, exonChevrons path
	var exons []extent
	for _, exon := range gene.Exons {
		if d.overlaps(exon) {
			var e extent
			e.left, e.right = d.getExtent(exon)
			exonRectangles.addRectangle(e.left, e.right, y-exonHeight/2, exonHeight)
			exons = append(exons, e)
		}
	}
	direction, starts := 1.0, slices.Clone(gene.Starts)
	if gene.Strand == genes.Reverse {
		direction = -1
		slices.Reverse(starts)
	}
	for x := left + chevronSpacing/2; gene.Strand != genes.Unknown && x < right-chevronMargin; x += chevronSpacing {
		chevron := []float64{x - 1.2*direction, y - 2.4, x + 1.2*direction, y, x - 1.2*direction, y + 2.4}
		i := slices.IndexFunc(exons, func(e extent) bool {
			return e.left < x+chevronMargin && x-chevronMargin < e.right
		})
		if i < 0 {
			lines.addLine(chevron...)
		} else if exons[i].left <= x-chevronMargin && x+chevronMargin <= exons[i].right {
			exonChevrons.addLine(chevron...)
		}
	}
	previousX := -direction * 2 * figureWidth
	for _, start := range starts {
		x := d.getBaseCenter(start)
		if d.Start <= start && start < d.End && direction*(x-previousX) > arrowLength+2 {
			tipX, tipY := x+direction*arrowLength, y-arrowHeight
			lines.addLine(x, y, x, tipY, tipX-2*direction, tipY)
			arrowheads.addLine(tipX, tipY, tipX-3.5*direction, tipY-2, tipX-3.5*direction, tipY+2)
			previousX = x
		}
	}
	d.strokePath(lines, textColor, 0.7, "")
	d.fillPath(&exonRectangles, textColor)
	d.fillPath(&arrowheads, textColor)
	d.strokePath(&exonChevrons, "#fff", 0.7, "")
}
