package stream

import (
	"iter"

	"goredis/zmalloc"
)

// Pending is an entry that has been delivered and not yet acknowledged.
type Pending struct {
	ID          ID
	Owner       Consumer // the zero handle if the entry is released
	DeliveredAt int64    // Unix milliseconds; 0 if the entry is released
	Deliveries  int64
}

// record is a pending entry as stored (streamNACK).
type record struct {
	id ID
	// turn is its place in the queue to be claimed. Ms is the delivery time plus
	// one, or releasedTurn. Seq is the stamp of its last change, which puts
	// entries with equal times in the order they came.
	turn       ID
	deliveries int64
	owner      zmalloc.Ptr
}

const (
	releasedTurn = 0
	turnOffset   = KeySize
)

func recordAt(p zmalloc.Ptr) *record { return zmalloc.At[record](p) }

func (r *record) stamp() stamp     { return stamp(r.turn.Seq) }
func (r *record) isReleased() bool { return r.turn.Ms == releasedTurn }

func (r *record) pending() Pending {
	return Pending{r.id, consumerAt(r.owner), int64(max(r.turn.Ms, 1) - 1), r.deliveries}
}

func (g Group) byID() index              { return index{g.stream.heap, &g.g.byID, 0} }
func (g Group) byTurn() index            { return index{g.stream.heap, &g.g.byTurn, turnOffset} }
func (g Group) ownedBy(c Consumer) index { return index{g.stream.heap, &c.c.byID, 0} }

// Pending returns the pending entry with the given ID.
func (g Group) Pending(id ID) (p Pending, found bool) {
	at, found := g.byID().find(id)
	if !found {
		return Pending{}, false
	}
	return recordAt(at.record()).pending(), true
}

// Deliver makes id pending for c, or changes it if it already is pending.
func (g Group) Deliver(id ID, c Consumer, deliveredAt, deliveries int64) {
	g.put(record{id, ID{Ms: uint64(max(deliveredAt, 0)) + 1}, deliveries, zmalloc.AddressOf(c.c)})
}

// Release makes id pending without an owner, behind those released earlier.
func (g Group) Release(id ID, deliveries int64) {
	g.put(record{id: id, turn: ID{Ms: releasedTurn}, deliveries: deliveries})
}

func (g Group) put(value record) {
	g.beforeChange()
	value.turn.Seq = uint64(g.stream.tick())
	at, found := g.byID().find(value.id)
	if !found {
		g.count(g.addRecord(value), 1)
		return
	}
	r := recordAt(at.record())
	g.beforeRecordChange(r)
	g.count(r, -1)
	g.byTurn().remove(r.turn)
	g.setOwner(r, value.owner)
	*r = value
	g.byTurn().insert(at.record())
	g.count(r, 1)
}

// addRecord stores a record and files it in the indexes.
func (g Group) addRecord(value record) *record {
	p := g.stream.heap.Alloc(zmalloc.SizeOf[record]())
	*recordAt(p) = value
	g.byID().insert(p)
	g.byTurn().insert(p)
	if value.owner != 0 {
		g.ownedBy(consumerAt(value.owner)).insert(p)
	}
	return recordAt(p)
}

func (g Group) setOwner(r *record, owner zmalloc.Ptr) {
	if r.owner == owner {
		return
	}
	if r.owner != 0 {
		g.ownedBy(consumerAt(r.owner)).remove(r.id)
	}
	if r.owner = owner; owner != 0 {
		g.ownedBy(consumerAt(owner)).insert(zmalloc.AddressOf(r))
	}
}

// count adds r to the counts of the group and of its owner, or takes it away.
func (g Group) count(r *record, delta int) {
	g.g.state.Pending += delta
	if r.isReleased() {
		g.g.state.Released += delta
		g.stream.countReleased(delta)
	}
	if owner := consumerAt(r.owner); owner.Exists() {
		g.beforeConsumerChange(owner)
		owner.c.state.Pending += delta
	}
}

// Ack removes id from the pending entries and reports whether it was one.
func (g Group) Ack(id ID) bool {
	at, found := g.byID().find(id)
	if !found {
		return false
	}
	r := recordAt(at.record())
	g.beforeChange()
	g.beforeRecordChange(r)
	g.stream.tick()
	g.count(r, -1)
	g.byID().removeAt(at)
	g.byTurn().remove(r.turn)
	g.setOwner(r, 0)
	g.stream.heap.Free(zmalloc.AddressOf(r), zmalloc.SizeOf[record]())
	return true
}

// PendingSpan returns the lowest and highest pending IDs. There must be some.
func (g Group) PendingSpan() (first, last ID) {
	x := g.byID()
	return x.key(x.first()), x.key(x.last())
}

// PendingFrom yields the pending entries from start upwards in ID order: those
// that c owns, or all if c is the zero handle. They may be changed in the loop.
func (g Group) PendingFrom(start ID, c Consumer) iter.Seq[Pending] {
	return func(yield func(Pending) bool) {
		w := walker{index: g.byID(), from: start}
		if c.Exists() {
			w.index = g.ownedBy(c)
		}
		for r := w.next(g.stream); r != nil; r = w.next(g.stream) {
			if !yield(r.pending()) {
				return
			}
		}
	}
}

// Queue yields the pending entries in the order they are due to be claimed:
// the released ones, then the rest by delivery time. They may be changed in
// the loop, and one that is will not come round again.
func (g Group) Queue() iter.Seq[Pending] {
	return func(yield func(Pending) bool) {
		w, began := walker{index: g.byTurn()}, g.stream.h.clock
		for r := w.next(g.stream); r != nil; r = w.next(g.stream) {
			if r.stamp() <= began && !yield(r.pending()) {
				return
			}
		}
	}
}

// walker steps through an index of records that may change between steps.
// While the stream's clock stands still it keeps its place; otherwise it seeks.
type walker struct {
	index index
	from  ID // the lowest key not yet passed
	done  bool
	at    place
	clock stamp // when at was right, or 0 before the first step
}

// peek returns the next record and its key without passing it, or nil.
func (w *walker) peek(s Stream) (*record, ID) {
	if w.done || w.index.h == nil {
		return nil, ID{}
	}
	if w.clock == 0 || w.clock != s.h.clock {
		w.at, w.clock = w.index.seek(w.from), s.h.clock
	}
	if w.at.isEnd() {
		return nil, ID{}
	}
	return recordAt(w.at.record()), w.index.key(w.at)
}

// skipThrough excludes key and all below it from later seeks.
func (w *walker) skipThrough(key ID) {
	next, ok := key.Next()
	w.from, w.done = next, !ok
}

func (w *walker) next(s Stream) *record {
	r, key := w.peek(s)
	if r != nil {
		w.at = w.at.next()
		w.skipThrough(key)
	}
	return r
}
