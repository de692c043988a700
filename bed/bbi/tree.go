package bbi

// fanOut is the largest number of children of a node, in both kinds of tree.
const fanOut = 256

// A tree describes a full tree over sorted items, as both indexes are. Its nodes are
// written level by level from the root, each padded to the same number of slots, so
// the offset of any node follows from its number.
type tree struct {
	items      int
	leafSize   int // bytes in the slot of an item
	branchSize int // bytes in the slot of a child node, with its offset

	// appendItem appends the slot of item i. It is called in the order of i.
	appendItem func(b []byte, i int) []byte
	// appendKey appends the key of the node that holds the items from i up to j.
	appendKey func(b []byte, i, j int) []byte
}

// slots returns the number of slots in a node.
func (t tree) slots() int { return max(1, min(t.items, fanOut)) }

func (t tree) write(f *file) {
	const nodeHeaderSize = 4
	slots := t.slots()
	perSlot := 1 // items below one slot of the current level
	for perSlot*slots < t.items {
		perSlot *= slots
	}
	nodeSize := func(perSlot int) int {
		if perSlot == 1 {
			return nodeHeaderSize + slots*t.leafSize
		}
		return nodeHeaderSize + slots*t.branchSize
	}
	var node []byte
	for ; ; perSlot /= slots {
		perNode := perSlot * slots
		nodes := max(1, (t.items+perNode-1)/perNode)
		child := f.offset + uint64(nodes*nodeSize(perSlot))
		for n := range nodes {
			first, end := n*perNode, min((n+1)*perNode, t.items)
			node = append(node[:0], 0, 0) // the leaf flag and a reserved byte
			node = le.AppendUint16(node, uint16((end-first+perSlot-1)/perSlot))
			for i := first; i < end; i += perSlot {
				if perSlot == 1 {
					node = t.appendItem(node, i)
					continue
				}
				node = le.AppendUint64(t.appendKey(node, i, min(i+perSlot, end)), child)
				child += uint64(nodeSize(perSlot / slots))
			}
			if perSlot == 1 {
				node[0] = 1
			}
			node = append(node, make([]byte, nodeSize(perSlot)-len(node))...)
			f.write(node)
		}
		if perSlot == 1 {
			return
		}
	}
}
