package stream

import (
	"iter"

	"goredis/rax"
	"goredis/zmalloc"
)

const (
	// UnknownEntriesRead is a group's count of entries read when deletions or a
	// jump have made it impossible to know.
	UnknownEntriesRead = -1
	// Never is the active time of a consumer that has not been given an entry.
	Never = -1
)

// GroupState is a group's position and counts.
type GroupState struct {
	LastID      ID    // the last entry delivered
	EntriesRead int64 // how many entries were ever added up to LastID
	Pending     int
	Released    int // the part of Pending that has no owner
	Consumers   int
}

// group is followed by its name (streamCG).
type group struct {
	stamp        stamp
	nameLen      int
	state        GroupState
	byID, byTurn indexHeader
	consumers    rax.Header // name -> consumer
}

// ConsumerState is a consumer's times, in Unix milliseconds, and its count.
type ConsumerState struct {
	SeenAt   int64 // its last attempt to read or claim
	ActiveAt int64 // its last success, or Never
	Pending  int
}

// consumer is followed by its name (streamConsumer).
type consumer struct {
	stamp   stamp
	nameLen int
	state   ConsumerState
	byID    indexHeader
}

// allocNamed returns a zeroed T with name after it, filed in tree under that name.
func allocNamed[T any](heap *zmalloc.Heap, tree rax.Tree, name []byte) *T {
	p := heap.AllocZeroed(zmalloc.SizeOf[T]() + len(name))
	copy(nameAfter(zmalloc.At[T](p), len(name)), name)
	tree.Insert(name, p)
	return zmalloc.At[T](p)
}

func nameAfter[T any](v *T, n int) []byte {
	return zmalloc.AddressOf(v).Add(zmalloc.SizeOf[T]()).Bytes(n)
}

// freeNamed undoes [allocNamed].
func freeNamed[T any](heap *zmalloc.Heap, tree rax.Tree, v *T, nameLen int) {
	tree.Remove(nameAfter(v, nameLen))
	heap.Free(zmalloc.AddressOf(v), zmalloc.SizeOf[T]()+nameLen)
}

// Group is a handle to a consumer group. It dies when the group is removed
// or the stream relocated.
type Group struct {
	stream Stream
	g      *group
}

func (s Stream) groupAt(p zmalloc.Ptr) Group { return Group{s, zmalloc.At[group](p)} }

// GroupCount returns the number of groups.
func (s Stream) GroupCount() int { return s.groups().Len() }

// Group returns the group with the given name.
func (s Stream) Group(name []byte) (g Group, found bool) {
	p, found := s.groups().Find(name)
	return s.groupAt(p), found
}

// Groups yields the groups in name order.
func (s Stream) Groups() iter.Seq[Group] {
	return func(yield func(Group) bool) {
		for _, p := range s.groups().All() {
			if !yield(s.groupAt(p)) {
				return
			}
		}
	}
}

// CreateGroup adds a group, unless one has that name.
func (s Stream) CreateGroup(name []byte, lastID ID, entriesRead int64) (g Group, created bool) {
	if g, found := s.Group(name); found {
		return g, false
	}
	return s.addGroup(name, s.tick(), GroupState{LastID: lastID, EntriesRead: entriesRead}), true
}

func (s Stream) addGroup(name []byte, at stamp, state GroupState) Group {
	g := allocNamed[group](s.heap, s.groups(), name)
	g.stamp, g.nameLen, g.state = at, len(name), state
	return Group{s, g}
}

// Remove takes the group out of its stream. It returns an otherwise empty stream
// that holds the group, for the caller to free at its own pace.
func (g Group) Remove() Stream {
	g.beforeRemove()
	g.stream.groups().Remove(g.Name())
	g.stream.countReleased(-g.g.state.Released)
	holder := New(g.stream.heap, nil)
	holder.groups().Insert(g.Name(), zmalloc.AddressOf(g.g))
	return holder
}

// Name returns the group's name, which lives as long as the handle.
func (g Group) Name() []byte { return nameAfter(g.g, g.g.nameLen) }

// State returns the group's position and counts.
func (g Group) State() GroupState { return g.g.state }

// LastID returns the ID of the last entry delivered.
func (g Group) LastID() ID { return g.g.state.LastID }

// SetPosition moves the group to just after lastID.
func (g Group) SetPosition(lastID ID, entriesRead int64) {
	g.beforeChange()
	g.g.state.LastID, g.g.state.EntriesRead = lastID, entriesRead
}

func (g Group) consumers() rax.Tree { return rax.In(g.stream.heap, &g.g.consumers) }

// Consumer is a handle to a consumer. It dies when the consumer is deleted or
// the stream relocated.
type Consumer struct{ c *consumer }

func consumerAt(p zmalloc.Ptr) Consumer { return Consumer{zmalloc.At[consumer](p)} }

// Exists reports whether c is a consumer, and not the zero handle.
func (c Consumer) Exists() bool { return c.c != nil }

// Name returns the consumer's name, which lives as long as the handle. The
// zero handle's is empty.
func (c Consumer) Name() []byte {
	if c.c == nil {
		return nil
	}
	return nameAfter(c.c, c.c.nameLen)
}

// State returns the consumer's times and count.
func (c Consumer) State() ConsumerState { return c.c.state }

// Consumer returns the consumer with the given name.
func (g Group) Consumer(name []byte) (c Consumer, found bool) {
	p, found := g.consumers().Find(name)
	return consumerAt(p), found
}

// Consumers yields the consumers in name order.
func (g Group) Consumers() iter.Seq[Consumer] {
	return func(yield func(Consumer) bool) {
		for _, p := range g.consumers().All() {
			if !yield(consumerAt(p)) {
				return
			}
		}
	}
}

// SeeConsumer notes that the named consumer was seen now, creating it if need be.
func (g Group) SeeConsumer(name []byte, now int64) (c Consumer, created bool) {
	if c, found := g.Consumer(name); found {
		g.beforeConsumerChange(c)
		c.c.state.SeenAt = now
		return c, false
	}
	g.beforeChange()
	g.g.state.Consumers++
	return g.addConsumer(name, g.stream.tick(), ConsumerState{SeenAt: now, ActiveAt: Never}), true
}

func (g Group) addConsumer(name []byte, at stamp, state ConsumerState) Consumer {
	c := allocNamed[consumer](g.stream.heap, g.consumers(), name)
	c.stamp, c.nameLen, c.state = at, len(name), state
	return Consumer{c}
}

// SetActive notes when c last read or claimed an entry.
func (g Group) SetActive(c Consumer, at int64) {
	g.beforeConsumerChange(c)
	c.c.state.ActiveAt = at
}

// DeleteConsumer removes c, and acknowledges the entries it owns.
func (g Group) DeleteConsumer(c Consumer) {
	g.beforeConsumerChange(c)
	for owned := g.ownedBy(c); c.c.state.Pending > 0; {
		g.Ack(owned.key(owned.last()))
	}
	g.beforeChange()
	g.stream.tick()
	g.g.state.Consumers--
	freeNamed(g.stream.heap, g.consumers(), c.c, c.c.nameLen)
}
