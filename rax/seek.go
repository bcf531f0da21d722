package rax

import (
	"bytes"
	"iter"
	"slices"

	"goredis/zmalloc"
)

// usualKeySize is the room for a key that iterators keep on the stack.
const usualKeySize = 64

// Relation says which key [Tree.Seek] looks for.
type Relation uint8

// The relations, with the operators raxSeek knows them by.
const (
	AtLeast Relation = iota // ">="
	Above                   // ">"
	AtMost                  // "<="
	Below                   // "<"
)

// Seek returns the nearest key that stands in the given relation to target
// (raxSeek). The key is written over buf, which may be target itself, so
// stepping through a tree allocates nothing:
//
//	key, value, ok = t.Seek(rax.Above, key, key)
func (t Tree) Seek(rel Relation, target, buf []byte) (key []byte, value zmalloc.Ptr, ok bool) {
	forward, inclusive := rel == AtLeast || rel == Above, rel == AtLeast || rel == AtMost

	// Follow target downwards, noting each turning that leads to keys on the
	// wanted side of it. The deepest shares most with target, so is the nearest.
	var turn struct {
		from         node
		child, depth int // child is -1 for the value of from itself
	}
	for n, depth := t.h.root, 0; n != 0; {
		rest := target[depth:]
		if n.hasValue() && len(rest) == 0 && inclusive {
			return append(buf[:0], target...), n.value(), true
		}
		below, matched := n.locate(rest)
		above := below
		if matched {
			above++
		}
		switch {
		case forward && above < n.childCount():
			turn.from, turn.child, turn.depth = n, above, depth
		case !forward && (below > 0 || n.hasValue() && len(rest) > 0):
			turn.from, turn.child, turn.depth = n, below-1, depth
		}
		if !matched {
			break
		}
		n, depth = n.child(below), depth+len(n.edge(below))
	}

	if turn.from == 0 {
		return buf[:0], 0, false
	}
	key = append(buf[:0], target[:turn.depth]...)
	if turn.child < 0 {
		return key, turn.from.value(), true
	}
	key = append(key, turn.from.edge(turn.child)...)
	if forward {
		return turn.from.child(turn.child).first(key)
	}
	return turn.from.child(turn.child).last(key)
}

// locate returns how many children of n lead only to keys below rest, and
// whether rest goes on into the next child.
func (n node) locate(rest []byte) (below int, matched bool) {
	if len(rest) == 0 {
		return 0, false
	}
	labels := n.labels()
	if !n.isPath() {
		return slices.BinarySearch(labels, rest[0])
	}
	order := bytes.Compare(rest[:min(len(rest), len(labels))], labels)
	return max(order, 0), order == 0
}

// First returns the smallest key, written over buf.
func (t Tree) First(buf []byte) (key []byte, value zmalloc.Ptr, ok bool) {
	return t.h.root.first(buf[:0])
}

// Last returns the largest key, written over buf.
func (t Tree) Last(buf []byte) (key []byte, value zmalloc.Ptr, ok bool) {
	return t.h.root.last(buf[:0])
}

// first extends key to the smallest key at or under n: the first value on the
// leftmost way down, since a prefix sorts before what extends it.
func (n node) first(key []byte) ([]byte, zmalloc.Ptr, bool) {
	if n == 0 {
		return key, 0, false
	}
	for !n.hasValue() {
		key, n = append(key, n.edge(0)...), n.child(0)
	}
	return key, n.value(), true
}

// last extends key to the largest key at or under n: the rightmost leaf.
func (n node) last(key []byte) ([]byte, zmalloc.Ptr, bool) {
	if n == 0 {
		return key, 0, false
	}
	for !n.isLeaf() {
		i := n.childCount() - 1
		key, n = append(key, n.edge(i)...), n.child(i)
	}
	return key, n.value(), true
}

// All yields the keys in ascending order with their values. A key is valid
// until the next step. The tree may be changed during the loop.
func (t Tree) All() iter.Seq2[[]byte, zmalloc.Ptr] {
	return func(yield func([]byte, zmalloc.Ptr) bool) {
		key, value, ok := t.First(make([]byte, 0, usualKeySize))
		for ok && yield(key, value) {
			key, value, ok = t.Seek(Above, key, key)
		}
	}
}

// Backward is like [Tree.All] in descending order.
func (t Tree) Backward() iter.Seq2[[]byte, zmalloc.Ptr] {
	return func(yield func([]byte, zmalloc.Ptr) bool) {
		key, value, ok := t.Last(make([]byte, 0, usualKeySize))
		for ok && yield(key, value) {
			key, value, ok = t.Seek(Below, key, key)
		}
	}
}
