package keyspace

import (
	"goredis/dict"
	"goredis/internal/deadline"
	"goredis/object"
	"goredis/zmalloc"
)

// An entry is one allocation:
//
//	| deadline record (12), if any | meta (4) | next (6) | key | value's cell |
//	                                          ^-- the dict's node
//
// meta has the access time or frequency in its low 24 bits, then these:
const (
	accessMask     = 1<<24 - 1
	hasDeadlineBit = 1 << 24
	stampShift     = 25
	stampMask      = 3 << stampShift

	metaOffset   = -4
	recordOffset = metaOffset - deadline.RecordSize
)

// NoDeadline is the deadline of a key that does not expire.
const NoDeadline int64 = -1

// Entry is a handle on a key. The zero Entry stands for a key that is absent.
// An Entry dies when its key is deleted or set, or gains or loses a deadline.
type Entry struct {
	node zmalloc.Ptr
	env  *object.Env
}

// Exists reports whether the key was found.
func (e Entry) Exists() bool { return e.node != 0 }

// Ptr returns the entry's address, which identifies it until it dies.
func (e Entry) Ptr() zmalloc.Ptr { return e.node }

// Key returns the key. The slice dies with the entry.
func (e Entry) Key() []byte { return dict.Key(e.node) }

// Value returns the value.
func (e Entry) Value() object.Object { return object.At(e.env, dict.KeyEnd(e.node)) }

// Deadline returns when the key expires, in Unix milliseconds, or [NoDeadline].
// An absent key has none.
func (e Entry) Deadline() int64 {
	if !e.Exists() || !e.hasDeadline() {
		return NoDeadline
	}
	return deadline.Of(e.record())
}

// Size returns the size of the entry's own allocation.
func (e Entry) Size() int {
	_, size := e.block()
	return size
}

func (e Entry) meta() uint32 { return e.node.U32(metaOffset) }

func (e Entry) setMeta(meta uint32) { e.node.SetU32(metaOffset, meta) }

func (e Entry) hasDeadline() bool { return e.meta()&hasDeadlineBit != 0 }

func (e Entry) record() zmalloc.Ptr { return e.node.Add(recordOffset) }

func prefixSize(hasDeadline bool) int {
	if hasDeadline {
		return -recordOffset
	}
	return -metaOffset
}

func (e Entry) block() (start zmalloc.Ptr, size int) {
	start = e.node.Add(-prefixSize(e.hasDeadline()))
	return start, int(dict.KeyEnd(e.node)-start) + e.Value().CellSize()
}

// EntryAt returns a handle on the entry whose [Entry.Ptr] is node.
func (s *Store) EntryAt(node zmalloc.Ptr) Entry { return Entry{node, s.Env} }

func (s *Store) entryOfRecord(record zmalloc.Ptr) Entry { return s.EntryAt(record.Add(-recordOffset)) }

func (db *DB) allocate(key []byte, value object.Cell, hasDeadline bool, meta uint32) Entry {
	prefix := prefixSize(hasDeadline)
	e := db.Store.EntryAt(db.heap.Alloc(prefix + dict.NodeSize(len(key)) + value.Size()).Add(prefix))
	value.Write(e.env, dict.InitNode(e.node, key))
	meta &^= hasDeadlineBit
	if hasDeadline {
		meta |= hasDeadlineBit
	}
	e.setMeta(meta)
	return e
}

// newEntry allocates an entry and queues its deadline. It is not yet in the dict.
func (db *DB) newEntry(key []byte, value object.Cell, at int64, meta uint32) Entry {
	e := db.allocate(key, value, at != NoDeadline, meta)
	if at != NoDeadline {
		db.deadlines.Add(db.heap, e.record(), at)
		db.Store.DeadlinesSet++
	}
	return e
}

// newEntryInheriting allocates an entry that takes over old's key and its place among the deadlines.
func (db *DB) newEntryInheriting(old Entry, value object.Cell, meta uint32) Entry {
	e := db.allocate(old.Key(), value, true, meta)
	copy(e.record().Bytes(deadline.RecordSize), old.record().Bytes(deadline.RecordSize))
	db.deadlines.Moved(e.record())
	return e
}

// freeEntry releases an entry that is out of the dict, but not its value's body.
func (db *DB) freeEntry(e Entry) {
	if e.hasDeadline() {
		db.deadlines.Remove(db.heap, e.record())
	}
	db.heap.Free(e.block())
}
