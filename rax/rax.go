package rax

import (
	"bytes"

	"goredis/zmalloc"
)

// Header is the fixed part of a tree. Its zero value is an empty tree, so an
// off-heap structure can embed one and reach it with [In].
type Header struct {
	root        node
	keys, nodes int
}

// Tree is a handle to a radix tree (rax). Values are 48-bit pointers that the
// tree stores but never follows. A key must be shorter than 1 GiB.
type Tree struct {
	heap *zmalloc.Heap
	h    *Header
}

// In returns a handle to the tree whose header is h. Its nodes come from heap.
func In(heap *zmalloc.Heap, h *Header) Tree { return Tree{heap, h} }

// New returns an empty tree that stands alone, with its header in the handle.
func New(heap *zmalloc.Heap) Tree { return In(heap, new(Header)) }

// Len returns the number of keys (raxSize).
func (t Tree) Len() int { return t.h.keys }

// Nodes returns the number of nodes. An empty tree counts as a bare root.
func (t Tree) Nodes() int { return max(t.h.nodes, 1) }

// follow matches the start of key against the labels of n. It returns the
// child they lead to, or -1.
func (n node) follow(key []byte) int {
	switch {
	case len(key) == 0:
		return -1
	case !n.isPath():
		return bytes.IndexByte(n.labels(), key[0])
	case bytes.HasPrefix(key, n.labels()):
		return 0
	}
	return -1
}

// trail is the end of a walk: the slot of the node where it stopped, then
// those of the nearest ancestors. No change reaches further up than three.
type trail struct {
	slots [4]slot
	depth int // nodes above the last
}

// walk follows key as far as whole edges allow (raxLowWalk), and returns the
// node it stopped at and the part of key left over. The tree must not be empty.
func (t Tree) walk(key []byte, tr *trail) (n node, rest []byte) {
	for n = t.h.root; ; tr.depth++ {
		i := n.follow(key)
		if i < 0 {
			return n, key
		}
		tr.slots = [...]slot{n.slot(i), tr.slots[0], tr.slots[1], tr.slots[2]}
		key, n = key[len(n.edge(i)):], n.child(i)
	}
}

// holder returns the node that holds the value of key, or 0.
func (t Tree) holder(key []byte, tr *trail) node {
	if t.h.root == 0 {
		return 0
	}
	if n, rest := t.walk(key, tr); len(rest) == 0 && n.hasValue() {
		return n
	}
	return 0
}

// Find returns the value of key (raxFind).
func (t Tree) Find(key []byte) (value zmalloc.Ptr, found bool) {
	if n := t.holder(key, new(trail)); n != 0 {
		return n.value(), true
	}
	return 0, false
}

// Insert sets the value of key, and reports whether the key is new (raxInsert).
func (t Tree) Insert(key []byte, value zmalloc.Ptr) (added bool) {
	p := payload{value, true}
	if t.h.root == 0 {
		t.h.root, t.h.keys = t.newTail(key, p), 1
		return true
	}
	var tr trail
	n, rest := t.walk(key, &tr)
	var changed node
	switch {
	case len(rest) == 0 && n.hasValue():
		n.setValue(value)
		return false
	case len(rest) == 0:
		changed = t.withPayload(n, p)
	case n.isLeaf():
		changed = t.newPath(rest, t.newLeaf(p), n.payload())
	case n.isPath():
		changed = t.split(n, rest, p)
	default:
		changed = t.withChild(n, rest[0], t.newTail(rest[1:], p))
	}
	t.replace(tr.slots[0], changed)
	t.h.keys++
	return true
}

// newTail returns the nodes for the end of a key that no other key shares.
func (t Tree) newTail(labels []byte, p payload) node {
	return t.newPath(labels, t.newLeaf(p), payload{})
}

// Remove deletes key and returns the value it had (raxRemove).
func (t Tree) Remove(key []byte) (value zmalloc.Ptr, found bool) {
	var tr trail
	n := t.holder(key, &tr)
	if n == 0 {
		return 0, false
	}
	value = n.value()
	t.h.keys--
	changed := 0
	if n.isLeaf() {
		changed = t.prune(&tr)
	} else {
		t.replace(tr.slots[0], t.withPayload(n, payload{}))
	}
	if t.h.root != 0 {
		t.join(tr.slots[changed])
		if changed < tr.depth {
			t.join(tr.slots[changed+1])
		}
	}
	return value, true
}

// prune frees the leaf at the end of a trail, and the path to it if that
// served no other key. It returns the place in the trail of the node that
// lost a child.
func (t Tree) prune(tr *trail) int {
	for up := 1; ; up++ {
		t.freeNode(t.load(tr.slots[up-1]))
		if up > tr.depth {
			t.h.root = 0
			return 0
		}
		switch parent := t.load(tr.slots[up]); {
		case !parent.isPath():
			i := int(tr.slots[up-1]-parent.slot(0)) / linkSize
			t.replace(tr.slots[up], t.withoutChild(parent, i))
			return up
		case parent.hasValue():
			t.replace(tr.slots[up], t.newLeaf(parent.payload()))
			return up
		}
	}
}

// Free removes every key. The tree is empty afterwards, and owns no memory.
func (t Tree) Free() { t.FreeSome(t.Len(), func(zmalloc.Ptr) {}) }

// FreeSome removes up to budget keys, passing each value to release, and
// reports whether the tree is now empty. It stays a valid tree in between.
func (t Tree) FreeSome(budget int, release func(value zmalloc.Ptr)) (done bool) {
	key := make([]byte, 0, usualKeySize)
	for ; budget > 0 && t.Len() > 0; budget-- {
		key, _, _ = t.Last(key)
		value, _ := t.Remove(key)
		release(value)
	}
	return t.Len() == 0
}

// Relocate lets the heap move the nodes on the way to key, and mends the links
// to them. Doing so for every key, at any pace, defragments the whole tree.
func (t Tree) Relocate(key []byte) {
	for s := rootSlot; t.h.root != 0; {
		n := t.load(s)
		n = node(t.heap.Relocate(n.ptr(), n.size()))
		t.store(s, n)
		i := n.follow(key)
		if i < 0 {
			return
		}
		s, key = n.slot(i), key[len(n.edge(i)):]
	}
}
