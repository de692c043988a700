package names

import (
	"hash/maphash"
	"math/bits"
	"sort"
)

// A slot holds the top bits of a name's hash above its index. An empty slot is zero.
const indexMask = 1<<36 - 1

// A Set holds distinct names, in at most 26 bytes each beyond their text. The zero
// value is empty.
//
// Assemblers number their scaffolds, and strictly ascending names cannot
// repeat. So the hash table is not built until a name is out of order.
type Set struct {
	list  List
	seed  maphash.Seed
	slots []uint64 // open addressing by the top bits, so growing keeps the order
}

// Len returns the number of names.
func (s *Set) Len() int { return s.list.Len() }

// At returns the name at index. It must not be modified.
func (s *Set) At(index int) []byte { return s.list.At(index) }

// Add returns the index of name, and whether the set already contained it.
func (s *Set) Add(name string) (index int, found bool) {
	if s.slots == nil {
		last := s.Len() - 1
		switch {
		case last < 0 || sortsAfter(name, s.At(last)):
			return s.list.Add(name), false
		case name == string(s.At(last)):
			return last, true
		}
		s.buildTable()
	}
	hash := makeTag(maphash.String(s.seed, name))
	if index, found := s.probeSlots(name, hash); found {
		return index, true
	}
	index = s.list.Add(name)
	s.insertSlot(hash | uint64(index))
	if s.Len() > len(s.slots)/4*3 {
		s.growTable()
	}
	return index, false
}

// Find returns the index of name, if the set holds it.
func (s *Set) Find(name string) (index int, found bool) {
	if s.slots == nil {
		index = sort.Search(s.Len(), func(i int) bool { return !sortsAfter(name, s.At(i)) })
		return index, index < s.Len() && name == string(s.At(index))
	}
	return s.probeSlots(name, makeTag(maphash.String(s.seed, name)))
}

func (s *Set) probeSlots(name string, hash uint64) (index int, found bool) {
	for i := s.firstSlot(hash); s.slots[i] != 0; i = s.nextSlot(i) {
		if index := int(s.slots[i] & indexMask); s.slots[i]&^indexMask == hash && string(s.At(index)) == name {
			return index, true
		}
	}
	return 0, false
}

// sortsAfter compares names as numbers: by length, then by text.
func sortsAfter(name string, last []byte) bool {
	return len(name) > len(last) || len(name) == len(last) && name > string(last)
}

// makeTag returns the part of a slot that comes from a hash. It is never zero.
func makeTag(hash uint64) uint64 { return hash&^indexMask | (indexMask + 1) }

// buildTable makes the table for the names added so far.
func (s *Set) buildTable() {
	s.seed = maphash.MakeSeed()
	s.slots = make([]uint64, 1<<bits.Len(uint(s.Len()+s.Len()/3+64)))
	for index := range s.Len() {
		s.insertSlot(makeTag(maphash.Bytes(s.seed, s.At(index))) | uint64(index))
	}
}

func (s *Set) growTable() {
	old := s.slots
	s.slots = make([]uint64, 2*len(old))
	for _, slot := range old {
		if slot != 0 {
			s.insertSlot(slot)
		}
	}
}

func (s *Set) insertSlot(slot uint64) {
	i := s.firstSlot(slot)
	for s.slots[i] != 0 {
		i = s.nextSlot(i)
	}
	s.slots[i] = slot
}

func (s *Set) firstSlot(slot uint64) int {
	i, _ := bits.Mul64(slot&^indexMask, uint64(len(s.slots)))
	return int(i)
}

func (s *Set) nextSlot(i int) int { return (i + 1) & (len(s.slots) - 1) }
