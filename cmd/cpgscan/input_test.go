package main

import (
	"compress/gzip"
	"encoding/binary"
	"io"
	"path/filepath"
	"strings"
	"testing"
)

func (s sandbox) gzipWithHeader(h gzip.Header, text string) []byte {
	var file strings.Builder
	z := gzip.NewWriter(&file)
	z.Header = h
	_, err := io.WriteString(z, text)
	s.must(err)
	s.must(z.Close())
	return []byte(file.String())
}

func TestInputVariants(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bases := strings.Repeat("CG", 30) + "\n"
	clean := ">gene\n" + bases
	s.write("gene.txt", clean)
	expected := s.output(s.scan("gene.txt"))
	for _, file := range []string{
		bases,
		">gene\u00a0promoter\n" + bases + "\u00a0\n",
		">other\nSequence unavailable\n" + clean,
		string(s.gzipWithHeader(gzip.Header{Comment: strings.Repeat("long ", 120)}, clean)),
	} {
		s.write("gene.txt", file)
		if s.output(s.scan("gene.txt")) != expected || expected == "" {
			t.Errorf("%.50q does not give %q", file, expected)
		}
	}

	block := s.gzipWithHeader(gzip.Header{Extra: []byte("XY\x00\x00BC\x02\x00..")}, clean)
	binary.LittleEndian.PutUint16(block[20:], uint16(len(block)-1))
	for file, message := range map[string]string{
		">lost " + bases + clean: "bases are on the header line",
		string(block):            "end block is missing",
		readFile(t, filepath.Join(root, "internal", "decompress", "testdata",
			"arm64.xz")): "pipe the file through 'xz -dc'",
	} {
		s.write("gene.txt", file)
		s.run(s.scan("gene.txt"), 1, message)
	}
}
