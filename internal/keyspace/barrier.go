package keyspace

import "goredis/object"

// Saver is a snapshot in progress. The keyspace calls it before anything happens
// to an entry that the snapshot is still owed.
type Saver interface {
	// BeforeChange precedes a change to the entry's value or deadline. The saver
	// saves and settles the entry and returns nil, or it returns the observed Env
	// through which a big value must be changed.
	BeforeChange(t *Table, e Entry) *object.Env
	// BeforeDrop precedes deleting the entry or replacing its value. It reports
	// whether the saver has taken over the value's body.
	BeforeDrop(t *Table, e Entry) (taken bool)
	// BeforeRename precedes giving the entry's value to another key or database.
	BeforeRename(t *Table, e Entry)
	// Moved follows the reallocation of an entry that is still owed.
	Moved(old, moved Entry)
	// TakeTable offers a flushed table. A saver that takes it calls
	// [Store.DiscardTable] when it has finished with it.
	TakeTable(t *Table) (taken bool)
}

type barrier struct {
	saver Saver
	stamp uint32 // as it stands in an entry's meta
}

// BeginSnapshot makes every existing entry owed to saver. All the entries must
// have been settled for the snapshot before.
func (s *Store) BeginSnapshot(saver Saver) {
	s.saver, s.stamp = saver, (s.stamp+1<<stampShift)&stampMask
}

// EndSnapshot takes the barrier down.
func (s *Store) EndSnapshot() { s.saver = nil }

// Owed reports whether a snapshot has yet to save the entry.
func (s *Store) Owed(e Entry) bool { return s.saver != nil && e.meta()&stampMask != s.stamp }

// Settle marks the entry as saved.
func (s *Store) Settle(e Entry) { e.setMeta(e.meta()&^stampMask | s.stamp) }

// Writable passes an entry through the barrier, and returns the handle through
// which it may be changed.
func (db *DB) Writable(e Entry) Entry {
	if db.Store.Owed(e) {
		if observed := db.Store.saver.BeforeChange(db.Table, e); observed != nil {
			e.env = observed
		}
	}
	return e
}

// dropValue passes an entry through the barrier, and gives up its value's body.
func (db *DB) dropValue(e Entry) {
	if !db.Store.Owed(e) || !db.Store.saver.BeforeDrop(db.Table, e) {
		db.Store.EntryAt(e.node).Value().DiscardBody()
	}
}
