package species

import "slices"

const (
	// windowLength is short enough for a promoter, or for the intervals that hard masking leaves.
	windowLength    = 300
	minWindowLength = 100
	// maxWindowCount windows estimate a model's mean lead with a standard error of about 0.05 nats.
	maxWindowCount = 2048
)

// SampleWindows splits intervals of known bases into windows and returns at most limit of them, evenly
// spaced. The windows share memory with intervals. They vote in [Choose], and profiles are fitted to them.
func SampleWindows(intervals [][]byte, limit int) [][]byte {
	total := 0
	for _, bases := range intervals {
		total += (len(bases) + windowLength - minWindowLength) / windowLength
	}
	windows := make([][]byte, 0, min(total, limit))
	accumulator := 0 // As in Bresenham's algorithm, a window is taken whenever this reaches total.
	for _, bases := range intervals {
		for window := range slices.Chunk(bases, windowLength) {
			if len(window) < minWindowLength {
				continue
			}
			accumulator += limit
			if accumulator >= total {
				windows = append(windows, window)
				accumulator %= total
			}
		}
	}
	return windows
}
