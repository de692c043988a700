package position

import (
	"bytes"
	"math"
	"strconv"
)

// maxCoordinate is the largest value that floating-point notation holds exactly.
const maxCoordinate = 1 << 53

// ParseCoordinate parses a non-negative integer in a column of a table. Beside decimal
// digits it accepts integers as R and pandas write them, such as 2e+04 and 20000.0.
// It rejects 1.23E+08, which a spreadsheet has rounded, and 10.000, which may be ten thousand.
func ParseCoordinate(field []byte) (coordinate int64, ok bool) {
	for _, c := range field {
		if c-'0' > 9 {
			return parseFloatCoordinate(field)
		}
		coordinate = 10*coordinate + int64(c-'0')
		if coordinate > maxCoordinate {
			return 0, false
		}
	}
	return coordinate, len(field) > 0
}

func parseFloatCoordinate(field []byte) (coordinate int64, ok bool) {
	if field[0]-'0' > 9 || len(bytes.TrimLeft(field, "0123456789.e+")) > 0 || bytes.HasSuffix(field, []byte(".000")) {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(field), 64)
	if err != nil || value != math.Trunc(value) || value > maxCoordinate {
		return 0, false
	}
	return int64(value), true
}
