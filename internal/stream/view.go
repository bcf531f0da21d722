package stream

import (
	"bytes"
	"iter"

	"goredis/listpack"
	"goredis/rax"
	"goredis/zmalloc"
)

// View is the whole of a stream at one moment, in the order an RDB file wants
// it. If it comes from [Stream.Freeze], the stream may change between any two
// steps of its iterators, and that is when the bytes they yield die.
type View struct {
	Len           int
	FirstID       ID
	History       History
	Dedup         DedupState
	NodeCount     int
	GroupCount    int
	ProducerCount int
	Released      int

	live, saved Stream
	clock       stamp
}

// View returns a view that dies when the stream changes.
func (s Stream) View() *View {
	return &View{
		Len: s.Len(), FirstID: s.FirstID(), History: s.History(), Dedup: s.h.dedup.DedupState,
		NodeCount: s.nodes().Len(), GroupCount: s.GroupCount(), ProducerCount: s.producers().Len(), Released: s.h.released,
		live: s, saved: Stream{h: new(header)}, clock: s.h.clock,
	}
}

// parts yields the count old parts of one kind, with their keys. treeIn finds
// their tree in either stream, and is asked afresh at each step.
func (v *View) parts(count int, treeIn func(Stream) rax.Tree) iter.Seq2[[]byte, zmalloc.Ptr] {
	return func(yield func([]byte, zmalloc.Ptr) bool) {
		var last, liveKey, savedKey []byte
		for rel := rax.AtLeast; count > 0; rel = rax.Above {
			var live, saved zmalloc.Ptr
			liveKey, live, _ = treeIn(v.live).Seek(rel, last, liveKey)
			savedKey, saved, _ = treeIn(v.saved).Seek(rel, last, savedKey)
			key, part := liveKey, live
			if live == 0 || saved != 0 && bytes.Compare(savedKey, liveKey) <= 0 {
				key, part = savedKey, saved
			}
			if last = append(last[:0], key...); stampAt(part) > v.clock {
				continue
			}
			if count--; !yield(last, part) {
				return
			}
		}
	}
}

// records is [View.parts] for pending records.
func (v *View) records(count int, indexIn func(Stream) index) iter.Seq[Pending] {
	return func(yield func(Pending) bool) {
		live, saved := walker{index: indexIn(v.live)}, walker{index: indexIn(v.saved)}
		for clock := v.live.h.clock; count > 0; {
			if clock != v.live.h.clock {
				live.index, saved.index, clock = indexIn(v.live), indexIn(v.saved), v.live.h.clock
			}
			liveRecord, liveKey := live.peek(v.live)
			savedRecord, savedKey := saved.peek(v.live)
			r, key := liveRecord, liveKey
			if liveRecord == nil || savedRecord != nil && !liveKey.Less(savedKey) {
				r, key = savedRecord, savedKey
				saved.at = saved.at.next()
			}
			if liveRecord != nil && liveKey == key {
				live.at = live.at.next()
			}
			live.skipThrough(key)
			saved.skipThrough(key)
			if r.stamp() > v.clock {
				continue
			}
			if count--; !yield(r.pending()) {
				return
			}
		}
	}
}

// Nodes yields each node's master ID and listpack. A frozen view can do so
// only once, as it stops keeping the nodes it has passed.
func (v *View) Nodes() iter.Seq2[ID, listpack.View] {
	return func(yield func(ID, listpack.View) bool) {
		for _, p := range v.parts(v.NodeCount, Stream.nodes) {
			n := nodeAt(p)
			v.saved.h.firstID, _ = n.master.Next()
			if !yield(n.master, n.listpack()) {
				return
			}
		}
	}
}

// GroupView is one group of a [View].
type GroupView struct {
	GroupState
	Name []byte
	view *View
}

// Groups yields the groups in name order.
func (v *View) Groups() iter.Seq[GroupView] {
	return func(yield func(GroupView) bool) {
		for name, p := range v.parts(v.GroupCount, Stream.groups) {
			if !yield(GroupView{v.live.groupAt(p).State(), name, v}) {
				return
			}
		}
	}
}

func (g GroupView) records(count int, indexOf func(Group) index) iter.Seq[Pending] {
	return g.view.records(count, func(s Stream) index {
		if group, found := s.Group(g.Name); found {
			return indexOf(group)
		}
		return index{}
	})
}

// AllPending yields the group's pending entries in ID order.
func (g GroupView) AllPending() iter.Seq[Pending] { return g.records(g.Pending, Group.byID) }

// AllReleased yields the group's released entries, oldest release first.
func (g GroupView) AllReleased() iter.Seq[Pending] { return g.records(g.Released, Group.byTurn) }

// ConsumerView is one consumer of a [GroupView].
type ConsumerView struct {
	ConsumerState
	Name  []byte
	group GroupView
}

// AllConsumers yields the group's consumers in name order.
func (g GroupView) AllConsumers() iter.Seq[ConsumerView] {
	none := rax.New(nil)
	treeIn := func(s Stream) rax.Tree {
		if group, found := s.Group(g.Name); found {
			return group.consumers()
		}
		return none
	}
	return func(yield func(ConsumerView) bool) {
		for name, p := range g.view.parts(g.Consumers, treeIn) {
			if !yield(ConsumerView{consumerAt(p).State(), name, g}) {
				return
			}
		}
	}
}

// AllPending yields the entries the consumer owns, in ID order.
func (c ConsumerView) AllPending() iter.Seq[Pending] {
	return c.group.records(c.Pending, func(g Group) index {
		if owner, found := g.Consumer(c.Name); found {
			return g.ownedBy(owner)
		}
		return index{}
	})
}

// Producers yields the producers in name order. Each dies at the next step.
func (v *View) Producers() iter.Seq[Producer] {
	return func(yield func(Producer) bool) {
		for _, p := range v.parts(v.ProducerCount, Stream.producers) {
			if !yield(Producer{producerAt(p)}) {
				return
			}
		}
	}
}
