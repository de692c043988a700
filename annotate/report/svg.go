package report

import (
	"encoding/xml"
	"fmt"
	"math"
	"strings"
)

// A figure is an SVG drawing of width figureWidth. It uses only attributes, with no style sheet,
// clipping or IDs, so that drawing programs can edit it and a page can hold many.
type figure struct {
	strings.Builder
	title  string
	height float64
}

const (
	figureWidth = 720 // in SVG units
	printWidth  = 180 // in mm, the full width of most journals' pages
	fontSize    = 10  // in SVG units, which print as 7 points
)

// Attributes of text and of paths.
const (
	anchorMiddle = ` text-anchor="middle"`
	anchorEnd    = ` text-anchor="end"`
	mutedText    = ` fill="` + mutedColor + `"`
	roundJoins   = ` stroke-linejoin="round"`
	roundCaps    = ` stroke-linecap="round"`
	squareCaps   = ` stroke-linecap="square"`
)

// renderSVG returns an svg element with the figures, each below the previous one.
func renderSVG(figures ...*figure) string {
	const format = `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%dmm" height="%gmm" ` +
		`viewBox="0 0 %d %g" font-family="Helvetica, Arial, sans-serif" font-size="%d" fill="%s">` + "\n" +
		`<rect width="%[3]d" height="%[4]g" fill="#fff"/>` + "\n%[7]s</svg>\n"
	var body strings.Builder
	var height float64
	for _, f := range figures {
		fmt.Fprintf(&body, "<g transform=\"translate(0 %g)\">\n<title>%s</title>\n%s</g>\n",
			height, escapeXML(f.title), f.String())
		height += f.height
	}
	return fmt.Sprintf(format,
		printWidth, height*printWidth/figureWidth, figureWidth, height, fontSize, textColor, body.String())
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder accepts any write.
	return escaped.String()
}

func (f *figure) drawText(x, y float64, attributes, text string) {
	fmt.Fprintf(f, "<text x=\"%g\" y=\"%g\"%s>%s</text>\n",
		roundCoordinate(x), roundCoordinate(y), attributes, escapeXML(text))
}

// estimateTextWidth returns a width in SVG units that also suffices for the wider substitutes of Helvetica.
func estimateTextWidth(text string) (width float64) {
	for _, r := range text {
		switch {
		case r == ',' || r == '.' || r == ' ':
			width += 0.32
		case 'A' <= r && r <= 'Z':
			width += 0.72
		default:
			width += 0.64
		}
	}
	return width * fontSize
}

func (f *figure) fillPath(p *path, color string) {
	if p.Len() > 0 {
		fmt.Fprintf(f, "<path d=\"%s\" fill=\"%s\"/>\n", p, color)
	}
}

func (f *figure) strokePath(p *path, color string, width float64, attributes string) {
	if p.Len() > 0 {
		fmt.Fprintf(f, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%g\"%s/>\n",
			p, color, width, attributes)
	}
}

// A path is the data of an SVG path.
type path struct{ strings.Builder }

// addLine adds a polyline whose coordinates are given as x, y, x, y and so on. It returns p.
func (p *path) addLine(coordinates ...float64) *path {
	command := 'M'
	for i := 0; i < len(coordinates); i += 2 {
		fmt.Fprintf(p, "%c%g %g", command, roundCoordinate(coordinates[i]), roundCoordinate(coordinates[i+1]))
		command = ' '
	}
	return p
}

func (p *path) addRectangle(left, right, top, height float64) {
	height = roundCoordinate(height)
	fmt.Fprintf(p, "M%g %gv%gH%gv%gz",
		roundCoordinate(left), roundCoordinate(top), height, roundCoordinate(right), -height)
}

func roundCoordinate(value float64) float64 { return math.Round(100*value) / 100 }
