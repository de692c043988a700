//go:build linux || darwin

package main

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
)

// A terminal records what is written to a pseudo-terminal.
type terminal struct {
	sandbox
	tty    *os.File
	closed chan struct{}
	mu     sync.Mutex
	text   []byte
}

func newTerminal(t *testing.T, columns uint16) *terminal {
	control, tty, err := pty.Open()
	if err != nil {
		t.Skip(err)
	}
	term := &terminal{sandbox: newSandbox(t), tty: tty, closed: make(chan struct{})}
	term.must(pty.Setsize(control, &pty.Winsize{Rows: 24, Cols: columns}))
	go func() {
		_, _ = io.Copy(term, control) // It ends with an error when tty is closed.
		_ = control.Close()
		close(term.closed)
	}()
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.text = append(term.text, p...)
	return len(p), nil
}

func (term *terminal) String() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.text)
}

func (term *terminal) waitForText(pattern string) {
	term.waitUntil(pattern, func() bool { return regexp.MustCompile(pattern).MatchString(term.String()) })
}

// finish waits for cmd, and expects the screen to be left matching the pattern.
func (term *terminal) finish(cmd *exec.Cmd, code int, pattern string) {
	term.Helper()
	err := cmd.Wait()
	term.must(term.tty.Close())
	<-term.closed
	var screen []string
	for line := range strings.SplitSeq(term.String(), "\n") {
		var shown []rune
		for layer := range strings.SplitSeq(line, "\r") {
			top := []rune(layer)
			shown = append(top, shown[min(len(top), len(shown)):]...)
		}
		screen = append(screen, strings.TrimRight(string(shown), " "))
	}
	if got := strings.Join(screen, "\n"); getExitCode(err) != code || !regexp.MustCompile(pattern).MatchString(got) {
		term.Errorf("%v, with the screen\n%s\nwant exit code %d and %s", err, got, code, pattern)
	}
}

const summaryLine = `cpgscan: \d+ islands? in \d+ sequences?, .* without gaps, .*, [\d.]+ s\n`

func TestSummaryErasesTheBar(t *testing.T) {
	t.Parallel()
	const columns = 60
	term := newTerminal(t, columns)
	term.write("genome.fa", newIslandGenome(150_000))
	cmd := term.scan("genome.fa", "-t1")
	cmd.Stderr = term.tty
	rows, err := cmd.StdoutPipe() // Until it is read, the scan stands still.
	term.must(err)
	term.must(cmd.Start())
	term.waitForText(`\d+% \[=* *\] \d+ MB, [\d.]+ MB/s, \w+ left`)
	for bar := range strings.SplitSeq(term.String(), "\r") {
		if len([]rune(bar)) >= columns {
			t.Errorf("%q wraps", bar)
		}
	}
	_, err = io.Copy(io.Discard, rows)
	term.must(err)
	term.finish(cmd, 0, `^`+summaryLine+`$`)
}

func TestMessagesEraseTheBar(t *testing.T) {
	example := readFile(t, exampleGenome)
	for name, c := range map[string]struct {
		rest   string
		code   int
		screen string
	}{
		"note":  {example[1000:] + "\x00\x01\x02\x03", 0, `^cpgscan: standard input: [^\n]*\n` + summaryLine + `$`},
		"error": {"", 1, `^cpgscan: standard input: [^\n]*\n$`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := newTerminal(t, 80)
			cmd := term.scan("-")
			cmd.Stderr = term.tty
			feed, err := cmd.StdinPipe()
			term.must(err)
			term.must(cmd.Start())
			_, err = io.WriteString(feed, example[:1000])
			term.must(err)
			term.waitForText(`B/s`)
			_, err = io.WriteString(feed, c.rest)
			term.must(err)
			term.must(feed.Close())
			term.finish(cmd, c.code, c.screen)
		})
	}
}

func TestLongRunsWithoutABar(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, screen string }{
		"quiet":              {`"$@" --quiet > /dev/null`, `^$`},
		"log":                {`"$@" 2>&1 > /dev/null | cat`, `^` + summaryLine + `$`},
		"rows on the screen": {`"$@"`, `^r0\t0\t60\t.*\n` + summaryLine + `$`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := newTerminal(t, 80)
			cmd := term.wrapInShell(c.script, term.scan("-"))
			cmd.Stdout, cmd.Stderr = term.tty, term.tty
			feed, err := cmd.StdinPipe()
			term.must(err)
			term.must(cmd.Start())
			_, err = io.WriteString(feed, newIslandGenome(1))
			term.must(err)
			time.Sleep(progressDelay + 2*progressInterval)
			term.must(feed.Close())
			term.finish(cmd, 0, c.screen)
			if text := term.String(); strings.Count(text, "\r") != strings.Count(text, "\r\n") {
				t.Errorf("a line was redrawn: %q", text)
			}
		})
	}
}

func TestRejectionsAtATerminal(t *testing.T) {
	for line, screen := range map[string]string{
		"":                           `(?s)Usage:.*name a genome`,
		"- -f bigbed":                `^cpgscan: bigbed is binary`,
		"- -f bigbed -o /dev/stdout": `^cpgscan: bigbed is binary`,
	} {
		term := newTerminal(t, 80)
		cmd := term.command("cpgscan", strings.Fields(line)...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = term.tty, term.tty, term.tty
		term.must(cmd.Start())
		term.finish(cmd, 2, screen)
	}
}
