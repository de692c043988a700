package decompress

import (
	"fmt"
	"io"
	"os"
)

// ReadFile returns the result of read on a file's stored bytes, and names the file in its
// errors. The path "-" is standard input.
func ReadFile[T any](path string, read func(io.Reader) (T, error)) (result T, err error) {
	f, name := os.Stdin, "standard input"
	if path != "-" {
		if f, err = os.Open(path); err != nil {
			return result, err
		}
		defer f.Close() //nolint:errcheck // The file was only read.
		name = path
	}
	parsed, err := read(f)
	if err != nil {
		return result, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}
