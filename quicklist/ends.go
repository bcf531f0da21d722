package quicklist

import (
	"goredis/listpack"
	"goredis/zmalloc"
)

// roomPerNode is the room that a new end node gets for each node in the list.
// A long list thus fills its end nodes without regrowing them, while the room
// stays a small share of any list.
const roomPerNode = 512

// accepts reports whether the node at p, which may be nil, can take text.
func (q Quicklist) accepts(p zmalloc.Ptr, text []byte) bool {
	if p == 0 {
		return false
	}
	n := nodeAt(p)
	return !n.plain && q.h.Fill.Allows(n.size+len(text)+entryOverhead, n.len()+1) && !q.h.isLarge(text)
}

// PushFront adds an element at the front.
func (q Quicklist) PushFront(text []byte) {
	if !q.accepts(q.h.head, text) {
		q.link(0, q.nodeFor(text, q.retire(q.h.head, text), 0))
		return
	}
	n := nodeAt(q.h.head)
	d := q.edit(n)
	d.PushFront(listpack.Text(text))
	q.commit(n, d, 1)
}

// PushBack adds an element at the back.
func (q Quicklist) PushBack(text []byte) {
	if !q.accepts(q.h.tail, text) {
		q.link(q.h.tail, q.nodeFor(text, 0, q.retire(q.h.tail, text)))
		return
	}
	n := nodeAt(q.h.tail)
	d := q.edit(n)
	d.PushBack(listpack.Text(text))
	q.commit(n, d, 1)
}

// retire takes the room from an end node that could not accept text, and
// returns the room that its successor should have.
func (q Quicklist) retire(p zmalloc.Ptr, text []byte) int {
	if p == 0 || nodeAt(p).plain {
		return 0
	}
	n := nodeAt(p)
	d := listpack.DequeAt(q.heap, n.data)
	d.Compact()
	n.data = d.Ptr()
	const framing = listpack.EmptySize + 2*entryOverhead
	return max(min(q.h.nodes*roomPerNode, n.size-len(text)-framing), 0)
}

// Front returns the first element of a list that is not empty. It dies with
// the next change.
func (q Quicklist) Front() listpack.Entry {
	n := nodeAt(q.h.head)
	if n.plain {
		return listpack.Text(n.data.Bytes(n.size))
	}
	return listpack.View(n.data.Bytes(n.size)).Get(listpack.HeaderSize)
}

// Back is [Quicklist.Front] for the last element.
func (q Quicklist) Back() listpack.Entry {
	n := nodeAt(q.h.tail)
	if n.plain {
		return listpack.Text(n.data.Bytes(n.size))
	}
	v := listpack.View(n.data.Bytes(n.size))
	return v.Get(v.Last())
}

// DropFront deletes the first count elements, which must exist.
func (q Quicklist) DropFront(count int) { q.drop(&q.h.head, count) }

// DropBack deletes the last count elements, which must exist.
func (q Quicklist) DropBack(count int) { q.drop(&q.h.tail, count) }

func (q Quicklist) drop(end *zmalloc.Ptr, count int) {
	nodes := q.h.nodes
	for count > 0 && count >= nodeAt(*end).len() {
		count -= nodeAt(*end).len()
		q.unlink(nodeAt(*end))
	}
	if q.h.nodes != nodes {
		q.settleEnds()
	}
	if count == 0 {
		return
	}
	n := nodeAt(*end)
	d := q.edit(n)
	if end == &q.h.head {
		d.DropFront(count)
	} else {
		d.DropBack(count)
	}
	q.commit(n, d, -count)
}
