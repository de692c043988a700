package main

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/internal/fixture"
)

func TestOnlyTheNamedFileIsMade(t *testing.T) {
	forEachOutput(t, func(s sandbox, out outputKind) {
		expected := s.readFiles()
		s.output(s.scan("genome.fa", out.flag, out.file))
		if expected[out.file] = s.read(out.file); expected[out.file] == "" {
			s.Error("the output is empty")
		}
		s.assertFiles(expected)

		s.write(out.file, expected[out.file]+"older and longer")
		s.output(s.scan("genome.fa", out.flag, out.file))
		s.assertFiles(expected)
	})
}

func TestBadInputChangesNoFile(t *testing.T) {
	forEachOutput(t, func(s sandbox, out outputKind) {
		s.write("bad.fa", newIslandGenome(5000)+">protein\nMKLLEPQ\n") // Rows are written before the error.
		before := s.readFiles()
		s.run(s.scan("bad.fa", out.flag, out.file), 1, "bad.fa: line 10002")
		s.assertFiles(before)

		s.write(out.file, "older")
		before = s.readFiles()
		s.run(s.scan("bad.fa", out.flag, out.file), 1, "bad.fa: line 10002")
		s.assertFiles(before)
	})
}

// The input never ends, so a run that began to scan would not end either.
func TestUnwritableOutputFailsFirst(t *testing.T) {
	forEachOutput(t, func(s sandbox, out outputKind) {
		endless, feed, err := os.Pipe()
		s.must(err)
		defer func() { _, _ = endless.Close(), feed.Close() }()
		s.must(os.Mkdir(s.path(out.file), 0o777))
		paths := []string{out.file, filepath.Join("missing", out.file), filepath.Join("genome.fa", out.file),
			strings.Repeat("x", 300) + out.file}
		if os.Geteuid() > 0 { // Modes do not bind root, and Windows has none.
			s.must(os.Mkdir(s.path("locked"), 0o555))
			s.must(os.WriteFile(s.path("locked-"+out.file), nil, 0o444))
			paths = append(paths, filepath.Join("locked", out.file), "locked-"+out.file)
		}
		before := s.readFiles()
		for _, path := range paths {
			cmd := s.scan("-", "-o", "other.bed", out.flag, path)
			cmd.Stdin = endless
			s.run(cmd, 1, "cannot write "+path+": ")
		}
		s.assertFiles(before)
	})
}

func TestOutputCannotBeAnInput(t *testing.T) {
	forEachOutput(t, func(s sandbox, out outputKind) {
		s.must(os.Link(s.path("genome.fa"), s.path(out.file)))
		before := s.readFiles()
		for _, input := range []string{out.file, "./" + out.file, s.path(out.file), "genome.fa", "-"} {
			cmd := s.scan(input, out.flag, out.file)
			genome, err := os.Open(s.path("genome.fa"))
			s.must(err)
			cmd.Stdin = genome
			s.run(cmd, 1, out.file+": the output is also an input ("+input+")")
			s.must(genome.Close())
		}
		s.assertFiles(before)
	})
}

func TestRedirectedOutputCannotBeAnotherFile(t *testing.T) {
	s := newSandbox(t)
	s.write("genome.fa", newIslandGenome(1))
	s.write("out.bed", "older")
	before := s.readFiles()
	for name, message := range map[string]string{"genome.fa": "also an input",
		"out.bed": "two outputs go to the same file"} {
		stdout, err := os.OpenFile(s.path(name), os.O_WRONLY|os.O_APPEND, 0)
		s.must(err)
		cmd := s.scan("genome.fa", "--context", "out.bed")
		cmd.Stdout = stdout
		s.run(cmd, 1, message)
		s.must(stdout.Close())
	}
	s.assertFiles(before)
}

func TestNoOutputReplacesAGenome(t *testing.T) {
	s := newSandbox(t)
	s.write("genome.fa", newIslandGenome(1))
	for _, line := range []string{
		"genome.fa -o", "genome.fa -f tsv -o", "genome.fa --context", "genome.fa --posterior",
		"genome.fa --report", "genome.fa --stats",
		"train genome.fa -o", "simulate --length 10 --truth",
	} {
		s.write("chr1", newIslandGenome(2))
		before := s.readFiles()
		s.run(s.command("cpgscan", append(strings.Fields(line), "chr1")...), 1, "chr1 holds a genome")
		s.assertFiles(before)
	}
	plain := newIslandGenome(2)
	packed := fixture.Gzip(t, newIslandGenome(50_000))
	for kind, content := range map[string]string{
		"gzip": packed, "cut short": packed[:len(packed)/2], "zstd": fixture.Zstd(t, plain), "xz": fixture.Xz(t, plain),
		"2bit":      "\x43\x27\x41\x1a\x00\x00\x00\x00",
		"Notepad":   "\ufeff\r\n>a\r\nACGT\r\n",
		"UTF-16":    "\xff\xfe>\x00a\x00\n\x00A\x00",
		"title":     "My gene\r>a\racgtacgtacgt\r",
		"no header": strings.Repeat("ACGT", 9000),
		"GenBank":   "LOCUS       AB000001\n",
		"FASTQ":     "@r\nACGTACGTACGT\n+\nIIIIIIIIIIII\n",
	} {
		s.Log(kind)
		s.write("old.bed", content)
		before := s.readFiles()
		s.run(s.scan("genome.fa", "-o", "old.bed"), 1, "hold")
		s.assertFiles(before)
	}
	for _, content := range []string{"", "ACGTACGTACGT\t0\t9\n"} {
		s.write("old.bed", content)
		s.output(s.scan("genome.fa", "-o", "old.bed"))
	}
}

// IGV expects the names before the rows, and UCSC's library takes a sequence's.parseInt
// for the rank of its name.
func TestBinaryTracksStartWithRankedNames(t *testing.T) {
	s := newSandbox(t)
	s.write("genome.fa", strings.NewReplacer("r0", "chr2", "r1", "chr10", "r2", "chr1").Replace(newIslandGenome(3)))
	s.output(s.scan("genome.fa", "-o", "out.bb", "--context", "context.bb", "--posterior", "posterior.bw"))
	const length = "\x3c\x00\x00\x00"
	const leaf = "chr1\x00\x00\x00\x00\x00" + length + "chr10\x01\x00\x00\x00" + length + "chr2\x00\x02\x00\x00\x00" +
		length
	for _, name := range []string{"out.bb", "context.bb", "posterior.bw"} {
		file := s.read(name)
		if rowsAt := binary.LittleEndian.Uint64([]byte(file[16:])); !strings.HasSuffix(file[:rowsAt], leaf) {
			t.Errorf("%s does not have its names, ranked, before its rows", name)
		}
	}
}
