package skiplist

import (
	"goredis/dict"
	"goredis/zmalloc"
)

// MaxHeight is the most levels a node has. With p = 1/4 that serves 2^32 members.
const MaxHeight = 16

// Offsets from a node's address, where its dict node begins.
const (
	backwardOffset = -zmalloc.LinkSize
	heightOffset   = backwardOffset - 1
	scoreOffset    = heightOffset - 8
	forwardOffset  = scoreOffset - zmalloc.LinkSize // of level 0, which needs no span
	levelSize      = zmalloc.LinkSize + 4           // a link, then its span
)

// A Node is one member with its score. The zero Node is no node.
type Node zmalloc.Ptr

func linkOffset(level int) int { return forwardOffset - level*levelSize }

// prefixSize returns how many of a node's bytes lie before its address.
func prefixSize(height int) int { return -linkOffset(height - 1) }

func (n Node) ptr() zmalloc.Ptr { return zmalloc.Ptr(n) }

// Member returns the member's bytes, which die with the node.
func (n Node) Member() []byte { return dict.Key(n.ptr()) }

// Score returns the member's score.
func (n Node) Score() float64 { return n.ptr().F64(scoreOffset) }

// Height returns the number of levels that the node is linked into.
func (n Node) Height() int { return int(n.ptr().U8(heightOffset)) }

// Next returns the following node, or 0 after the last.
func (n Node) Next() Node { return n.forward(0) }

// Prev returns the preceding node, or 0 before the first.
func (n Node) Prev() Node { return Node(n.ptr().Link(backwardOffset)) }

func (n Node) forward(level int) Node { return Node(n.ptr().Link(linkOffset(level))) }

// span returns how many ranks the link on an upper level advances.
func (n Node) span(level int) int { return int(n.ptr().U32(linkOffset(level) + zmalloc.LinkSize)) }

// stride is span for any level.
func (n Node) stride(level int) int {
	if level == 0 {
		return 1
	}
	return n.span(level)
}

func (n Node) setScore(score float64)        { n.ptr().SetF64(scoreOffset, score) }
func (n Node) setHeight(height int)          { n.ptr().SetU8(heightOffset, uint8(height)) }
func (n Node) setPrev(prev Node)             { n.ptr().SetLink(backwardOffset, prev.ptr()) }
func (n Node) setForward(level int, to Node) { n.ptr().SetLink(linkOffset(level), to.ptr()) }

func (n Node) setSpan(level, span int) {
	n.ptr().SetU32(linkOffset(level)+zmalloc.LinkSize, uint32(span))
}

// prefetch starts loading the node's score and its link on the given level.
func (n Node) prefetch(level int) { zmalloc.Prefetch(n.ptr().Add(linkOffset(level))) }

// block returns the node's allocation.
func (n Node) block() (start zmalloc.Ptr, size int) {
	prefix := prefixSize(n.Height())
	return n.ptr().Add(-prefix), prefix + dict.NodeSize(len(n.Member()))
}

func newNode(heap *zmalloc.Heap, height int, member []byte, score float64) Node {
	prefix := prefixSize(height)
	n := Node(heap.Alloc(prefix + dict.NodeSize(len(member))).Add(prefix))
	dict.InitNode(n.ptr(), member)
	n.setHeight(height)
	n.setScore(score)
	return n
}
