package stream

import (
	"goredis/listpack"
	"goredis/rax"
	"goredis/zmalloc"
)

// MaxEntrySize bounds the total length of an entry's fields and values.
const MaxEntrySize = listpack.SafeSize

// Limits says when a node is full. Zero means no limit.
type Limits struct {
	NodeMaxBytes   int // stream-node-max-bytes
	NodeMaxEntries int // stream-node-max-entries
}

// History is what a stream remembers of entries it may no longer hold.
type History struct {
	LastID       ID    // no new entry may be at or below it
	MaxDeletedID ID    // the highest ID deleted other than by trimming
	EntriesAdded int64 // over the stream's whole life
}

type header struct {
	sweepAt    ID // its key in the census's queue, or 0-0
	history    History
	firstID    ID // of the first live entry, or 0-0
	length     int
	nodes      rax.Header  // master ID -> node
	head, tail zmalloc.Ptr // the first and last node
	groups     rax.Header  // name -> group
	released   int         // over all groups
	dedup      dedupHeader
	clock      stamp
	shadow     zmalloc.Ptr // the before-images of a frozen stream
	counted    bool        // it is in a census
}

// Census keeps track of many streams. It counts the state that older RDB versions
// cannot hold, as a file names its version before any stream is visited.
type Census struct {
	Idempotent int // streams that have used idempotent IDs or have their own window
	Released   int // released entries

	waiting indexHeader // for [Census.Sweep]
	tickets uint64
}

// Stream is a handle to a stream.
type Stream struct {
	heap   *zmalloc.Heap
	census *Census
	h      *header
}

// New returns an empty stream with the default [Window]. census may be nil.
func New(heap *zmalloc.Heap, census *Census) Stream {
	s := At(heap, census, heap.AllocZeroed(zmalloc.SizeOf[header]()))
	s.h.counted = census != nil
	s.h.dedup.Window = Window{DefaultWindowSeconds, DefaultWindowSize}
	return s
}

// At returns a handle to the stream at p. census must be the one given to [New].
func At(heap *zmalloc.Heap, census *Census, p zmalloc.Ptr) Stream {
	return Stream{heap, census, zmalloc.At[header](p)}
}

func (s Stream) countReleased(delta int) {
	if s.h.counted {
		s.census.Released += delta
	}
	s.h.released += delta
}

func (s Stream) countIdempotent(inUse bool) {
	switch {
	case !s.h.counted || inUse == s.h.dedup.InUse:
	case inUse:
		s.census.Idempotent++
	default:
		s.census.Idempotent--
	}
	s.h.dedup.InUse = inUse
}

// Ptr returns the stream's address, which only [Stream.RelocateSome] changes.
func (s Stream) Ptr() zmalloc.Ptr { return zmalloc.AddressOf(s.h) }

// Len returns the number of live entries.
func (s Stream) Len() int { return s.h.length }

// FirstID returns the ID of the first live entry, or 0-0 if there is none.
func (s Stream) FirstID() ID { return s.h.firstID }

// History returns the stream's last ID and counters.
func (s Stream) History() History { return s.h.history }

// SetHistory replaces the history. Its last ID must not be below a live entry.
func (s Stream) SetHistory(h History) { s.h.history = h }

// TreeSize returns the number of keys and of nodes in the radix tree.
func (s Stream) TreeSize() (keys, nodes int) { return s.nodes().Len(), s.nodes().Nodes() }

func (s Stream) nodes() rax.Tree  { return rax.In(s.heap, &s.h.nodes) }
func (s Stream) groups() rax.Tree { return rax.In(s.heap, &s.h.groups) }

// PayloadSize returns the total length of an entry's fields and values.
func PayloadSize(pairs [][]byte) int {
	size := 0
	for _, b := range pairs {
		size += len(b)
	}
	return size
}

// Append adds an entry of alternating fields and values (streamAppendItem).
// id must be above the last ID, and the entry within [MaxEntrySize].
func (s Stream) Append(id ID, pairs [][]byte, limits Limits) {
	if !s.h.history.LastID.Less(id) {
		panic("stream: IDs must increase")
	}
	payload := PayloadSize(pairs)
	n := nodeAt(s.h.tail)
	if n == nil || n.isFull(payload, limits) {
		n = s.openNode(id, pairs, payload)
	}
	s.beforeNodeChange(n)
	n = s.reserve(n, worstSize(pairs, payload))
	n.append(id, pairs)

	if s.h.length++; s.h.length == 1 {
		s.h.firstID = id
	}
	s.h.history.LastID = id
	s.h.history.EntriesAdded++
}

// openNode seals the last node and adds one whose master entry has these fields.
func (s Stream) openNode(id ID, pairs [][]byte, payload int) *node {
	capacity := listpack.EmptySize + 2*worstSize(pairs, payload)
	if last := nodeAt(s.h.tail); last != nil {
		size := len(last.listpack())
		s.resize(last, size)
		// The new node will probably end up the size of its predecessor.
		capacity = max(capacity, min(size+size/8, maxHeadStart))
	}
	n := s.allocNode(id, capacity)
	n.stamp = s.tick()
	n.putMaster(pairs)
	s.linkNode(n)
	return n
}

func (s Stream) allocNode(master ID, capacity int) *node {
	size := zmalloc.UsableSize(zmalloc.SizeOf[node]() + capacity)
	n := nodeAt(s.heap.Alloc(size))
	*n = node{master: master, allocated: uint32(size)}
	return n
}

// linkNode files n in the tree, as a new node or at a new address.
func (s Stream) linkNode(n *node) {
	key := n.master.Key()
	s.nodes().Insert(key[:], zmalloc.AddressOf(n))
	s.findEnds()
}

func (s Stream) findEnds() {
	var key [KeySize]byte
	_, s.h.head, _ = s.nodes().First(key[:])
	_, s.h.tail, _ = s.nodes().Last(key[:])
}

func (s Stream) removeNode(n *node) {
	key := n.master.Key()
	s.nodes().Remove(key[:])
	s.h.length -= int(n.live)
	if s.viewNeeds(n) {
		s.shadow().linkNode(n)
	} else {
		s.freeNode(zmalloc.AddressOf(n))
	}
	s.findEnds()
}

func (s Stream) freeNode(p zmalloc.Ptr) { s.heap.Free(p, int(nodeAt(p).allocated)) }

// reserve returns n with room for extra more bytes.
func (s Stream) reserve(n *node, extra int) *node {
	size := len(n.listpack())
	if size+extra <= len(n.buffer()) {
		return n
	}
	return s.resize(n, size+max(extra, min(size, maxGrowth)))
}

func (s Stream) resize(n *node, capacity int) *node {
	size := zmalloc.UsableSize(zmalloc.SizeOf[node]() + capacity)
	if size == int(n.allocated) {
		return n
	}
	n = nodeAt(s.heap.Realloc(zmalloc.AddressOf(n), int(n.allocated), size))
	n.allocated = uint32(size)
	s.linkNode(n)
	return n
}

// seekNode returns the node whose master ID stands in a relation to id, or nil.
func (s Stream) seekNode(rel rax.Relation, id ID) *node {
	key := id.Key()
	_, p, _ := s.nodes().Seek(rel, key[:], key[:])
	return nodeAt(p)
}

// nodeFor returns the only node that could hold id, or nil.
func (s Stream) nodeFor(id ID) *node {
	if tail := nodeAt(s.h.tail); tail == nil || !id.Less(tail.master) {
		return tail
	}
	return s.seekNode(rax.AtMost, id)
}
