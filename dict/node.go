package dict

import (
	"goredis/sds"
	"goredis/zmalloc"
)

// NodeSize returns the size of the dict's part of a node whose key has n bytes.
func NodeSize(n int) int { return zmalloc.LinkSize + sds.InlineSize(n) }

// InitNode writes the key of a node, and returns the address after it.
func InitNode(node zmalloc.Ptr, key []byte) zmalloc.Ptr {
	return sds.PutInline(node+zmalloc.LinkSize, key)
}

// Key returns a node's key. The slice dies with the node.
func Key(node zmalloc.Ptr) []byte { return sds.Inline(node + zmalloc.LinkSize) }

// KeyEnd returns the address after a node's key.
func KeyEnd(node zmalloc.Ptr) zmalloc.Ptr { return sds.InlineEnd(node + zmalloc.LinkSize) }

func next(node zmalloc.Ptr) zmalloc.Ptr { return node.Link(0) }

func setNext(node, to zmalloc.Ptr) { node.SetLink(0, to) }

// bucket is a chain's first node in the low 48 bits, and its filter above them.
type bucket uint64

const bucketSize = 8

func filterBit(hash uint64) bucket { return 1 << (48 + hash>>60) }

func (b bucket) first() zmalloc.Ptr { return zmalloc.Ptr(b & zmalloc.PtrMask) }

// candidates returns the chain, or nil if it cannot hold a key with this hash.
func (b bucket) candidates(hash uint64) zmalloc.Ptr {
	if b&filterBit(hash) == 0 {
		return 0
	}
	return b.first()
}

func (b *bucket) push(hash uint64, node zmalloc.Ptr) {
	setNext(node, b.first())
	*b = *b&^zmalloc.PtrMask | filterBit(hash) | bucket(node)
}

// relink points whatever points at old to replacement, without reading old.
// A removed node's filter bit stays until the chain is empty or rehashed, as
// another node may share it.
func (b *bucket) relink(old, replacement zmalloc.Ptr) {
	previous := b.first()
	switch {
	case previous != old:
		for next(previous) != old {
			previous = next(previous)
		}
		setNext(previous, replacement)
	case replacement == 0:
		*b = 0
	default:
		*b = *b&^zmalloc.PtrMask | bucket(replacement)
	}
}
