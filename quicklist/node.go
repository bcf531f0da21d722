package quicklist

import (
	"math"
	"slices"

	"goredis/listpack"
	"goredis/zmalloc"
)

// A node fills one cache line.
type node struct {
	prev, next zmalloc.Ptr
	data       zmalloc.Ptr // a deque, a plain element, or either one compressed
	size       int         // of the listpack or the element, uncompressed
	count      uint32
	compressed uint32 // the size of the compressed block, or 0
	plain      bool
	seeks      uint8  // long walks since the last change; see seek.go
	width      uint16 // the size of every entry, if they are known to be equal, or 0
	marks      [markCount]uint16
}

const nodeSize = 64

func nodeAt(p zmalloc.Ptr) *node { return zmalloc.At[node](p) }

func (n *node) ptr() zmalloc.Ptr { return zmalloc.AddressOf(n) }

func (n *node) len() int { return int(n.count) }

func (n *node) holdsDeque() bool { return !n.plain && n.compressed == 0 }

// blockSize returns the size of a data block that is not a deque.
func (n *node) blockSize() int {
	if n.compressed != 0 {
		return int(n.compressed)
	}
	return n.size
}

// Node is a read-only handle on one node. Handles on the same node are equal,
// and the zero Node is none.
type Node zmalloc.Ptr

// FirstNode returns the node at the front, or 0.
func (q Quicklist) FirstNode() Node { return Node(q.h.head) }

func (n Node) node() *node { return nodeAt(zmalloc.Ptr(n)) }

// Next returns the following node, or 0.
func (n Node) Next() Node { return Node(n.node().next) }

// Len returns the number of elements in the node.
func (n Node) Len() int { return n.node().len() }

// IsPlain reports whether the node holds one bare element instead of a listpack.
func (n Node) IsPlain() bool { return n.node().plain }

// IsCompressed reports whether the node's bytes are stored compressed.
func (n Node) IsCompressed() bool { return n.node().compressed != 0 }

// Size returns the length of [Node.Bytes].
func (n Node) Size() int { return n.node().size }

// Bytes returns the node's listpack or element. A compressed node is expanded
// into *scratch, which grows as needed. Any change to the list ends the view.
func (n Node) Bytes(scratch *[]byte) []byte {
	if !n.IsCompressed() {
		return n.node().data.Bytes(n.Size())
	}
	*scratch = slices.Grow((*scratch)[:0], n.Size())[:n.Size()]
	n.node().expandInto(*scratch)
	return *scratch
}

func (q Quicklist) newNode(fields node) *node {
	n := nodeAt(q.heap.Alloc(nodeSize))
	*n = fields
	return n
}

func (q Quicklist) packedNode(d listpack.Deque) *node {
	v := d.View()
	n := q.newNode(node{data: d.Ptr(), size: v.Size(), count: uint32(v.Len())})
	if width := n.size - listpack.EmptySize; n.count == 1 && width <= math.MaxUint16 {
		n.width = uint16(width)
	}
	return n
}

func (q Quicklist) plainNode(text []byte) *node {
	return q.newNode(node{data: q.copyOf(text), size: len(text), count: 1, plain: true})
}

// nodeFor returns a node with one element and, if packed, the given room for more.
func (q Quicklist) nodeFor(text []byte, front, back int) *node {
	if q.h.isLarge(text) {
		return q.plainNode(text)
	}
	e := listpack.Text(text)
	if front > back {
		front += e.Size()
	} else {
		back += e.Size()
	}
	d := listpack.NewDeque(q.heap, front, back)
	d.Insert(listpack.HeaderSize, e)
	return q.packedNode(d)
}

func (q Quicklist) copyOf(b []byte) zmalloc.Ptr {
	p := q.heap.Alloc(len(b))
	copy(p.Bytes(len(b)), b)
	return p
}

func (q Quicklist) freeData(n *node) {
	if n.holdsDeque() {
		listpack.DequeAt(q.heap, n.data).Free()
	} else {
		q.heap.Free(n.data, n.blockSize())
	}
}

func (q Quicklist) freeNode(n *node) {
	q.freeData(n)
	q.heap.Free(n.ptr(), nodeSize)
}

func (q Quicklist) beforeChange(n *node) {
	if q.observer != nil {
		q.observer.BeforeNode(n.ptr())
	}
}

// edit opens a packed node for a change, which commit then records.
func (q Quicklist) edit(n *node) listpack.Deque {
	q.beforeChange(n)
	if n.compressed != 0 {
		q.decompress(n)
	}
	return listpack.DequeAt(q.heap, n.data)
}

// commit records that n now holds d, with delta more elements than before.
func (q Quicklist) commit(n *node, d listpack.Deque, delta int) {
	size := d.View().Size()
	if delta != 0 || size != n.size {
		n.seeks = 0
	}
	if delta > 1 || size-n.size != delta*int(n.width) {
		n.width = 0
	}
	n.data, n.size, n.count = d.Ptr(), size, uint32(n.len()+delta)
	q.h.count += delta
	if n.prev != 0 && n.next != 0 {
		if delta != 0 {
			q.dropDirectory()
		}
		q.compressIfInterior(n)
	}
}

// linkAfter returns the forward link out of p. Nil stands for the header.
func (q Quicklist) linkAfter(p zmalloc.Ptr) *zmalloc.Ptr {
	if p == 0 {
		return &q.h.head
	}
	return &nodeAt(p).next
}

// linkBefore returns the backward link out of p. Nil stands for the header.
func (q Quicklist) linkBefore(p zmalloc.Ptr) *zmalloc.Ptr {
	if p == 0 {
		return &q.h.tail
	}
	return &nodeAt(p).prev
}

// link puts a new node after prev, or first if prev is nil.
func (q Quicklist) link(prev zmalloc.Ptr, n *node) {
	q.attach(prev, n)
	q.compressIfInterior(n)
	q.settleEnds()
}

// attach is link without the upkeep of compression.
func (q Quicklist) attach(prev zmalloc.Ptr, n *node) {
	if prev != 0 {
		q.beforeChange(nodeAt(prev))
	}
	q.dropDirectory()
	n.prev, n.next = prev, *q.linkAfter(prev)
	*q.linkAfter(n.prev), *q.linkBefore(n.next) = n.ptr(), n.ptr()
	q.h.nodes++
	q.h.count += n.len()
}

// unlink deletes a node with its elements. The caller ends with settleEnds.
func (q Quicklist) unlink(n *node) {
	if n.prev != 0 {
		q.beforeChange(nodeAt(n.prev))
	}
	q.beforeChange(n)
	q.dropDirectory()
	*q.linkAfter(n.prev), *q.linkBefore(n.next) = n.next, n.prev
	if q.h.bookmark == n.ptr() {
		q.h.bookmark = n.next
	}
	q.h.nodes--
	q.h.count -= n.len()
	q.freeNode(n)
}
