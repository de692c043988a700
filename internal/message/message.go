// Package message formats values for text that users read.
package message

import (
	"fmt"
	"strings"
)

// Pluralize returns the form of a regular English noun that follows count.
func Pluralize[T int | int64](count T, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// FormatCount returns count followed by the matching form of noun, such as "3 islands".
func FormatCount[T int | int64](count T, noun string) string {
	return fmt.Sprint(count, " ", Pluralize(count, noun))
}

// FormatLength returns a number of bases, from a million on as megabases.
func FormatLength(bases int64) string {
	if bases < 1e6 {
		return FormatCount(bases, "base")
	}
	return fmt.Sprintf("%.1f Mb", float64(bases)/1e6)
}

// QuoteShell joins arguments into a line from which a POSIX shell reads them back unchanged.
func QuoteShell(arguments ...string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_"
	quoted := make([]string, len(arguments))
	for i, argument := range arguments {
		if argument == "" || strings.Trim(argument, safe) != "" {
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		quoted[i] = argument
	}
	return strings.Join(quoted, " ")
}
