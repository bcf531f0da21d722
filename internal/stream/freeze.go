package stream

import "goredis/zmalloc"

// Saving a big stream takes many slices of time, and commands change it in
// between. Freezing keeps the state as of one moment, at a cost in proportion
// to what changes afterwards.
//
// A stream has a clock, and each of its parts (node, group, consumer, pending
// record, producer) bears a stamp from it. Freezing notes the time and attaches
// a shadow: a second stream, empty at first. A part stamped no later than that
// time is old. Just before an old part changes or goes, it is copied to the
// shadow, and the original gets a new stamp. So at every moment
//
//	the frozen stream = the shadow's parts + the live stream's old parts
//
// and no part is in both. The two are sorted alike, so a [View] reads the
// frozen stream by merging them, and needs only the last key to resume.
//
// A group or consumer is copied without what it contains, but with its counts.

// stamp is a reading of a stream's clock. Every part but a pending record
// keeps its stamp in its first field.
type stamp uint64

func stampAt(part zmalloc.Ptr) stamp { return *zmalloc.At[stamp](part) }

func (s Stream) tick() stamp {
	s.h.clock++
	return s.h.clock
}

// shadow returns the frozen stream's shadow. Its clock is the time of freezing,
// and its first ID is the master ID below which nodes have been read already.
func (s Stream) shadow() Stream { return At(s.heap, nil, s.h.shadow) }

// IsFrozen reports whether a view from [Stream.Freeze] is still open.
func (s Stream) IsFrozen() bool { return s.h.shadow != 0 }

func (s Stream) isOld(at stamp) bool { return s.h.shadow != 0 && at <= s.shadow().h.clock }

// Freeze returns, in constant time, a view of the stream as it is now that
// later changes do not affect. There can be one at a time, and the stream must
// not be freed before [View.Thaw].
func (s Stream) Freeze() *View {
	if s.IsFrozen() {
		panic("stream: frozen twice")
	}
	v := s.View()
	v.saved = New(s.heap, nil)
	v.saved.h.clock, s.h.shadow = s.h.clock, v.saved.Ptr()
	return v
}

// Thaw ends a view from [Stream.Freeze]. It returns the before-images, which
// the caller frees like any other stream.
func (v *View) Thaw() Stream {
	v.live.h.shadow = 0
	return v.saved
}

func (s Stream) beforeNodeChange(n *node) {
	if !s.isOld(n.stamp) {
		return
	}
	if s.viewNeeds(n) {
		s.shadow().copyNode(n)
	}
	n.stamp = s.tick()
}

// viewNeeds reports whether a frozen view has yet to read n.
func (s Stream) viewNeeds(n *node) bool {
	return s.isOld(n.stamp) && !n.master.Less(s.shadow().h.firstID)
}

func (g Group) beforeChange() {
	if s := g.stream; s.isOld(g.g.stamp) {
		s.shadow().addGroup(g.Name(), g.g.stamp, g.g.state)
		g.g.stamp = s.tick()
	}
}

// saved returns the shadow's copy of a group that has an old part.
func (g Group) saved() Group {
	g.beforeChange()
	saved, _ := g.stream.shadow().Group(g.Name())
	return saved
}

func (g Group) beforeConsumerChange(c Consumer) {
	if g.stream.isOld(c.c.stamp) {
		g.saved().addConsumer(c.Name(), c.c.stamp, c.c.state)
		c.c.stamp = g.stream.tick()
	}
}

// beforeRecordChange leaves the new stamp to the caller, as it is part of a key.
func (g Group) beforeRecordChange(r *record) {
	if !g.stream.isOld(r.stamp()) {
		return
	}
	if owner := consumerAt(r.owner); owner.Exists() {
		g.beforeConsumerChange(owner)
	}
	g.saved().copyRecord(r)
}

func (g Group) beforeRemove() {
	if !g.stream.IsFrozen() {
		return
	}
	g.beforeChange()
	for c := range g.Consumers() {
		g.beforeConsumerChange(c)
	}
	for at := g.byID().first(); !at.isEnd(); at = at.next() {
		g.beforeRecordChange(recordAt(at.record()))
	}
	g.stream.tick()
}

func (s Stream) beforeProducerChange(p *producer) {
	if s.isOld(p.stamp) {
		s.shadow().copyProducer(p)
		p.stamp = s.tick()
	}
}
