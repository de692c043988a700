package outfile

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// pendingSignals keeps a copy of a fatal signal, for Commit to see.
var pendingSignals = make(chan os.Signal, 1)

// CleanUpOnSignal makes SIGINT, SIGTERM and SIGHUP remove all unfinished files
// before they end the process. It is for main to call, once.
func CleanUpOnSignal() {
	caught := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(caught, s)
			signal.Notify(pendingSignals, s)
		}
	}
	go func() {
		s := <-caught
		temporaries.Lock() // It is never unlocked.
		for f := range temporaries.files {
			removeTemporary(f)
		}
		// Terminating by the signal itself also stops a shell loop that runs the process.
		signal.Reset(s)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(128 + int(s.(syscall.Signal)))
	}()
}

// blockIfSignalled does not return if a fatal signal has been sent. A signal to a
// whole pipeline also ends the program that feeds this one, and the input that it
// truncates can reach its end before the signal has been handled.
func blockIfSignalled() {
	flushSignals()
	if len(pendingSignals) > 0 {
		select {}
	}
}
