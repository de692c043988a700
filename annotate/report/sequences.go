package report

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/bed"
)

// A sequenceTable holds a row for each of the maxTableRows longest sequences, and the totals of the others.
type sequenceTable struct {
	rows          sequenceHeap
	otherTotals   annotate.Totals
	sequenceCount int64
}

type sequenceRow struct {
	bed.Interval
	totals     annotate.Totals
	inputIndex int64
	coverage   sequenceCoverage
}

// add returns the totals in which the caller must count sequence. If the sequence gets a row,
// that row takes the content of coverage, which is left with the buffers of an evicted row.
func (t *sequenceTable) add(sequence *sink.Sequence, coverage *sequenceCoverage) *annotate.Totals {
	t.sequenceCount++
	var row *sequenceRow
	switch {
	case len(t.rows) < maxTableRows:
		row = new(sequenceRow)
	case sequence.Length-sequence.Start > t.rows[0].Len():
		row = heap.Pop(&t.rows).(*sequenceRow)
		t.otherTotals.Add(&row.totals)
		row.totals.Reset()
	default:
		return &t.otherTotals
	}
	row.Interval = bed.Interval{Chrom: sequence.Name, Start: sequence.Start, End: sequence.Length}
	row.inputIndex = t.sequenceCount - 1
	row.coverage, *coverage = *coverage, row.coverage
	heap.Push(&t.rows, row)
	return &row.totals
}

// listLongest returns the rows of the maxCount longest sequences, in input order.
func (t *sequenceTable) listLongest(maxCount int) []*sequenceRow {
	rows := slices.SortedFunc(slices.Values(t.rows), compareByDecreasingLength)
	rows = rows[:min(maxCount, len(rows))]
	slices.SortFunc(rows, func(a, b *sequenceRow) int { return cmp.Compare(a.inputIndex, b.inputIndex) })
	return rows
}

// compareByDecreasingLength breaks ties by input order.
func compareByDecreasingLength(a, b *sequenceRow) int {
	return cmp.Or(cmp.Compare(b.Len(), a.Len()), cmp.Compare(a.inputIndex, b.inputIndex))
}

// A sequenceHeap is a [heap.Interface] whose root is the shortest sequence.
type sequenceHeap []*sequenceRow

func (h sequenceHeap) Len() int           { return len(h) }
func (h sequenceHeap) Less(i, j int) bool { return compareByDecreasingLength(h[i], h[j]) > 0 }
func (h sequenceHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *sequenceHeap) Push(row any)      { *h = append(*h, row.(*sequenceRow)) }

func (h *sequenceHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
