package fasta

import (
	"fmt"
	"io"

	"github.com/biogo/biogo/alphabet"

	"github.com/cpgscan/cpgscan/fasta/internal/bases"
)

// The observation indices. U reads as T.
const (
	A = bases.A
	C = bases.C
	G = bases.G
	T = bases.T

	// Unknown stands for N, any other IUPAC code, X, '-', '.' and '*'.
	Unknown = bases.Unknown
)

// Encode writes the index of each letter to the front of dst, by the rules
// that a Reader applies to letters; with mask, lower case is Unknown. Anything
// that is not a letter of DNA, white space included, is an error, and so is a
// dst shorter than letters.
func Encode(dst []byte, letters []alphabet.Letter, mask bool) error {
	if len(dst) < len(letters) {
		return io.ErrShortBuffer
	}
	src := alphabet.LettersToBytes(letters)
	if n := bases.For(bases.CaseFor(mask)).Letters(dst[:len(src)], src); n < len(src) {
		return fmt.Errorf("position %d: %w", n+1, diagnoseLetter(src[n:]))
	}
	return nil
}
