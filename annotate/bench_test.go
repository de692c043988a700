package annotate

import (
	"bytes"
	"fmt"
	"testing"
)

// BenchmarkFirstScan includes loading the model, which is most of a small job.
func BenchmarkFirstScan(b *testing.B) {
	genome := simulated(b, 2000)
	b.ReportAllocs()
	for b.Loop() {
		must(must(New(must(Model(DefaultModel)), Options{})).Regions(b.Context(), bytes.NewReader(genome)))
	}
}

func BenchmarkScan(b *testing.B) {
	for _, length := range []int64{2000, 20_000_000} {
		genome, a := simulated(b, length), must(New(must(Model(DefaultModel)), Options{}))
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			b.SetBytes(length)
			b.ReportAllocs()
			for b.Loop() {
				must(a.Regions(b.Context(), bytes.NewReader(genome)))
			}
		})
	}
}

func simulated(b *testing.B, length int64) []byte {
	b.Helper()
	var genome bytes.Buffer
	if err := Simulate(&genome, must(Model(DefaultModel)), length, 1, nil); err != nil {
		b.Fatal(err)
	}
	return genome.Bytes()
}
