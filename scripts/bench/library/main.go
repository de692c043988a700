// Command library runs the library calls that the benchmark script times.
//
//	library decompress FILE          the third-party or standard decompressor alone, on one goroutine
//	library scan FILE                annotate.Annotator.Regions
//	library read FILE                package fasta alone
//	library TASK STATES SYMBOLS      prints the nanoseconds per symbol, on one core
//
// TASK is viterbi, posteriors or baum-welch, on a random dense model, or sparse,
// for Viterbi with three edges per state.
package main

import (
	"fmt"
	"os"
	"strconv"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "library:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch len(args) {
	case 2:
		return runFileTask(args[0], args[1])
	case 3:
		stateCount, err := strconv.Atoi(args[1])
		if err != nil {
			return err
		}
		length, err := strconv.Atoi(args[2])
		if err != nil {
			return err
		}
		return runModelTask(args[0], stateCount, length)
	}
	return fmt.Errorf("unexpected arguments %q", args)
}
