package skiplist

import (
	"goredis/internal/explain"
	"goredis/zmalloc"
)

// Clone returns an independent copy, whose nodes have new heights.
func (s Skiplist) Clone() Skiplist {
	clone := New(s.env, s.Len())
	for n := range s.Backward() {
		clone.Insert(n.Member(), n.Score())
	}
	return clone
}

// Free releases the skiplist.
func (s Skiplist) Free() {
	for !s.FreeSome(1024) {
	}
}

// FreeSome frees about budget nodes, and reports whether the skiplist is gone.
// Once it has been called, it is the only method allowed.
func (s Skiplist) FreeSome(budget int) (done bool) {
	if done = s.Dict().FreeSome(budget, s.freeNode); done {
		s.env.Heap.Free(s.Ptr().Add(-headPrefix), headSize)
	}
	return done
}

// RelocateSome defragments up to budget nodes from cursor on, and returns the
// next cursor, or 0 at the end. It may change [Skiplist.Ptr].
func (s *Skiplist) RelocateSome(cursor uint64, budget int) uint64 {
	if cursor == 0 {
		s.relocateHead()
	}
	rank := int(min(cursor, uint64(s.Len())))
	var p path
	s.seekRank(rank, &p)
	for end := rank + min(max(budget, 1), s.Len()-rank); rank < end; rank++ {
		n := s.relocateNode(p.node[0].Next(), &p)
		for level := range n.Height() {
			p.node[level] = n
		}
	}
	if rank == s.Len() {
		return 0
	}
	return uint64(rank)
}

func (s *Skiplist) relocateHead() {
	s.head = Node(s.env.Heap.Relocate(s.Ptr().Add(-headPrefix), headSize).Add(headPrefix))
	index := s.Dict()
	index.RelocateNodes(0, 1, func(node zmalloc.Ptr) zmalloc.Ptr { return node })
	s.Ptr().SetLink(dictOffset, index.Ptr())
}

// relocateNode lets the heap move n, which follows the path p.
func (s Skiplist) relocateNode(n Node, p *path) Node {
	start, size := n.block()
	moved := n - Node(start) + Node(s.env.Heap.Relocate(start, size))
	if moved != n {
		for level := range moved.Height() {
			p.node[level].setForward(level, moved)
		}
		s.join(moved, moved.Next())
		s.Dict().Moved(n.ptr(), moved.ptr())
	}
	return moved
}

// Footprint accounts for the skiplist's memory, estimating that of the nodes
// from samples of them, or from all if samples is 0.
func (s Skiplist) Footprint(samples int) explain.Memory {
	return explain.Block(headSize, 0).Plus(s.Dict().Footprint(samples, func(p zmalloc.Ptr) explain.Memory {
		_, size := Node(p).block()
		return explain.Block(size, len(Node(p).Member())+8)
	}))
}
