//go:build amd64 && !noasm

package bases

import "golang.org/x/sys/cpu"

// A vectorTable is a Table in the layout that VPSHUFB needs: rows indexed by a byte's low
// four bits, in which A, C, G, T and U all differ, or by its high four.
type vectorTable [4][16]byte

const (
	acceptedRow = iota // by low bits: bit h is set if the byte with high bits h is a letter
	letterRow          // by low bits: the upper-case base
	indexRow           // by low bits: that base's index
	caseRow            // by high bits: what the letter's case sets in its index
)

func (v *vectorTable) fill(index *[256]uint16, lowerCase Case) {
	for b := range byte(0x80) {
		high, low := b>>4, b&0x0F
		if index[b] != nonLetter {
			v[acceptedRow][low] |= 1 << high
		}
		if b >= 'a' {
			v[caseRow][high] = byte(lowerCase)
		} else if index[b] <= T {
			v[letterRow][low], v[indexRow][low] = b, byte(index[b])
		}
	}
}

// lines is Table.Lines, but also stops where dst or src has under 32 bytes left.
func (v *vectorTable) lines(dst, src []byte, afterCR bool) (written, read, lines int) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 {
		return 0, 0, 0
	}
	return linesAVX2((*[4][16]byte)(v), dst, src, afterCR)
}

//go:noescape
func linesAVX2(tables *[4][16]byte, dst, src []byte, afterCR bool) (written, read, lines int)
