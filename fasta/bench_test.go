package fasta_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

// readAllBases reads every base of file into p.
func readAllBases(b *testing.B, file string, o fasta.Options, p []byte) {
	r := fasta.NewReader(strings.NewReader(file), o)
	for {
		if _, err := r.Next(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			b.Fatal(err)
		}
		for err := error(nil); err == nil; {
			_, err = r.Read(p)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const length = 8 << 20
	chr := fixture.Record{Name: "chr", Letters: fixture.DNA(1, length)}
	wrapped := fixture.FASTA(60, chr)
	packed := fixture.TwoBit(binary.LittleEndian, 0, fixture.Record{Name: "chr", Letters: strings.Repeat(
		strings.Repeat("ACGGT", 60)+strings.Repeat("catg", 53), length/512)})
	for _, c := range []struct {
		name, file string
		mask       bool
	}{
		{"width 60", wrapped, false},
		{"width 60, mask", wrapped, true},
		{"width 10", fixture.FASTA(10, chr), false},
		{"one line", fixture.FASTA(length, chr), false},
		{"CRLF", strings.ReplaceAll(wrapped, "\n", "\r\n"), false},
		{"trailing blanks", strings.ReplaceAll(wrapped, "\n", " \n"), false},
		{"2bit", packed, false},
		{"2bit, mask", packed, true},
		{"gzip", fixture.Gzip(b, wrapped), false},
		{"bgzip", fixture.Bgzip(b, wrapped, 0xFF00), false},
		{"zstd", fixture.Zstd(b, wrapped), false},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := make([]byte, 512<<10)
			for b.Loop() {
				readAllBases(b, c.file, fasta.Options{Mask: c.mask}, p)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/length, "ns/base")
		})
	}
}

func BenchmarkScaffolds(b *testing.B) {
	const count = 1_000_000
	_, body, _ := strings.Cut(fixture.FASTA(60, fixture.Record{Letters: fixture.DNA(1, 300)}), "\n")
	for name, stride := range map[string]int{"in order": 1, "shuffled": 618_033} {
		b.Run(name, func(b *testing.B) {
			var file strings.Builder
			file.Grow(count * (len(body) + 20))
			for i := range count {
				fmt.Fprintf(&file, ">scaffold_%d\n%s", i*stride%count, body)
			}
			p := make([]byte, 512<<10)
			b.ReportAllocs()
			for b.Loop() {
				readAllBases(b, file.String(), fasta.Options{}, p)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/count, "ns/record")
		})
	}
}

func BenchmarkSmallFile(b *testing.B) {
	text := fixture.FASTA(60, fixture.Record{Name: "promoter", Letters: fixture.DNA(1, 2000)})
	for name, file := range map[string]string{"plain": text, "gzip": fixture.Gzip(b, text)} {
		b.Run(name, func(b *testing.B) {
			p := make([]byte, 4096)
			b.ReportAllocs()
			for b.Loop() {
				readAllBases(b, file, fasta.Options{}, p)
			}
		})
	}
}
