//go:build arm64 && !noasm

package bases

// A vectorTable is a Table in the layout that NEON's TBL needs: an entry for each byte from
// firstEntry on. It is 0 if the byte is not a letter, which is also the result of TBL
// beyond its table, and otherwise the index with letterBit flipped.
type vectorTable [96]byte

const (
	firstEntry = 0x20
	letterBit  = 0x10
)

func (v *vectorTable) fill(index *[256]uint16, _ Case) {
	for i := range v {
		if entry := index[firstEntry+i]; entry != nonLetter {
			v[i] = byte(entry) ^ letterBit
		}
	}
}

// lines is Table.Lines, but also stops where dst or src has under 32 bytes left.
// Every arm64 CPU has NEON.
func (v *vectorTable) lines(dst, src []byte, afterCR bool) (written, read, lines int) {
	return linesNEON(v, dst, src, afterCR)
}

//go:noescape
func linesNEON(table *vectorTable, dst, src []byte, afterCR bool) (written, read, lines int)
