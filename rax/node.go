package rax

import (
	"slices"

	"goredis/zmalloc"
)

const (
	nodeHeaderSize = 4
	linkSize       = zmalloc.LinkSize

	pathFlag   = 1 << 0
	valueFlag  = 1 << 1
	labelShift = 2
)

// node is the address of a node (raxNode). The package comment has its layout.
type node zmalloc.Ptr

// payload is the value a node holds, if any. Zero is a value like any other.
type payload struct {
	value   zmalloc.Ptr
	present bool
}

func (n node) ptr() zmalloc.Ptr { return zmalloc.Ptr(n) }
func (n node) header() uint32   { return n.ptr().U32(0) }
func (n node) isPath() bool     { return n.header()&pathFlag != 0 }
func (n node) isLeaf() bool     { return n.labelCount() == 0 }
func (n node) hasValue() bool   { return n.header()&valueFlag != 0 }
func (n node) labelCount() int  { return int(n.header() >> labelShift) }
func (n node) labels() []byte   { return n.ptr().Add(nodeHeaderSize).Bytes(n.labelCount()) }

func (n node) childCount() int {
	if n.isPath() {
		return 1
	}
	return n.labelCount()
}

// edge returns the labels that lead to child i.
func (n node) edge(i int) []byte {
	if n.isPath() {
		return n.labels()
	}
	return n.labels()[i : i+1]
}

// slot returns where the link to child i is kept.
func (n node) slot(i int) slot {
	return slot(n.ptr().Add(nodeHeaderSize + n.labelCount() + i*linkSize))
}

func (n node) child(i int) node       { return node(zmalloc.Ptr(n.slot(i)).Link(0)) }
func (n node) setChild(i int, c node) { zmalloc.Ptr(n.slot(i)).SetLink(0, c.ptr()) }

// The value is laid out as one more link after the children.
func (n node) value() zmalloc.Ptr     { return n.child(n.childCount()).ptr() }
func (n node) setValue(v zmalloc.Ptr) { n.setChild(n.childCount(), node(v)) }

func (n node) payload() payload {
	if !n.hasValue() {
		return payload{}
	}
	return payload{n.value(), true}
}

// links returns the bytes of the links to children from up to to.
func (n node) links(from, to int) []byte {
	return zmalloc.Ptr(n.slot(from)).Bytes((to - from) * linkSize)
}

func (n node) size() int { return nodeSize(n.labelCount(), n.childCount(), n.hasValue()) }

func nodeSize(labels, children int, hasValue bool) int {
	if hasValue {
		children++
	}
	return nodeHeaderSize + labels + children*linkSize
}

// slot is the address of a link to a node. Nodes are reallocated when they
// change shape, so a change needs the slot as well as the node.
type slot zmalloc.Ptr

// rootSlot stands for the link in the tree's header.
const rootSlot slot = 0

func (t Tree) load(s slot) node {
	if s == rootSlot {
		return t.h.root
	}
	return node(zmalloc.Ptr(s).Link(0))
}

func (t Tree) store(s slot, n node) {
	if s == rootSlot {
		t.h.root = n
		return
	}
	zmalloc.Ptr(s).SetLink(0, n.ptr())
}

// newNode allocates a node and leaves its labels and links to the caller.
func (t Tree) newNode(labels, children int, p payload) node {
	n := node(t.heap.Alloc(nodeSize(labels, children, p.present)))
	header := uint32(labels) << labelShift
	if children == 1 {
		header |= pathFlag
	}
	if p.present {
		header |= valueFlag
	}
	n.ptr().SetU32(0, header)
	if p.present {
		n.setValue(p.value)
	}
	t.h.nodes++
	return n
}

func (t Tree) freeNode(n node) {
	t.heap.Free(n.ptr(), n.size())
	t.h.nodes--
}

// replace puts n in the place of the node at s, and frees that node.
func (t Tree) replace(s slot, n node) {
	t.freeNode(t.load(s))
	t.store(s, n)
}

func (t Tree) newLeaf(p payload) node { return t.newNode(0, 0, p) }

// newPath returns a node that leads to child by labels. With no labels, that
// is the child itself, and p must be absent.
func (t Tree) newPath(labels []byte, child node, p payload) node {
	if len(labels) == 0 {
		return child
	}
	n := t.newNode(len(labels), 1, p)
	copy(n.labels(), labels)
	n.setChild(0, child)
	return n
}

// withPayload returns a copy of n that holds p.
func (t Tree) withPayload(n node, p payload) node {
	children := n.childCount()
	m := t.newNode(n.labelCount(), children, p)
	copy(m.labels(), n.labels())
	copy(m.links(0, children), n.links(0, children))
	return m
}

// withChild returns a copy of the branch n with one more child.
func (t Tree) withChild(n node, label byte, child node) node {
	count := n.labelCount()
	i, _ := slices.BinarySearch(n.labels(), label)
	m := t.newNode(count+1, count+1, n.payload())
	copy(m.labels(), n.labels()[:i])
	copy(m.labels()[i+1:], n.labels()[i:])
	copy(m.links(0, i), n.links(0, i))
	copy(m.links(i+1, count+1), n.links(i, count))
	m.labels()[i] = label
	m.setChild(i, child)
	return m
}

// withoutChild returns a copy of the branch n without child i. If one child
// remains, the copy is a path.
func (t Tree) withoutChild(n node, i int) node {
	count := n.labelCount()
	m := t.newNode(count-1, count-1, n.payload())
	copy(m.labels(), n.labels()[:i])
	copy(m.labels()[i:], n.labels()[i+1:])
	copy(m.links(0, i), n.links(0, i))
	copy(m.links(i, count-1), n.links(i+1, count))
	return m
}
