package methylation

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/internal/position"
)

// A cell is one field of a line.
type cell struct {
	value      float64 // NaN for a missing value; undefined for text
	start, end uint32  // the byte range in the line, without quotes
	decimals   uint8   // the number of digits after the decimal separator
	syntax     syntax
}

// A syntax is a set of the forms that [splitLine] distinguishes.
type syntax uint8

const (
	integerSyntax syntax = 1 << iota // digits
	decimalSyntax                    // digits, a decimal point or comma, and digits
	otherSyntax
	anySyntax = integerSyntax | decimalSyntax | otherSyntax
)

// maxDigits is the number of decimal digits that always fit in an int64.
const maxDigits = 18

// splitLine returns the cells of line, in the memory of buffer if it suffices, and converts plain
// numbers in the same pass. Both tabs and spaces separate cells, since modkit has used both in one
// row. The quotes that R and spreadsheets put around a cell are removed.
func splitLine(buffer []cell, line []byte) []cell {
	maxCount := len(line)/2 + 1
	cells, count := slices.Grow(buffer[:0], maxCount)[:maxCount], 0
	for i, length := uint(0), uint(len(line)); i < length; i++ {
		c, start := &cells[count], i
		var mantissa int64
		for ; i < length && line[i]-'0' <= 9; i++ {
			mantissa = 10*mantissa + int64(line[i]-'0')
		}
		if (i >= length || line[i] <= ' ') && i-start <= maxDigits {
			if i > start {
				c.start, c.end, c.decimals, c.syntax = uint32(start), uint32(i), 0, integerSyntax
				c.value = float64(mantissa)
				count++
			}
			continue
		}
		if i > start && i < length && (line[i] == '.' || line[i] == ',') {
			separator := i
			for i++; i < length && line[i]-'0' <= 9; i++ {
				mantissa = 10*mantissa + int64(line[i]-'0')
			}
			if (i >= length || line[i] <= ' ') && i-start <= maxDigits {
				c.start, c.end, c.decimals, c.syntax = uint32(start), uint32(i), uint8(i-separator-1), decimalSyntax
				c.value = float64(mantissa) / math.Pow10(int(c.decimals))
				count++
				continue
			}
		}
		i = findSeparator(line, i)
		c.start, c.end, c.syntax = uint32(start), uint32(i), otherSyntax
		if line[start] == '"' && i-start >= 2 && line[i-1] == '"' {
			c.start, c.end = c.start+1, c.end-1
		}
		if c.end > c.start {
			count++
		}
	}
	return cells[:count]
}

// findSeparator returns the index of the first space or control character from i, or the length of
// line. It tests eight bytes at a time.
func findSeparator(line []byte, i uint) uint {
	const ones = 0x0101010101010101
	for ; i+8 <= uint(len(line)); i += 8 {
		word := binary.LittleEndian.Uint64(line[i:])
		if separators := (word - ('!' * ones)) &^ word & (0x80 * ones); separators != 0 {
			return i + uint(bits.TrailingZeros64(separators))/8
		}
	}
	for i < uint(len(line)) && line[i] > ' ' {
		i++
	}
	return i
}

// A cellType is the set of values that a column permits.
type cellType struct {
	expected string  // describes the values in error messages
	syntax   syntax  // the forms that are valid, up to max, without a call of parse
	max      float64 // the largest valid value
	// parse validates a cell of any other form, and sets its value if it is a number. It must not
	// change an invalid cell, which another format may accept.
	parse func(c *cell, text []byte) bool
}

var (
	textType       = cellType{syntax: anySyntax, max: math.Inf(1)}
	positionType   = newIntegerType("a position", maxPosition)
	countType      = newIntegerType("a read count", maxReads)
	scoreType      = newIntegerType("a score", maxScore)
	percentageType = newLevelType("a percentage", 100)
	fractionType   = newLevelType("a fraction", 1)

	strandType    = newEnumType("+", "-", ".")
	directionType = newEnumType("F", "R", "+", "-")
	baseType      = newEnumType("C", "G")
	contextType   = newEnumType("CG", "CHG", "CHH")
	haplotypeType = newEnumType(allHaplotypes, "hap1", "hap2")

	nucleotidesType = cellType{expected: "nucleotides", parse: func(_ *cell, text []byte) bool {
		return !slices.ContainsFunc(text, func(letter byte) bool { return letter < 'A' })
	}}
	strandDetailsType = cellType{expected: "C:BETA:READS,G:BETA:READS", parse: func(_ *cell, text []byte) bool {
		return bytes.HasPrefix(text, []byte("C:")) && bytes.Contains(text, []byte(",G:"))
	}}
)

const (
	// maxScore is the largest score of BED.
	maxScore = 1000
	// allHaplotypes marks the rows of PacBio's formats that count all reads.
	allHaplotypes = "Total"
)

func newIntegerType(noun string, limit int64) cellType {
	return cellType{
		expected: noun + ": an integer from 0 to " + strconv.FormatInt(limit, 10),
		syntax:   integerSyntax,
		max:      float64(limit),
		parse: func(c *cell, text []byte) bool {
			value, ok := position.ParseCoordinate(text)
			if !ok || value > limit {
				return false
			}
			c.value = float64(value)
			return true
		},
	}
}

// newLevelType returns the type of the numbers from 0 to limit, which may be missing.
func newLevelType(noun string, limit float64) cellType {
	return cellType{
		expected: noun + " from 0 to " + strconv.FormatFloat(limit, 'f', -1, 64),
		syntax:   integerSyntax | decimalSyntax,
		max:      limit,
		parse: func(c *cell, text []byte) bool {
			number := strings.ToLower(strings.Replace(string(text), ",", ".", 1))
			if number == "." || number == "na" || number == "nan" || number == "-nan" {
				c.value = math.NaN()
				return true
			}
			value, err := strconv.ParseFloat(number, 64)
			if err != nil || value < 0 || value > limit || math.IsNaN(value) {
				return false
			}
			c.value, c.decimals = value, countDecimals(number)
			return true
		},
	}
}

// countDecimals returns the number of decimal places that a number such as 1.25e-3 specifies.
func countDecimals(number string) uint8 {
	mantissa, exponentText, _ := strings.Cut(number, "e")
	_, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.Atoi(exponentText) // The exponent is 0 if it is absent.
	return uint8(min(max(len(fraction)-exponent, 0), maxDigits))
}

func newEnumType(values ...string) cellType {
	return cellType{
		expected: "one of " + strings.Join(values, " "),
		parse: func(_ *cell, text []byte) bool {
			for _, value := range values {
				// Most values are one letter, for which this avoids the cost of a string comparison.
				if value[0] == text[0] && len(value) == len(text) && (len(text) == 1 || value == string(text)) {
					return true
				}
			}
			return false
		},
	}
}
