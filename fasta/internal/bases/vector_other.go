//go:build (!amd64 && !arm64) || noasm

package bases

// vectorTable does nothing where there is no SIMD kernel.
type vectorTable struct{}

func (*vectorTable) fill(*[256]uint16, Case) {}

func (*vectorTable) lines(_, _ []byte, _ bool) (written, read, lines int) { return 0, 0, 0 }
