package stream

import (
	"goredis/rax"
	"goredis/zmalloc"
)

// maxRepointed is the most pending entries a consumer can own and still be
// moved, since each of them points to it.
const maxRepointed = 1024

// Relocation is the progress of a pass of [Stream.RelocateSome]. Its zero value
// is the start. It holds only keys, so the stream may change between slices.
type Relocation struct {
	nodes, groups, producers treePass

	inGroup   bool // the group at groups.key is not finished
	consumers treePass
	records   walker
}

// treePass visits the keys of a tree, relocating the tree as it goes.
type treePass struct {
	key  []byte
	rel  rax.Relation
	done bool
}

// step returns the next value, or 0 after the last.
func (p *treePass) step(tree rax.Tree) (value zmalloc.Ptr) {
	if !p.done {
		p.key, value, _ = tree.Seek(p.rel, p.key, p.key)
		p.rel, p.done = rax.Above, value == 0
		tree.Relocate(p.key)
	}
	return value
}

// RelocateSome lets the heap move about budget blocks, and reports whether the
// pass is over. The stream's own address may change. A frozen stream is skipped.
func (s *Stream) RelocateSome(r *Relocation, budget int) (done bool) {
	if s.IsFrozen() {
		return true
	}
	*s = s.relocateHeader()
	for ; budget > 0; budget-- {
		if p := r.nodes.step(s.nodes()); p != 0 {
			s.linkNode(nodeAt(s.heap.Relocate(p, int(nodeAt(p).allocated))))
		} else if r.inGroup {
			g, found := s.Group(r.groups.key)
			r.inGroup = found && g.relocatePart(r)
		} else if p := r.groups.step(s.groups()); p != 0 {
			s.groups().Insert(r.groups.key, s.heap.Relocate(p, zmalloc.SizeOf[group]()+len(r.groups.key)))
			r.inGroup, r.consumers, r.records = true, treePass{}, walker{}
		} else if p := r.producers.step(s.producers()); p != 0 {
			budget -= s.relocateProducer(producerAt(p)).count
		} else {
			return true
		}
	}
	return false
}

// relocatePart moves the group's next consumer or record, if there is one.
func (g Group) relocatePart(r *Relocation) (found bool) {
	if c := consumerAt(r.consumers.step(g.consumers())); c.Exists() {
		g.relocateConsumer(c)
		return true
	}
	at := g.byID().seek(r.records.from)
	if r.records.done || at.isEnd() {
		return false
	}
	// The record is found in every index before it moves, as a search reads it.
	value := *recordAt(at.record())
	r.records.skipThrough(value.id)
	inQueue, owner := g.byTurn().search(value.turn), consumerAt(value.owner)
	var inOwned place
	if owner.Exists() {
		inOwned = g.ownedBy(owner).search(value.id)
	}
	moved := g.stream.heap.Relocate(at.record(), zmalloc.SizeOf[record]())
	g.byID().repoint(at, moved)
	g.byTurn().repoint(inQueue, moved)
	if owner.Exists() {
		g.ownedBy(owner).repoint(inOwned, moved)
	}
	return true
}

func (g Group) relocateConsumer(c Consumer) {
	if c.c.state.Pending > maxRepointed {
		return
	}
	old := zmalloc.AddressOf(c.c)
	moved := g.stream.heap.Relocate(old, zmalloc.SizeOf[consumer]()+c.c.nameLen)
	if moved == old {
		return
	}
	c = consumerAt(moved)
	g.consumers().Insert(c.Name(), moved)
	for at := g.ownedBy(c).first(); !at.isEnd(); at = at.next() {
		recordAt(at.record()).owner = moved
	}
}

func (s Stream) relocateProducer(p *producer) *producer {
	byAge := s.byAge().search(p.age)
	p = producerAt(s.heap.Relocate(zmalloc.AddressOf(p), zmalloc.SizeOf[producer]()+p.nameLen))
	s.byAge().repoint(byAge, zmalloc.AddressOf(p))
	s.producers().Insert(p.name(), zmalloc.AddressOf(p))
	for link := &p.oldest; *link != 0; link = &receiptAt(*link).newer {
		r := receiptAt(*link)
		byHash := s.byHash(p).search(r.key)
		*link = s.heap.Relocate(*link, r.size())
		s.byHash(p).repoint(byHash, *link)
		p.newest = *link
	}
	return p
}
