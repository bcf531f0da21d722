package quicklist

import (
	"github.com/minio/minlz"

	"goredis/listpack"
	"goredis/zmalloc"
)

const (
	minCompressSize = 48
	minCompressGain = 8
)

// compress stores n as a MinLZ block, unless that would save next to nothing or n is too big for one.
func (q Quicklist) compress(n *node) {
	bound := minlz.MaxEncodedLen(n.size)
	if n.compressed != 0 || n.size < minCompressSize || bound < 0 {
		return
	}
	scratch := q.heap.Alloc(bound)
	block := minlz.TryEncode(scratch.Bytes(bound), n.data.Bytes(n.size), minlz.LevelFastest)
	if block != nil && len(block)+minCompressGain < n.size {
		q.freeData(n)
		n.data, n.compressed = q.copyOf(block), uint32(len(block))
	}
	q.heap.Free(scratch, bound)
}

func (q Quicklist) decompress(n *node) {
	content := q.expand(n)
	expanded := zmalloc.AddressOf(&content[0])
	if !n.plain {
		expanded = listpack.DequeOf(q.heap, content).Ptr()
		q.close(n, content)
	}
	q.freeData(n)
	n.data, n.compressed = expanded, 0
}

func (n *node) expandInto(dst []byte) {
	if _, err := minlz.Decode(dst, n.data.Bytes(int(n.compressed))); err != nil {
		panic("quicklist: a compressed node is damaged: " + err.Error())
	}
}

// open returns a node's listpack or element for reading until close. A
// compressed node stays as it is, and is expanded into a temporary block.
func (q Quicklist) open(n *node) listpack.View {
	if n.compressed == 0 {
		return n.data.Bytes(n.size)
	}
	return q.expand(n)
}

func (q Quicklist) expand(n *node) []byte {
	content := q.heap.Alloc(n.size).Bytes(n.size)
	n.expandInto(content)
	return content
}

func (q Quicklist) close(n *node, content []byte) {
	if n.compressed != 0 {
		q.heap.Free(zmalloc.AddressOf(&content[0]), len(content))
	}
}

// isInterior reports whether n has at least CompressDepth nodes on each side.
func (q Quicklist) isInterior(n *node) bool {
	left, right := n, n
	for range q.h.CompressDepth {
		if left.prev == 0 || right.next == 0 {
			return false
		}
		left, right = nodeAt(left.prev), nodeAt(right.next)
	}
	return true
}

func (q Quicklist) compressIfInterior(n *node) {
	if q.h.CompressDepth > 0 && q.isInterior(n) {
		q.compress(n)
	}
}

// settleEnds follows a change in the number of nodes. It expands the nodes that
// are now near an end, and compresses the one that each end may have given up.
func (q Quicklist) settleEnds() {
	depth := int(q.h.CompressDepth)
	if depth == 0 {
		return
	}
	front, back := q.h.head, q.h.tail
	for range min(depth, q.h.nodes) {
		for _, n := range [...]*node{nodeAt(front), nodeAt(back)} {
			if n.compressed != 0 {
				q.decompress(n)
			}
		}
		front, back = nodeAt(front).next, nodeAt(back).prev
	}
	if q.h.nodes > 2*depth {
		q.compress(nodeAt(front))
		q.compress(nodeAt(back))
	}
}
