//go:build linux || darwin

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// wrapInShell prepares cmd to be run by a shell, as "$@" in the script.
func (s sandbox) wrapInShell(script string, cmd *exec.Cmd) *exec.Cmd {
	return s.command("sh", append([]string{"-c", script, "sh"}, cmd.Args...)...)
}

func TestFileSizeLimitChangesNoFile(t *testing.T) {
	forEachOutput(t, func(s sandbox, out outputKind) {
		s.write("large.fa", newIslandGenome(5000)) // fills the writers' buffers during the scan
		s.write(out.file, "older")
		before := s.readFiles()
		for _, genome := range []string{"genome.fa", "large.fa"} {
			cmd := s.wrapInShell(`ulimit -f 1; exec "$@"`, s.scan(genome, out.flag, out.file))
			s.run(cmd, 1, "cannot write "+out.file+": file too large")
			s.assertFiles(before)
		}
	})
}

func TestFullDeviceChangesNoOtherFile(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	forEachOutput(t, func(s sandbox, out outputKind) {
		s.must(os.Symlink("/dev/full", s.path(out.file)))
		s.write("other.bed", "older")
		s.write("other.json", "older")
		before := s.readFiles()
		cmd := s.scan("genome.fa", "-o", "other.bed", "--stats", "other.json", out.flag, out.file)
		s.run(cmd, 1, "cannot write "+out.file+": no space left")
		s.assertFiles(before)
	})
	s := newSandbox(t)
	s.write("genome.fa", newIslandGenome(1))
	s.write("truth.bed", "older")
	before := s.readFiles()
	for _, line := range []string{"-m durbin genome.fa", "model", "model eddy",
		"simulate --length 100 --truth truth.bed"} {
		s.run(s.command("sh", "-c", "cpgscan "+line+" > /dev/full"), 1, "no space left")
	}
	s.assertFiles(before)
}

// startScan returns the input of cmd once cmd has begun an output file.
func (s sandbox) startScan(cmd *exec.Cmd) io.WriteCloser {
	// Signals that this process ignores, as in a background job, would be ignored by cmd.
	handled := make(chan os.Signal, 1)
	signal.Notify(handled, syscall.SIGINT, syscall.SIGHUP)
	defer signal.Stop(handled)

	feed, err := cmd.StdinPipe()
	s.must(err)
	s.must(cmd.Start())
	_, err = io.WriteString(feed, newIslandGenome(300))
	s.must(err)
	s.waitUntil("a temporary file", func() bool {
		unfinished, _ := filepath.Glob(s.path(".cpgscan-*.tmp"))
		return len(unfinished) > 0
	})
	return feed
}

func (s sandbox) assertKilledBy(cmd *exec.Cmd, expected syscall.Signal) {
	s.Helper()
	if err := cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != expected {
		s.Errorf("the run ended with %v, expected %v", err, expected)
	}
}

func TestSignalChangesNoFile(t *testing.T) {
	forEachOutput(t, func(s sandbox, out outputKind) {
		s.write(out.file, "older")
		before := s.readFiles()
		for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			for _, wholePipeline := range []bool{false, true} {
				cmd := s.scan("-t1", "-", out.flag, out.file)
				feed := s.startScan(cmd)
				s.must(cmd.Process.Signal(sig))
				if wholePipeline { // The input ends early, and looks complete.
					s.must(feed.Close())
				}
				s.assertKilledBy(cmd, sig)
				s.assertFiles(before)
			}
		}
	})
}

// A directory that takes an output's name during the scan makes its rename fail, as
// another user's file in a sticky directory or a bind-mounted one does.
func TestFailedRenameChangesNoFile(t *testing.T) {
	for _, blocked := range []string{"first.bed", "context.bb", "stats.json"} {
		s := newSandbox(t)
		s.write("older.tsv", "older")
		s.write("older.bw", "older")
		expected := s.readFiles()
		cmd := s.scan("-", "-o", "first.bed", "-o", "older.tsv", "--context", "context.bb", "--posterior", "older.bw",
			"--stats", "stats.json")
		var stderr strings.Builder
		cmd.Stderr = &stderr
		feed := s.startScan(cmd)
		s.waitUntil("all outputs", func() bool {
			unfinished, _ := filepath.Glob(s.path(".cpgscan-*.tmp"))
			return len(unfinished) >= 4
		})
		s.must(os.Mkdir(s.path(blocked), 0o777))
		expected[blocked] = os.ModeDir.String()
		s.must(feed.Close())
		if err := cmd.Wait(); getExitCode(err) != 1 || !strings.Contains(stderr.String(), "cannot write "+blocked) {
			t.Errorf("%s: %v and %q", blocked, err, &stderr)
		}
		s.assertFiles(expected)
	}
}

