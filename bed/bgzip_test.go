package bed

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/biogo/hts/bgzf"
)

func bgzip(w io.Writer, data []byte, chunkSize int) error {
	z := NewBgzipWriter(w)
	for p := range slices.Chunk(data, chunkSize) {
		_, _ = z.Write(p) // Close repeats the error
	}
	return z.Close()
}

func TestBgzip(t *testing.T) {
	random := make([]byte, 3*bgzipBlockSize+1) // Incompressible data makes the largest blocks.
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	rows := bytes.Repeat([]byte("chr1\t1\t2\n"), 30_000)
	for _, data := range [][]byte{nil, random[:1], random[:bgzipBlockSize], random, rows} {
		var unchunked, chunked bytes.Buffer
		if err := errors.Join(bgzip(&unchunked, data, 1<<20), bgzip(&chunked, data, 1000)); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(unchunked.Bytes(), chunked.Bytes()) {
			t.Errorf("%d bytes: the output depends on the size of the writes", len(data))
		}
		if ok, err := bgzf.HasEOF(bytes.NewReader(unchunked.Bytes())); !ok {
			t.Errorf("%d bytes: no end block (%v)", len(data), err)
		}
		r, err := bgzf.NewReader(&unchunked, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%d bytes: read back %d, %v", len(data), len(got), err)
		}

		for _, limit := range []int{0, chunked.Len() / 2, chunked.Len() - 1} {
			output := limitedWriter(limit)
			if err := bgzip(&output, data, 1000); !errors.Is(err, errLimit) {
				t.Errorf("%d bytes with a limit of %d: %v", len(data), limit, err)
			}
		}
	}
}
