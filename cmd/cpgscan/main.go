// Command cpgscan finds CpG islands in genomes.
//
//	cpgscan genome.fa.gz > islands.bed
//
// Run cpgscan --help for the flags and subcommands.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/pipeline"
	"github.com/cpgscan/cpgscan/internal/outfile"
)

// Exit codes.
const (
	exitFailure = 1 // bad input or a failed write
	exitUsage   = 2
	exitSignal  = 128 // plus the signal's number, as in a shell
)

func main() {
	signal.Ignore(syscall.SIGPIPE) // A closed pipe then takes the path of any failed write.
	outfile.CleanUpOnSignal()
	tuneGarbageCollector()
	cmd, err := newRootCommand().ExecuteC()
	switch {
	case err == nil:
	case errors.Is(err, syscall.EPIPE):
		os.Exit(exitSignal + int(syscall.SIGPIPE))
	case errors.As(err, new(*pipeline.ConfigError)), errors.Is(err, annotate.ErrRange):
		fmt.Fprintf(os.Stderr, "cpgscan: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		os.Exit(exitUsage)
	default:
		fmt.Fprintln(os.Stderr, "cpgscan:", err)
		os.Exit(exitFailure)
	}
}

// tuneGarbageCollector keeps peak memory, which a cluster enforces, close to what is in
// use. Collecting often is cheap, since the heap is mostly buffers without pointers.
// The delay lets a small job finish without any collection.
func tuneGarbageCollector() {
	if os.Getenv("GOGC") == "" {
		time.AfterFunc(20*time.Millisecond, func() { debug.SetGCPercent(25) })
	}
}

// usageErrorf returns an error in the command line.
func usageErrorf(format string, args ...any) error {
	return &pipeline.ConfigError{Err: fmt.Errorf(format, args...)}
}
