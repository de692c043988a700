package species

import "math/bits"

// A windowSampler divides a span into windows of equal length and scores them in bit-reversed order, so that
// every prefix of the sample is spread evenly over the span. Call reset before the first window.
type windowSampler struct {
	scorer      *scorer
	span        []byte
	windowCount int    // in the whole span
	counter     uint   // Its bit reversal is the index of the next window.
	window      []byte // the window that was sampled last
	sampleCount int
	repeatCount int

	repeats         repeatDetector
	isDetectorReady bool // whether repeats has been reset for this span, which most short spans never need
}

// reset starts to sample from span, which has at least minSequenceLength bases, all of them known.
func (w *windowSampler) reset(scorer *scorer, span []byte) {
	windowCount := (len(span) + windowLength/2) / windowLength
	*w = windowSampler{scorer: scorer, span: span, windowCount: windowCount, repeats: w.repeats}
}

func (w *windowSampler) getMaxSampleCount() int { return min(w.windowCount, maxWindowCount) }

// hasNext reports whether another window may be sampled.
func (w *windowSampler) hasNext() bool { return w.sampleCount < w.getMaxSampleCount() }

// scoreNext samples the next window and returns the result of [scorer.scoreWindow] for it.
func (w *windowSampler) scoreNext() (logRatios scores) {
	shift := bits.LeadingZeros(uint(w.windowCount - 1))
	index := w.windowCount
	for ; index >= w.windowCount; w.counter++ {
		index = int(bits.Reverse(w.counter) >> shift)
	}
	getStart := func(index int) int64 { return int64(index) * int64(len(w.span)) / int64(w.windowCount) }
	w.window = w.span[getStart(index):getStart(index+1)]
	w.sampleCount++
	return w.scorer.scoreWindow(w.window)
}

// detectRepeat reports whether the last window repeats those for which detectRepeat was called before.
// It may be called once for each window.
func (w *windowSampler) detectRepeat() bool {
	if !w.isDetectorReady {
		w.repeats.reset(w.getMaxSampleCount())
		w.isDetectorReady = true
	}
	isRepeat := w.repeats.addWindow(w.window)
	if isRepeat {
		w.repeatCount++
	}
	return isRepeat
}

// estimateUniqueLength extrapolates the number of non-repetitive bases in the span from the windows sampled
// so far, of which there must be at least one.
func (w *windowSampler) estimateUniqueLength() int {
	return len(w.span) / w.sampleCount * (w.sampleCount - w.repeatCount)
}
