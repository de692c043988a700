package main

import (
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// countCPUs runs a scan under a shell script and returns how many threads may run
// Go code at once, as the runtime's scheduler trace gives it.
func (s sandbox) countCPUs(script string) int {
	cmd := s.wrapInShell("exec 2> trace; "+script, s.scan("-", "-o", "out.bed"))
	cmd.Env = slices.DeleteFunc(append(cmd.Env, "GODEBUG=schedtrace=5"), func(v string) bool {
		return strings.HasPrefix(v, "GOMAXPROCS=") || strings.HasPrefix(v, "SLURM_")
	})
	feed := s.startScan(cmd)
	traces := func() [][]string {
		return regexp.MustCompile(`gomaxprocs=(\d+) `).FindAllStringSubmatch(s.read("trace"), -1)
	}
	next := len(traces()) + 1 // One may have been under way.
	s.waitUntil("a trace", func() bool { return len(traces()) > next })
	s.must(feed.Close())
	s.must(cmd.Wait())
	n, err := strconv.Atoi(traces()[next][1])
	s.must(err)
	return n
}

func TestCPUsByFlagAndSlurm(t *testing.T) {
	s := newSandbox(t)
	all := s.countCPUs(`"$@"`)
	if all < 2 {
		t.Skip("there is one CPU")
	}
	for script, expected := range map[string]int{
		`"$@" --threads 1`:                                1,
		`"$@" --threads 30000`:                            all,
		`SLURM_CPUS_PER_TASK=1 "$@"`:                      1,
		`SLURM_CPUS_PER_TASK=1 "$@" --threads 2`:          2,
		`SLURM_CPUS_PER_TASK=30000 "$@"`:                  all,
		`SLURM_CPUS_ON_NODE=1 "$@"`:                       1,
		`SLURM_CPUS_ON_NODE=2 SLURM_CPUS_PER_TASK=1 "$@"`: 1,
		`SLURM_CPUS_PER_TASK=0 "$@"`:                      all,
		`SLURM_CPUS_PER_TASK=many "$@"`:                   all,
	} {
		if got := s.countCPUs(script); got != expected {
			t.Errorf("%s uses %d CPUs, expected %d", script, got, expected)
		}
	}
}

func TestCPUsByAffinity(t *testing.T) {
	s := newSandbox(t)
	runtime.LockOSThread() // A child inherits the mask of the thread that starts it.
	defer runtime.UnlockOSThread()
	var allowed, one unix.CPUSet
	s.must(unix.SchedGetaffinity(0, &allowed))
	for cpu := 0; one.Count() == 0; cpu++ {
		if allowed.IsSet(cpu) {
			one.Set(cpu)
		}
	}
	s.must(unix.SchedSetaffinity(0, &one))
	defer func() { s.must(unix.SchedSetaffinity(0, &allowed)) }()
	for _, script := range []string{`"$@"`, `SLURM_CPUS_PER_TASK=8 "$@"`, `GOMAXPROCS=8 "$@"`} {
		if got := s.countCPUs(script); got != 1 {
			t.Errorf("%s uses %d CPUs, expected 1", script, got)
		}
	}
}
