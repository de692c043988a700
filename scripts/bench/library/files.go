package main

import (
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/fasta"
)

func runFileTask(task, path string) error {
	runTask, ok := map[string]func(*os.File) error{
		"decompress": decompressFile, "read": readRecords, "scan": scanGenome,
	}[task]
	if !ok {
		return fmt.Errorf("unknown task %q", task)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(runTask(f), f.Close())
}

func decompressFile(f *os.File) (err error) {
	var r io.Reader = bufio.NewReaderSize(f, 1<<18)
	switch filepath.Ext(f.Name()) {
	case ".gz", ".bgz":
		r, err = gzip.NewReader(r)
	case ".zst":
		r, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	case ".xz":
		r, err = xz.NewReader(r, 0)
	case ".bz2":
		r = bzip2.NewReader(r)
	}
	if err != nil {
		return err
	}
	return discardAll(r, make([]byte, 1<<18))
}

func readRecords(f *os.File) error {
	r, buffer := fasta.NewReader(f, fasta.Options{}), make([]byte, 1<<19)
	for {
		if _, err := r.Next(); errors.Is(err, io.EOF) {
			return r.Close()
		}
		if err := discardAll(r, buffer); err != nil { // Read also returns any other error of Next.
			return err
		}
	}
}

func discardAll(r io.Reader, buffer []byte) error {
	for {
		if _, err := r.Read(buffer); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func scanGenome(f *os.File) error {
	model, err := annotate.Model(annotate.DefaultModel)
	if err != nil {
		return err
	}
	a, err := annotate.New(model, annotate.Options{})
	if err != nil {
		return err
	}
	_, err = a.Regions(context.Background(), f)
	return err
}
