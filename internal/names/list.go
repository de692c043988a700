// Package names stores the names of millions of sequences, indexed from 0 in insertion
// order, with almost no pointers for the garbage collector to follow.
package names

import "github.com/cpgscan/cpgscan/internal/paged"

const groupSize = 512 // names that share an allocation, which must be under 4 GB

// A List stores names in 4 bytes each beyond their text. The zero value is empty.
type List struct {
	groups [][]byte           // the concatenated text of each groupSize names
	ends   paged.List[uint32] // the offset in its group at which each name ends
}

// Len returns the number of names.
func (l *List) Len() int { return l.ends.Len() }

// At returns the name at index. It must not be modified.
func (l *List) At(index int) []byte {
	var start uint32
	if uint(index)%groupSize > 0 {
		start = *l.ends.At(index - 1)
	}
	return l.groups[uint(index)/groupSize][start:*l.ends.At(index)]
}

// Add appends a name and returns its index.
func (l *List) Add(name string) (index int) {
	index = l.Len()
	if index%groupSize == 0 {
		capacity := 0
		if index > 0 { // Names have similar lengths, so a group of this capacity seldom grows.
			capacity = len(l.groups[len(l.groups)-1]) * 33 / 32
		}
		l.groups = append(l.groups, make([]byte, 0, capacity))
	}
	group := &l.groups[len(l.groups)-1]
	*group = append(*group, name...)
	l.ends.Add(uint32(len(*group)))
	return index
}
