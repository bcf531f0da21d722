package skiplist

import (
	"iter"
	"slices"

	"goredis/zmalloc"
)

// BatchSize is the most nodes that a [Cursor] reads at once.
const BatchSize = 128

// gather fills batch with first and the nodes after it. That many must exist.
//
// Following level 0 would wait for one cache miss after another. But spans say
// exactly which slot each upper link leads to, so a tall node opens several
// places at once, each of which grows in both directions. The nodes are visited
// in the order they are discovered, and load while they wait their turn.
func gather(batch []Node, first Node) {
	clear(batch)
	var queue [BatchSize]uint8
	batch[0] = first
	found := 1
	discover := func(slot int, n Node) {
		batch[slot], queue[found] = n, uint8(slot)
		found++
		zmalloc.PrefetchRange(n.ptr().Add(forwardOffset), 40)
	}
	for visited := 0; found < len(batch); visited++ {
		slot := int(queue[visited])
		n := batch[slot]
		for level := n.Height() - 1; level > 0; level-- {
			if to := slot + n.span(level); to < len(batch) && batch[to] == 0 && n.forward(level) != 0 {
				discover(to, n.forward(level))
			}
		}
		if slot+1 < len(batch) && batch[slot+1] == 0 {
			discover(slot+1, n.Next())
		}
		if slot > 0 && batch[slot-1] == 0 {
			discover(slot-1, n.Prev())
		}
	}
}

// A Cursor reads a range of ranks in batches. It dies when the skiplist changes.
type Cursor struct {
	list     Skiplist
	from, to int // what remains
	backward bool
	next     Node // the node at from, if known
}

// Range returns a cursor over the ranks from up to but excluding to.
func (s Skiplist) Range(from, to int, backward bool) Cursor {
	return Cursor{list: s, from: from, to: to, backward: backward}
}

// Read returns the next nodes in buf, which holds at most [BatchSize], or none
// at the end of the range.
func (c *Cursor) Read(buf []Node) []Node {
	if c.from >= c.to {
		return nil
	}
	batch := buf[:min(len(buf), c.to-c.from)]
	if c.backward {
		c.to -= len(batch)
		gather(batch, c.list.AtRank(c.to))
		slices.Reverse(batch)
		return batch
	}
	if c.next == 0 {
		c.next = c.list.AtRank(c.from)
	}
	gather(batch, c.next)
	c.from, c.next = c.from+len(batch), batch[len(batch)-1].Next()
	return batch
}

// All yields the nodes in ascending order.
func (s Skiplist) All() iter.Seq[Node] { return s.walk(false) }

// Backward yields the nodes in descending order.
func (s Skiplist) Backward() iter.Seq[Node] { return s.walk(true) }

func (s Skiplist) walk(backward bool) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		var buf [BatchSize]Node
		cursor := s.Range(0, s.Len(), backward)
		for batch := cursor.Read(buf[:]); len(batch) > 0; batch = cursor.Read(buf[:]) {
			for _, n := range batch {
				if !yield(n) {
					return
				}
			}
		}
	}
}
