package tables

import (
	"fmt"
	"slices"
)

// A Window is hmm.Window: Obs[From:To] between two overlaps with its neighbours. An empty
// overlap marks an end of the sequence.
type Window struct {
	Obs      []byte
	From, To int
}

// NewFullWindow returns the window that covers all of a sequence.
func NewFullWindow(obs []byte) Window { return Window{obs, 0, len(obs)} }

// IsFirst reports whether the sequence begins with w.
func (w *Window) IsFirst() bool { return w.From == 0 }

// IsLast reports whether the sequence ends with w.
func (w *Window) IsLast() bool { return w.To == len(w.Obs) }

// Len returns the length without the overlaps.
func (w *Window) Len() int { return w.To - w.From }

// A PositionError reports the first position through which no path passes.
type PositionError struct {
	Pos int64
	// Invalid is set if the cause is Symbol, which is out of range.
	Invalid bool
	Symbol  byte
}

func (e PositionError) Error() string { return fmt.Sprintf("no path through position %d", e.Pos) }

// NewNoPathError returns the PositionError of a position that the model gives probability zero.
func NewNoPathError(pos int) error { return PositionError{Pos: int64(pos)} }

// ShiftPosition returns err with its position, if it has one, increased by offset.
func ShiftPosition(err error, offset int64) error {
	if e, ok := err.(PositionError); ok { //nolint:errorlint // No engine wraps it.
		e.Pos += offset
		return e
	}
	return err
}

// Resize returns a slice of n elements with undefined values, reusing s if its capacity suffices.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
