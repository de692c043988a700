package hmm

import (
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// Unknown (0xFF) represents a missing symbol. It is equally likely in every state, and
// the symbols after it are emitted at the highest order that is still known.
const Unknown = kernel.Unknown

// A NoPathError reports a sequence that the model cannot emit.
type NoPathError struct {
	// Pos is the first position that no path reaches. It is the length of the
	// sequence if paths get that far, but none may end there.
	Pos int64
}

func (e *NoPathError) Error() string {
	return fmt.Sprintf("no possible path at position %d", e.Pos)
}

// A SymbolError reports a byte that is neither a symbol of the model nor [Unknown].
type SymbolError struct {
	Pos    int64
	Symbol byte
}

func (e *SymbolError) Error() string {
	message := fmt.Sprintf("symbol %d at position %d is out of range", e.Symbol, e.Pos)
	if e.Symbol < utf8.RuneSelf && unicode.IsPrint(rune(e.Symbol)) {
		message += fmt.Sprintf("; if it is the letter %q, convert the text to symbols with Model.Encode", e.Symbol)
	}
	return message
}

// Encode converts text to a sequence, with one symbol for each letter. A letter that is
// not in the model's alphabet matches its other case, and failing that, N and n become
// [Unknown]. Any other character, white space included, is an error.
func (m *Model) Encode(text string) ([]byte, error) {
	symbolOf := map[rune]byte{'N': Unknown, 'n': Unknown}
	alphabet := []rune(m.params.Alphabet)
	for symbol, letter := range alphabet {
		symbolOf[unicode.ToLower(letter)], symbolOf[unicode.ToUpper(letter)] = byte(symbol), byte(symbol)
	}
	for symbol, letter := range alphabet {
		symbolOf[letter] = byte(symbol)
	}
	obs := make([]byte, 0, len(text))
	for _, letter := range text {
		symbol, found := symbolOf[letter]
		if !found {
			return nil, fmt.Errorf("%q at position %d is not in the alphabet %q", letter, len(obs), m.params.Alphabet)
		}
		obs = append(obs, symbol)
	}
	return obs, nil
}

// validateSequence returns a SymbolError for the first byte of obs that is out of range.
func (m *Model) validateSequence(obs []byte) error {
	return convertError(m.contexts.Validate(tables.NewFullWindow(obs)))
}

// convertError returns the error of an engine as the error type of this package.
func convertError(err error) error {
	switch cause, ok := errors.AsType[tables.PositionError](err); {
	case !ok:
		return err
	case cause.Invalid:
		return &SymbolError{cause.Pos, cause.Symbol}
	default:
		return &NoPathError{cause.Pos}
	}
}
