package stream

import (
	"goredis/rax"
	"goredis/zmalloc"
)

// Removing most of a big tree piece by piece holds up the server. Shedding files what
// stays in a new tree instead, and gives the old one to a holder: a stream that is fit only
// to be freed, at the caller's pace. A frozen stream does not shed, as it saves each piece.

const (
	// minShed is how many nodes or pending entries must go for shedding to be worth while.
	minShed = 128
	// shedRatio of them must go for each that stays, as filing one anew is the dearer.
	shedRatio = 2
)

// ShedNodes removes the whole nodes that [Stream.Trim] would, if they are many and most.
// It takes time in proportion to the nodes that stay. Trim then does the rest.
func (s Stream) ShedNodes(t Trim) (holder Stream, ok bool) {
	most := s.nodes().Len() / (1 + shedRatio)
	if t.Policy != KeepRefs || t.Limit > 0 || s.IsFrozen() || !s.coversManyNodes(&t) {
		return Stream{}, false
	}
	first, length, ok := s.firstToStay(&t, most)
	if !ok {
		return Stream{}, false
	}
	holder = New(s.heap, nil)
	holder.h.nodes, s.h.nodes = s.h.nodes, rax.Header{}
	for n := first; n != nil; n = holder.seekNode(rax.Above, n.master) {
		key := n.master.Key()
		holder.nodes().Remove(key[:])
		s.nodes().Insert(key[:], zmalloc.AddressOf(n))
	}
	s.h.length = length
	s.findEnds()
	s.findFirstID()
	return holder, true
}

// coversManyNodes stops at the first node that stays, so a capped stream hardly pays for it.
func (s Stream) coversManyNodes(t *Trim) bool {
	if s.nodes().Len() < minShed {
		return false
	}
	n, after := nodeAt(s.h.head), s.h.length
	for range minShed {
		if after -= int(n.live); !t.covers(n, after) {
			return false
		}
		n = s.seekNode(rax.Above, n.master)
	}
	return true
}

// firstToStay walks back to the first node that t leaves, which is nil if it leaves none,
// and counts the entries from there on. It gives up if more than most nodes stay.
func (s Stream) firstToStay(t *Trim, most int) (first *node, length int, ok bool) {
	for n := nodeAt(s.h.tail); !t.covers(n, length); n = s.seekNode(rax.Below, n.master) {
		if most--; most < 0 {
			return nil, 0, false
		}
		first, length = n, length+int(n.live)
	}
	return first, length, true
}

// ShedPending acknowledges all the entries that c owns, if they are many and most of the
// group's. It takes time in proportion to the other pending entries and the consumers.
func (g Group) ShedPending(c Consumer) (holder Stream, ok bool) {
	owned, state := c.c.state.Pending, &g.g.state
	if g.stream.IsFrozen() || owned < minShed+shedRatio*(state.Pending-owned+state.Consumers) {
		return Stream{}, false
	}
	holder = New(g.stream.heap, nil)
	old := holder.addGroup(nil, 0, GroupState{})
	// A group frees the records in its index by ID, and only the blocks of its
	// other indexes. So c's index takes that place, and the group's own takes c's.
	old.g.byID, old.g.byTurn, old.addConsumer(nil, 0, ConsumerState{}).c.byID = c.c.byID, g.g.byTurn, g.g.byID
	c.c.byID, g.g.byID, g.g.byTurn = indexHeader{}, indexHeader{}, indexHeader{}
	c.c.state.Pending, state.Pending = 0, state.Pending-owned

	refile := func(from index, count int) {
		for at := from.first(); count > 0; at, count = at.next(), count-1 {
			g.byID().insert(at.record())
			g.byTurn().insert(at.record())
		}
	}
	refile(old.byTurn(), state.Released) // they come first
	for other := range g.Consumers() {
		refile(g.ownedBy(other), other.c.state.Pending)
	}
	g.stream.tick()
	return holder, true
}
