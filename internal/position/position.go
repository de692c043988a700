// Package position parses genomic coordinates, and regions in the syntax of samtools.
package position

import (
	"math"
	"strconv"
	"strings"
)

// OpenEnd is the end of a range that runs to the end of its sequence.
const OpenEnd = math.MaxInt64

// SplitRegion splits NAME:RANGE at its last colon.
func SplitRegion(text string) (name, rangeText string, ok bool) {
	i := strings.LastIndexByte(text, ':')
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+1:], true
}

// TrimBraces removes the braces that separate a name from its range.
func TrimBraces(name string) string {
	if len(name) > 2 && name[0] == '{' && name[len(name)-1] == '}' {
		return name[1 : len(name)-1]
	}
	return name
}

// ParseRange parses FROM-TO, in which a missing FROM is 1 and a missing TO or -TO is
// [OpenEnd]. A number may be written as 1500, 1,500, 1.5k or 15e2, with M and G
// as well as k; a fraction of a base is dropped.
func ParseRange(text string) (from, to int64, ok bool) {
	from, rest := cutNumber(strings.TrimLeft(text, " "), 1)
	if rest == "" {
		return from, OpenEnd, true
	}
	rest, ok = strings.CutPrefix(rest, "-")
	to, rest = cutNumber(rest, OpenEnd)
	return from, to, ok && rest == "" && text != "-"
}

// cutNumber parses the number at the start of text. Without one it returns defaultValue.
func cutNumber(text string, defaultValue int64) (n int64, rest string) {
	integer, rest := cutLeading(strings.TrimPrefix(text, "+"), "0123456789,")
	var fraction string
	if after, ok := strings.CutPrefix(rest, "."); ok {
		fraction, rest = cutLeading(after, "0123456789")
	}
	digits := strings.ReplaceAll(integer, ",", "") + fraction
	power, rest := cutExponent(rest)
	if digits == "" {
		return defaultValue, text
	}
	power -= len(fraction)
	if power >= 0 {
		digits += strings.Repeat("0", power)
	} else {
		digits = "0" + digits[:max(0, len(digits)+power)]
	}
	n, err := strconv.ParseInt(digits, 10, 62) // Sums of these do not overflow.
	if err != nil {
		return defaultValue, text
	}
	return n, rest
}

// cutExponent parses the unit or exponent at the start of text as a power of ten.
func cutExponent(text string) (power int, rest string) {
	if text == "" {
		return 0, text
	}
	if i := strings.IndexByte("kKmMgG", text[0]); i >= 0 {
		return 3 * (i/2 + 1), text[1:]
	}
	if len(text) > 1 && (text[0] == 'e' || text[0] == 'E') {
		_, rest = cutLeading(text[2:], "0123456789")
		if power, err := strconv.ParseInt(text[1:len(text)-len(rest)], 10, 8); err == nil {
			return int(power), rest
		}
	}
	return 0, text
}

func cutLeading(text, chars string) (prefix, rest string) {
	rest = strings.TrimLeft(text, chars)
	return text[:len(text)-len(rest)], rest
}
