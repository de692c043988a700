//go:build !linux

package decompress

import "os"

// growPipeBuffer does nothing where a pipe's buffer cannot be resized.
func growPipeBuffer(*os.File) {}
