package quicklist

import (
	"goredis/listpack"
	"goredis/zmalloc"
)

// A Quicklist is a handle on a list that lives wholly in a heap. Text passed to
// a change must not point into the same list.
type Quicklist struct {
	heap     *zmalloc.Heap
	h        *header
	observer Observer
}

type header struct {
	head, tail zmalloc.Ptr
	count      int
	nodes      int
	directory  zmalloc.Ptr // one signpost for each node, or nil
	walked     int         // nodes that seeks have stepped over since the directory was dropped
	bookmark   zmalloc.Ptr // where RelocateSome resumes
	Options
}

// An Observer is told of a node just before its elements or its link to the
// next node change, and before it is deleted. That is enough to keep the list
// as it was at some moment while it goes on changing.
type Observer interface {
	// BeforeNode takes the address of a [Node].
	BeforeNode(node zmalloc.Ptr)
}

// New returns an empty list.
func New(heap *zmalloc.Heap, options Options) Quicklist {
	q := At(heap, heap.Alloc(zmalloc.SizeOf[header]()))
	*q.h = header{Options: options}
	return q
}

// FromDeque returns a list whose only node is d, which it takes over.
func FromDeque(heap *zmalloc.Heap, options Options, d listpack.Deque) Quicklist {
	q := New(heap, options)
	if d.View().Len() == 0 {
		d.Free()
	} else {
		q.link(0, q.packedNode(d))
	}
	return q
}

// At returns a handle on the list at p.
func At(heap *zmalloc.Heap, p zmalloc.Ptr) Quicklist {
	return Quicklist{heap: heap, h: zmalloc.At[header](p)}
}

// Observed returns a handle that reports its changes to o.
func (q Quicklist) Observed(o Observer) Quicklist {
	q.observer = o
	return q
}

// Ptr returns the list's address, which only [Quicklist.RelocateSome] changes.
func (q Quicklist) Ptr() zmalloc.Ptr { return zmalloc.AddressOf(q.h) }

// Len returns the number of elements.
func (q Quicklist) Len() int { return q.h.count }

// NodeCount returns the number of nodes.
func (q Quicklist) NodeCount() int { return q.h.nodes }

// AppendListpack adds a node at the back with a copy of v, which package
// listpack wrote. An empty v adds nothing.
func (q Quicklist) AppendListpack(v listpack.View) {
	if v.Len() > 0 {
		q.link(q.h.tail, q.packedNode(listpack.DequeOf(q.heap, v)))
	}
}

// AppendPlain adds a plain node at the back with a copy of text.
func (q Quicklist) AppendPlain(text []byte) { q.link(q.h.tail, q.plainNode(text)) }

// Sole returns the listpack of a list that has one node, and that one packed.
func (q Quicklist) Sole() (listpack.View, bool) {
	if q.h.nodes != 1 || nodeAt(q.h.head).plain {
		return nil, false
	}
	return listpack.ViewAt(nodeAt(q.h.head).data), true
}

// IntoDeque frees a list for which [Quicklist.Sole] holds, all but its listpack.
func (q Quicklist) IntoDeque() listpack.Deque {
	n := nodeAt(q.h.head)
	q.beforeChange(n)
	d := listpack.DequeAt(q.heap, n.data)
	q.heap.Free(n.ptr(), nodeSize)
	q.heap.Free(q.Ptr(), zmalloc.SizeOf[header]())
	return d
}

// Clone returns an independent copy, node for node.
func (q Quicklist) Clone() Quicklist {
	clone := New(q.heap, q.h.Options)
	for p := q.h.head; p != 0; p = nodeAt(p).next {
		n := q.newNode(*nodeAt(p))
		if n.holdsDeque() {
			n.data = listpack.DequeOf(q.heap, listpack.ViewAt(n.data)).Ptr()
		} else {
			n.data = q.copyOf(n.data.Bytes(n.blockSize()))
		}
		clone.attach(clone.h.tail, n)
	}
	return clone
}

// Free releases the whole list.
func (q Quicklist) Free() { q.FreeSome(q.h.nodes) }

// FreeSome releases up to budget nodes, and with the last of them the list.
// Between calls the list is fit for nothing else.
func (q Quicklist) FreeSome(budget int) (done bool) {
	q.dropDirectory()
	for ; budget > 0 && q.h.head != 0; budget-- {
		n := nodeAt(q.h.head)
		q.h.head = n.next
		q.freeNode(n)
	}
	if q.h.head != 0 {
		return false
	}
	q.heap.Free(q.Ptr(), zmalloc.SizeOf[header]())
	return true
}

// RelocateSome lets the heap move up to budget nodes to fuller slabs, going on
// from the last call, and reports whether it reached the end. The list may
// change between calls. Moves are not reported to an [Observer], so a list that
// is being observed must not be relocated.
func (q *Quicklist) RelocateSome(budget int) (done bool) {
	q.dropDirectory()
	if q.h.bookmark == 0 {
		q.h = zmalloc.At[header](q.heap.Relocate(q.Ptr(), zmalloc.SizeOf[header]()))
		q.h.bookmark = q.h.head
	}
	for ; budget > 0 && q.h.bookmark != 0; budget-- {
		n := nodeAt(q.heap.Relocate(q.h.bookmark, nodeSize))
		*q.linkAfter(n.prev), *q.linkBefore(n.next) = n.ptr(), n.ptr()
		if n.holdsDeque() {
			d := listpack.DequeAt(q.heap, n.data)
			d.Relocate()
			n.data = d.Ptr()
		} else {
			n.data = q.heap.Relocate(n.data, n.blockSize())
		}
		q.h.bookmark = n.next
	}
	return q.h.bookmark == 0
}
