// Package paged provides a list for millions of items.
package paged

const pageLen = 1024 // items

// A List grows by a page at a time. Unlike a slice it is never copied, so its memory
// never peaks above its size. With [List.DropBefore] it serves as a queue or a sliding
// window. The zero value is an empty list.
type List[T any] struct {
	pages      []*[pageLen]T
	spare      *[pageLen]T // a dropped page, kept for reuse
	firstPage  uint        // the number of pages dropped before pages[0]
	start, end int
}

// Len returns the number of items added, including dropped ones: the index of the next item.
func (l *List[T]) Len() int { return l.end }

// Start returns the index of the first item that has not been dropped.
func (l *List[T]) Start() int { return l.start }

// At returns the item at index, which must be at least Start and less than Len. Items never move.
func (l *List[T]) At(index int) *T {
	return &l.pages[uint(index)/pageLen-l.firstPage][uint(index)%pageLen]
}

// Add appends an item.
func (l *List[T]) Add(item T) {
	if l.end%pageLen == 0 {
		if l.spare == nil {
			l.spare = new([pageLen]T)
		}
		l.pages, l.spare = append(l.pages, l.spare), nil
	}
	*l.At(l.end) = item
	l.end++
}

// DropBefore drops the items before index, which must not exceed Len, and releases their
// pages. The other items keep their indices.
func (l *List[T]) DropBefore(index int) {
	l.start = max(l.start, index)
	for ; l.firstPage < uint(index)/pageLen; l.firstPage++ {
		l.spare, l.pages[0] = l.pages[0], nil
		l.pages = l.pages[1:]
	}
}

// Reset empties the list, so that the next item has index 0. It keeps one page for reuse.
func (l *List[T]) Reset() {
	if len(l.pages) > 0 {
		l.spare = l.pages[0]
	}
	clear(l.pages)
	*l = List[T]{pages: l.pages[:0], spare: l.spare}
}
