package bbi

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/cpgscan/cpgscan/bed"
)

var le = binary.LittleEndian

const (
	bigBedMagic = 0x8789F2EB
	bigWigMagic = 0x888FFC26
)

// A format holds the parameters that differ between kinds of file.
type format struct {
	name              string
	magic             uint32
	fields, bedFields uint16 // all columns, and those that BED defines
	autoSQL           string
	zoomShift         int // the finest zoom level has bins of 1<<zoomShift positions
}

// Rows of bigBed are kilobases apart or more, and values of bigWig tens of bases.
const (
	bigBedZoomShift = 16
	bigWigZoomShift = 10
)

// NewRegionWriter returns a writer of bigBed 6+: the columns of [bed.NewWriter],
// the statistics, and the extra columns. In the autoSql, an underscore replaces each character
// of a column name other than an ASCII letter or digit, and x_ precedes a name that does not start
// with a letter.
func NewRegionWriter(w io.WriteSeeker, extra ...bed.Column) *Writer[bed.Region] {
	columns := bed.BigBedColumns(extra...)
	f := format{"bigBed", bigBedMagic, uint16(6 + len(columns)), 6, formatRegionSQL(columns), bigBedZoomShift}
	return newWriter(w, f, func(b []byte, r bed.Region) (bed.Interval, []byte, error) {
		b = r.AppendFields(b)
		for i := range columns {
			start := len(b) + 1
			b = columns[i].AppendField(b, r)
			if err := checkRange(&columns[i], b[start:]); err != nil {
				return r.Interval, b, fmt.Errorf("%s %d-%d: %w", r.Chrom, r.Start, r.End, err)
			}
		}
		return r.Interval, append(b, 0), nil
	})
}

// checkRange returns an error if value does not fit the autoSql type uint that is declared for
// column, since readers would truncate it.
func checkRange(column *bed.Column, value []byte) error {
	if column.Type != bed.Uint32 || column.Optional {
		return nil
	}
	if _, err := strconv.ParseUint(string(value), 10, 32); err != nil {
		return fmt.Errorf("%s is %s, expected an integer from 0 to 2^32-1", column.Name, value)
	}
	return nil
}

// NewZoneWriter returns a writer of bigBed 9: the columns of [bed.NewZoneWriter].
func NewZoneWriter(w io.WriteSeeker) *Writer[bed.Zone] {
	f := format{"bigBed", bigBedMagic, 9, 9, zoneSQL, bigBedZoomShift}
	return newWriter(w, f, func(b []byte, z bed.Zone) (bed.Interval, []byte, error) {
		return z.Interval, append(z.AppendFields(b), 0), nil
	})
}

// NewValueWriter returns a writer of bigWig, which stores values as float32.
func NewValueWriter(w io.WriteSeeker) *Writer[bed.Value] {
	f := format{name: "bigWig", magic: bigWigMagic, zoomShift: bigWigZoomShift}
	return newWriter(w, f, func(b []byte, v bed.Value) (bed.Interval, []byte, error) {
		return v.Interval, le.AppendUint32(b, math.Float32bits(float32(v.Value))), nil
	})
}