func TestFileSystemWithoutSync(t *testing.T) {
	s := newSandbox(t)
	const strace = `strace -f -o /dev/null -e trace=fsync -e inject=fsync:error=`
	if err := s.command("sh", "-c", strace+"EIO true").Run(); err != nil {
		t.Skip("strace does not run:", err)
	}
	s.write("genome.fa", newIslandGenome(1))
	s.run(s.wrapInShell(strace+`EIO "$@"`, s.scan("genome.fa", "-o", "out.bed")), 1,
		"cannot write out.bed: input/output error")
	s.output(s.wrapInShell(strace+`EINVAL "$@"`, s.scan("genome.fa", "-o", "out.bed")))
	if got := s.read("out.bed"); !strings.HasPrefix(got, "r0\t0\t60\t") {
		t.Errorf("out.bed holds %q", got)
	}
}

func TestIgnoredHangupStaysIgnored(t *testing.T) {
	s := newSandbox(t)
	cmd := s.wrapInShell(`trap "" HUP; exec "$@"`, s.scan("-", "-o", "out.bed"))
	feed := s.startScan(cmd)
	s.must(cmd.Process.Signal(syscall.SIGHUP))
	s.must(feed.Close())
	s.must(cmd.Wait())
	if rows := strings.Count(s.read("out.bed"), "\n"); rows != 300 {
		t.Errorf("%d rows, expected 300", rows)
	}
}

func TestClosedPipeEndsTheRunQuietly(t *testing.T) {
	s := newSandbox(t)
	s.write("genome.fa", newIslandGenome(50_000))
	s.write("context.bed", "older")
	before := s.readFiles()
	for _, cmd := range []*exec.Cmd{
		s.scan("genome.fa", "--context", "context.bed"),
		s.scan("genome.fa", "-o", "/dev/stdout"),
		s.command("cpgscan", "simulate", "--length", "1000000000000", "--truth", "context.bed"),
	} {
		var stderr strings.Builder
		cmd.Stderr = &stderr
		rows, err := cmd.StdoutPipe()
		s.must(err)
		s.must(cmd.Start())
		_, err = bufio.NewReader(rows).ReadString('\n')
		s.must(err)
		s.must(rows.Close())
		if err := cmd.Wait(); getExitCode(err) != 141 || stderr.Len() > 0 {
			t.Errorf("%q: %v and %q, expected exit code 141 and no message", cmd.Args, err, &stderr)
		}
		s.assertFiles(before)
	}
}

// Each case puts something under the output's name, and the bytes that a plain
// file would get must arrive in the file "got".
func TestPipesDevicesAndLinks(t *testing.T) {
	forEachOutput(t, func(s sandbox, out outputKind) {
		scan := s.scan("genome.fa", "-q", "-o", os.DevNull, out.flag, out.file)
		s.output(scan)
		result := s.read(out.file)
		for name, script := range map[string]string{
			"stdout to a pipe":   `ln -s /dev/stdout $out; "$@" | cat > got`,
			"stdout to a file":   `ln -s /dev/stdout $out; "$@" > got`,
			"another descriptor": `ln -s /dev/fd/3 $out; exec 3> f 4< f; rm f; "$@"; cat <&4 > got`,
			"a named pipe":       `mkfifo $out; cat $out > got & "$@"; wait; test -p $out`,
			"a link":             `echo older > got; ln -s got $out; "$@"; test -L $out`,
			"a dangling link":    `ln -s got $out; "$@"; test -L $out`,
			"links among directories": `mkdir -p a/b; ln -s a/b c; ln -s ../../got a/b/d; ln -s c/d $out
				"$@"; test -L a/b/d; rm -r a c`,
		} {
			s.Log(name)
			s.must(os.RemoveAll(s.path(out.file)))
			s.must(os.RemoveAll(s.path("got")))
			expected := s.readFiles()
			s.output(s.wrapInShell("set -e; out="+out.file+"; "+script+"; rm $out", scan))
			expected["got"] = result
			s.assertFiles(expected)
		}
	})
}

func TestStandardOutputIsAppendedTo(t *testing.T) {
	s := newSandbox(t)
	s.write("genome.fa", newIslandGenome(1))
	s.write("all.bed", "older\n")
	s.output(s.wrapInShell(`"$@" >> all.bed`, s.scan("genome.fa", "-o", "/dev/stdout")))
	if got := s.read("all.bed"); !strings.HasPrefix(got, "older\nr0\t0\t60\t") {
		t.Errorf("all.bed holds %q", got)
	}
}
