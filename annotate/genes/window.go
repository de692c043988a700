package genes

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cpgscan/cpgscan/bed"
)

// MaxWindowExtent is the limit in bases on each side of a [Window]. A scan under a selection
// delivers only the islands within this distance of it, so a wider promoter could miss its island.
const MaxWindowExtent = bed.MaxShelfDistance

// ErrWindow is wrapped by the error for an invalid [Window].
var ErrWindow = errors.New("invalid promoter window")

// A Window defines a promoter: a transcription start with the given numbers of bases before and
// after it, in the direction of transcription.
type Window struct{ Upstream, Downstream int64 }

// DefaultWindow returns the window of 500 bases on each side.
func DefaultWindow() Window { return Window{Upstream: 500, Downstream: 500} }

// ParseWindow parses and validates "UPSTREAM,DOWNSTREAM".
func ParseWindow(text string) (Window, error) {
	upstreamText, downstreamText, _ := strings.Cut(text, ",")
	upstream, upstreamErr := strconv.ParseInt(strings.TrimSpace(upstreamText), 10, 64)
	downstream, downstreamErr := strconv.ParseInt(strings.TrimSpace(downstreamText), 10, 64)
	if upstreamErr != nil || downstreamErr != nil {
		return Window{}, fmt.Errorf("%w %.40q: expected bases upstream and downstream, as in 2000,500", ErrWindow, text)
	}
	window := Window{Upstream: upstream, Downstream: downstream}
	return window, window.Validate()
}

// String returns w in the form that [ParseWindow] reads.
func (w Window) String() string { return fmt.Sprintf("%d,%d", w.Upstream, w.Downstream) }

// Validate returns an error unless both sides are from 0 to [MaxWindowExtent].
func (w Window) Validate() error {
	if min(w.Upstream, w.Downstream) < 0 || w.getMaxExtent() > MaxWindowExtent {
		return fmt.Errorf("%w %v: expected 0 to %d bases on each side", ErrWindow, w, MaxWindowExtent)
	}
	return nil
}

func (w Window) getMaxExtent() int64 { return max(w.Upstream, w.Downstream) }
