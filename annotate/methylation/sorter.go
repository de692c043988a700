package methylation

import (
	"cmp"
	"container/heap"
	"slices"
)

// sortBatchSize is the number of rows that are sorted in memory.
const sortBatchSize = 1 << 16

// A rowSorter is an external merge sort. Sorted input forms a single run, which needs no merge.
// The zero value is empty.
type rowSorter struct {
	batch      []row
	isUnsorted bool // the batch is out of order
	store      *rowStore
	runStarts  []checkpoint
}

func (s *rowSorter) add(r row) error {
	if count := len(s.batch); count > 0 && r.key < s.batch[count-1].key {
		s.isUnsorted = true
	}
	s.batch = append(s.batch, r)
	if len(s.batch) < sortBatchSize {
		return nil
	}
	return s.flushBatch()
}

// flushBatch appends the batch to the current run, or starts a new run with it.
func (s *rowSorter) flushBatch() error {
	if len(s.batch) == 0 {
		return nil
	}
	if s.isUnsorted {
		slices.SortFunc(s.batch, func(a, b row) int { return cmp.Compare(a.key, b.key) })
	}
	if s.store == nil {
		s.store = newRowStore()
	}
	if len(s.runStarts) == 0 || s.batch[0].key < s.store.lastKey {
		s.runStarts = append(s.runStarts, s.store.getEnd())
	}
	err := s.store.add(s.batch, len(s.runStarts) == 1)
	s.batch, s.isUnsorted = s.batch[:0], false
	return err
}

// finish returns an indexed store of all rows, of which there must be at least one. The caller owns it.
func (s *rowSorter) finish() (*rowStore, error) {
	if err := s.flushBatch(); err != nil {
		return nil, err
	}
	if len(s.runStarts) == 1 {
		sorted := s.store
		s.store = nil
		return sorted, nil
	}
	merged := newRowStore()
	if err := s.mergeRuns(merged); err != nil {
		merged.data.Reset()
		return nil, err
	}
	return merged, nil
}

func (s *rowSorter) mergeRuns(merged *rowStore) error {
	var runs cursorHeap
	end := s.store.data.Size()
	for _, start := range slices.Backward(s.runStarts) {
		runs = append(runs, s.store.newCursor(start, end))
		end = start.offset
	}
	heap.Init(&runs)
	for runs[0].key != endKey {
		for s.batch = s.batch[:0]; len(s.batch) < sortBatchSize && runs[0].key != endKey; {
			s.batch = append(s.batch, runs[0].row)
			runs[0].advance()
			heap.Fix(&runs, 0)
		}
		if err := merged.add(s.batch, true); err != nil {
			return err
		}
	}
	for _, run := range runs {
		if run.err != nil {
			return run.err
		}
	}
	return nil
}

// reset discards all rows.
func (s *rowSorter) reset() {
	if s.store != nil {
		s.store.data.Reset()
	}
	*s = rowSorter{}
}

// A cursorHeap implements [heap.Interface], with the least key first.
type cursorHeap []*cursor

func (h cursorHeap) Len() int           { return len(h) }
func (h cursorHeap) Less(i, j int) bool { return h[i].key < h[j].key }
func (h cursorHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursorHeap) Push(c any)        { *h = append(*h, c.(*cursor)) }

func (h *cursorHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
