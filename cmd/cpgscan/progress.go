package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const (
	progressDelay    = 500 * time.Millisecond // a shorter run shows no bar
	progressInterval = 100 * time.Millisecond
)

// showProgress keeps a bar on standard error, if that is a terminal, until stop
// is called and erases it.
func showProgress(cmd *cobra.Command, getProgress func() (done, total int64)) (stop func()) {
	if isQuiet(cmd) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	line, startTime := new(progressLine), time.Now()
	cmd.SetErr(line)

	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-time.After(wait):
				done, total := getProgress()
				columns, _, _ := term.GetSize(int(os.Stderr.Fd())) // 0 if it is not known
				line.draw(formatBar(done, total, time.Since(startTime), cmp.Or(columns, 80)))
			case <-stopped:
				_, _ = line.Write(nil)
				return
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}

// formatBar returns a line narrower than the terminal, since one that wraps cannot be
// redrawn. The total is 0 for a pipe, which has a rate but no time left.
//
// It is drawn here because schollz/progressbar links a web server, whose start-up
// costs a small job more than its scan.
func formatBar(done, total int64, elapsed time.Duration, columns int) string {
	line := fmt.Sprintf("%.0f MB, %.1f MB/s", float64(done)/1e6, float64(done)/1e6/elapsed.Seconds())
	if done > 0 && done <= total {
		fraction := float64(done) / float64(total)
		left := time.Duration(float64(elapsed) * (1/fraction - 1)).Round(time.Second)
		const textWidth = 45 // columns beside the bar
		width := min(max(columns-textWidth, 1), 30)
		line = fmt.Sprintf("%3.0f%% [%-*s] %s, %v left",
			100*fraction, width, strings.Repeat("=", int(fraction*float64(width))), line, left)
	}
	return line[:min(len(line), columns-1)]
}

// A progressLine shares standard error between a bar and messages.
type progressLine struct {
	mu    sync.Mutex
	width int // of the bar that is displayed
}

func (l *progressLine) draw(bar string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.width = max(l.width, len(bar))
	fmt.Fprintf(os.Stderr, "\r%-*s", l.width, bar)
}

// Write erases the bar and prints a message in its place.
func (l *progressLine) Write(message []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", l.width, "")
		l.width = 0
	}
	return os.Stderr.Write(message)
}
