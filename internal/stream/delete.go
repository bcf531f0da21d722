package stream

import (
	"goredis/listpack"
	"goredis/rax"
)

// RefPolicy says what deleting an entry does about the groups' references to it.
type RefPolicy uint8

// The policies.
const (
	KeepRefs   RefPolicy = iota // KEEPREF: it stays pending
	DeleteRefs                  // DELREF: it is acknowledged in every group
	OnlyAcked                   // ACKED: it is deleted only if every group has read and acknowledged it
)

// Outcome is what became of a request to delete an entry. The values are those
// that XDELEX replies with.
type Outcome int

// The outcomes.
const (
	Missing    Outcome = -1
	Deleted    Outcome = 1
	Referenced Outcome = 2
)

// Delete removes one entry. Under [DeleteRefs] the references go even if the
// entry is missing, and unreferenced says whether there were any.
func (s Stream) Delete(id ID, policy RefPolicy) (outcome Outcome, unreferenced bool) {
	switch policy {
	case OnlyAcked:
		if s.readByAll().Less(id) || s.isPending(id) {
			return Referenced, false
		}
	case DeleteRefs:
		unreferenced = s.ackEverywhere(id)
	case KeepRefs:
	}
	c := s.Range(id, id)
	if !c.Next() {
		return Missing, unreferenced
	}
	s.bury(c.node, c.at)
	s.settle(c.node, 1)
	if s.h.history.MaxDeletedID.Less(id) {
		s.h.history.MaxDeletedID = id
	}
	if id == s.h.firstID {
		s.findFirstID()
	}
	return Deleted, unreferenced
}

// readByAll returns the lowest of the groups' last delivered IDs.
func (s Stream) readByAll() ID {
	lowest := MaxID()
	for g := range s.Groups() {
		if g.LastID().Less(lowest) {
			lowest = g.LastID()
		}
	}
	return lowest
}

func (s Stream) isPending(id ID) bool {
	for g := range s.Groups() {
		if _, found := g.byID().find(id); found {
			return true
		}
	}
	return false
}

func (s Stream) ackEverywhere(id ID) (acked bool) {
	for g := range s.Groups() {
		acked = g.Ack(id) || acked
	}
	return acked
}

// bury makes a tombstone of the entry at an offset. [Stream.settle] must follow.
func (s Stream) bury(n *node, at listpack.Pos) {
	s.beforeNodeChange(n)
	n.listpack()[at] |= tombstoneFlag
}

// settle accounts for entries just buried in n, which may move or be freed.
func (s Stream) settle(n *node, buried uint32) {
	live, deleted := n.live-buried, n.deleted+buried
	if live == 0 {
		s.removeNode(n)
		return
	}
	if size := len(n.listpack()) + n.countsGrowth(live, deleted); size > len(n.buffer()) {
		n = s.resize(n, size)
	}
	n.setCounts(live, deleted)
	s.h.length -= int(buried)
}

// findFirstID moves the first ID up after a deletion.
func (s Stream) findFirstID() {
	if s.h.length == 0 {
		s.h.firstID = ID{}
		return
	}
	n := nodeAt(s.h.head)
	lp := n.listpack()
	s.h.firstID, _ = n.idAt(lp, n.seek(lp, s.h.firstID))
}

// Trim says which of the oldest entries to remove: those beyond MaxLen, or with
// ByID those below MinID.
type Trim struct {
	MaxLen int64
	MinID  ID
	ByID   bool
	// Approximate keeps a node unless all of it can go, which is much cheaper.
	// It has effect only under KeepRefs.
	Approximate bool
	// Limit stops the trim at a node that could take the number removed past
	// it. Zero means no limit.
	Limit  int64
	Policy RefPolicy
}

// Trim removes old entries and returns how many (streamTrim). If t.Limit or
// t.Approximate may have cut it short, stoppedAt is the master ID of the first
// node left alone. Otherwise it is 0-0.
func (s Stream) Trim(t Trim) (removed int, stoppedAt ID) {
	before := s.h.length
	readByAll := MaxID()
	if t.Policy == OnlyAcked {
		readByAll = s.readByAll()
	}
	for n := nodeAt(s.h.head); n != nil && !readByAll.Less(n.master); {
		master, whole := n.master, t.covers(n, s.h.length-int(n.live))
		if t.Limit > 0 && int64(before-s.h.length+int(n.live)) > t.Limit ||
			!whole && t.Approximate && t.Policy == KeepRefs {
			stoppedAt = master
			break
		}
		if whole && t.Policy == KeepRefs {
			s.removeNode(n)
		} else {
			s.trimWithin(n, &t, readByAll)
		}
		if !whole {
			break
		}
		n = s.seekNode(rax.Above, master)
	}
	if removed = before - s.h.length; removed > 0 {
		s.findFirstID()
	}
	return removed, stoppedAt
}

// covers reports whether t asks to remove every entry of n, which has so many live entries after it.
func (t *Trim) covers(n *node, after int) bool {
	if t.ByID {
		return n.master.Less(t.MinID) && n.lastID().Less(t.MinID)
	}
	return int64(after) >= t.MaxLen
}

func (s Stream) trimWithin(n *node, t *Trim, readByAll ID) {
	var (
		e      Entry
		buried uint32
	)
	lp := n.listpack()
	for at := n.seek(lp, s.h.firstID); at != listpack.None; at = e.after() {
		if !t.ByID && int64(s.h.length-int(buried)) <= t.MaxLen {
			break
		}
		n.read(lp, at, &e)
		if t.ByID && !e.ID.Less(t.MinID) {
			break
		}
		if !e.isLive() || t.Policy == OnlyAcked && (readByAll.Less(e.ID) || s.isPending(e.ID)) {
			continue
		}
		if t.Policy == DeleteRefs {
			s.ackEverywhere(e.ID)
		}
		s.bury(n, at)
		buried++
	}
	s.settle(n, buried)
}
