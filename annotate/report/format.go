package report

import (
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/message"
)

// formatInteger formats a non-negative integer with thousands separators.
func formatInteger(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// formatCount is [message.FormatCount] with thousands separators.
func formatCount(count int64, noun string) string {
	return formatInteger(count) + " " + message.Pluralize(count, noun)
}

// formatLength formats a number of bases with at most four digits and a unit.
func formatLength(bases int64) string {
	value, units := float64(bases), []string{"bp", "kb", "Mb", "Gb"}
	for len(units) > 1 && value >= 1000 {
		value, units = value/1000, units[1:]
	}
	return strconv.FormatFloat(value, 'g', 4, 64) + "\u00a0" + units[0]
}

// formatFloat formats value with the fewest digits that represent it.
func formatFloat(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// formatFixed formats value with the given number of decimals, or as an integer if that is 0.
func formatFixed(decimals int, value statistic) string {
	switch {
	case !value.isDefined():
		return "–"
	case decimals == 0:
		return formatInteger(int64(math.Round(float64(value))))
	}
	return strconv.FormatFloat(float64(value), 'f', decimals, 64)
}

// formatPercent formats a fraction as a percentage with the given number of decimals.
func formatPercent(decimals int, fraction statistic) string {
	if !fraction.isDefined() {
		return formatFixed(decimals, fraction)
	}
	return formatFixed(decimals, 100*fraction) + "%"
}

// formatRange formats the coordinates of interval as 1-based and inclusive.
func formatRange(interval bed.Interval) string {
	return formatInteger(interval.Start+1) + "–" + formatInteger(interval.End)
}

// elide replaces the middle of a text of more than maxLength characters by an ellipsis. It also
// replaces bytes that are not UTF-8.
func elide(text string, maxLength int) string {
	runes := []rune(text)
	if len(runes) <= maxLength {
		return string(runes)
	}
	return string(runes[:maxLength/2]) + "…" + string(runes[len(runes)-(maxLength-1)/2:])
}

func formatName(name string) string { return elide(name, 48) }

func formatFileName(path string) string { return formatName(filepath.Base(path)) }

func formatCommand(arguments []string) string { return elide(message.QuoteShell(arguments...), 20_000) }

// formatGenomeName names the files of a genome. It returns "" for standard input.
func formatGenomeName(paths []string) string {
	switch {
	case len(paths) == 0 || paths[0] == "-":
		return ""
	case len(paths) == 1:
		return formatFileName(paths[0])
	}
	return formatFileName(paths[0]) + " and " + formatInteger(int64(len(paths)-1)) + " more"
}

// joinList joins phrases as in "a, b and c".
func joinList(phrases []string) string {
	if last := len(phrases) - 1; last > 0 {
		return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
	}
	return strings.Join(phrases, "")
}
