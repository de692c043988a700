//go:build unix

package outfile

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// flushSignals waits until the signals sent so far have reached their channels,
// by sending a harmless one after them. Signals with lower numbers go first.
func flushSignals() {
	last := make(chan os.Signal, 1)
	signal.Notify(last, syscall.SIGWINCH)
	defer signal.Stop(last) // waits for deliveries that are under way
	if syscall.Kill(os.Getpid(), syscall.SIGWINCH) == nil {
		select {
		case <-last:
		case <-time.After(time.Second):
		}
	}
}
