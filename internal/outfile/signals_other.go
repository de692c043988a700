//go:build !unix

package outfile

// flushSignals does nothing where a process cannot signal itself.
func flushSignals() {}
