package stream

import (
	"math"

	"goredis/listpack"
	"goredis/rax"
	"goredis/zmalloc"
)

const unlimited = math.MaxInt

// Allocations estimates the number of blocks in the stream, which is what
// freeing, copying or saving it costs. It stops counting at limit.
func (s Stream) Allocations(limit int) int {
	n := 1 + s.nodes().Len() + s.producers().Len() + s.h.dedup.Tracked
	for g := range s.Groups() {
		if n >= limit {
			break
		}
		n += 1 + g.g.state.Consumers + g.g.state.Pending
	}
	return min(n, limit)
}

// Free releases the stream.
func (s Stream) Free() { s.FreeSome(unlimited) }

// FreeSome releases about budget blocks, and reports whether that was all.
// After the first call the stream is good for nothing else.
func (s Stream) FreeSome(budget int) (done bool) {
	if s.IsFrozen() {
		panic("stream: freed while frozen")
	}
	s.dequeue()
	nodes := s.nodes().Len()
	s.nodes().FreeSome(budget, s.freeNode)
	budget -= nodes
	for budget > 0 && s.GroupCount() > 0 {
		budget = s.groupAt(lastIn(s.groups())).freeSome(budget)
	}
	for budget > 0 && s.producers().Len() > 0 {
		p := producerAt(lastIn(s.producers()))
		budget -= 1 + p.count
		s.freeProducer(p)
	}
	if budget <= 0 {
		return false
	}
	s.countIdempotent(false)
	s.heap.Free(s.Ptr(), zmalloc.SizeOf[header]())
	return true
}

func lastIn(tree rax.Tree) zmalloc.Ptr {
	var key [64]byte
	_, p, _ := tree.Last(key[:])
	return p
}

// freeSome frees part of the group, and at last the group itself. It returns
// what is left of the budget.
func (g Group) freeSome(budget int) int {
	budget = g.byTurn().freeSome(budget, 0)
	budget = g.byID().freeSome(budget, zmalloc.SizeOf[record]())
	for ; budget > 0 && g.consumers().Len() > 0; budget-- {
		c := consumerAt(lastIn(g.consumers()))
		if budget = g.ownedBy(c).freeSome(budget, 0); c.c.byID.head == 0 {
			freeNamed(g.stream.heap, g.consumers(), c.c, c.c.nameLen)
		}
	}
	if g.g.byID.head == 0 && g.consumers().Len() == 0 && g.g.byTurn.head == 0 {
		g.stream.countReleased(-g.g.state.Released)
		freeNamed(g.stream.heap, g.stream.groups(), g.g, g.g.nameLen)
	}
	return budget - 1
}

// Clone returns a copy of the stream (streamDup).
func (s Stream) Clone() Stream {
	clone := New(s.heap, s.census)
	for _, p := range s.nodes().All() {
		clone.copyNode(nodeAt(p))
	}
	for g := range s.Groups() {
		copied := clone.addGroup(g.Name(), g.g.stamp, g.g.state)
		for c := range g.Consumers() {
			copied.addConsumer(c.Name(), c.c.stamp, c.c.state)
		}
		for at := g.byID().first(); !at.isEnd(); at = at.next() {
			copied.copyRecord(recordAt(at.record()))
		}
	}
	for _, p := range s.producers().All() {
		clone.copyProducer(producerAt(p))
	}
	clone.h.history, clone.h.firstID, clone.h.length, clone.h.clock = s.h.history, s.h.firstID, s.h.length, s.h.clock
	clone.countReleased(s.h.released)
	clone.countIdempotent(s.h.dedup.InUse)
	clone.h.dedup.DedupState = s.h.dedup.DedupState
	clone.enqueue()
	return clone
}

// copyNode adds another stream's node, without counting its entries.
func (s Stream) copyNode(n *node) { s.addNode(*n, n.listpack()) }

func (s Stream) addNode(header node, lp listpack.View) {
	n := s.allocNode(header.master, len(lp))
	header.allocated = n.allocated
	*n = header
	copy(n.buffer(), lp)
	s.linkNode(n)
}

// copyRecord adds another group's record, without counting it. g must have a
// consumer with the name of its owner.
func (g Group) copyRecord(r *record) {
	value := *r
	if owner := consumerAt(r.owner); owner.Exists() {
		value.owner, _ = g.consumers().Find(owner.Name())
	}
	g.addRecord(value)
}
