package main

import (
	"os"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
)

const maxThreads = 1 << 15

func addThreadsFlag(cmd *cobra.Command, n *int) {
	cmd.Flags().VarP(newIntValue(n, 1, maxThreads), "threads", "t",
		"use `N` CPUs (default: those that this job was given)")
}

// limitThreads holds the whole process to n CPUs, and returns n. For 0 it takes
// the minimum of what Slurm, the cgroup and the affinity mask allow.
func limitThreads(n int) int {
	allowed := runtime.GOMAXPROCS(0) // The runtime knows of the last two.
	if n == 0 {
		n = min(allowed, runtime.NumCPU())
		// Slurm sets the first only for a job with --cpus-per-task.
		for _, name := range []string{"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"} {
			if given, err := strconv.Atoi(os.Getenv(name)); err == nil && given > 0 {
				n = min(n, given)
			}
		}
	}
	if limit := min(n, allowed); limit < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(limit)
	}
	return n
}
