package keyspace

// Saver is a snapshot in progress.
type Saver interface {
	// Save precedes anything that happens to an entry that the snapshot is still
	// owed. It writes the key, or starts watching a big value, and settles the entry.
	Save(t *Table, e Entry)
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

// Writable passes an entry through the barrier, after which it may be changed.
func (db *DB) Writable(e Entry) Entry {
	if db.Store.Owed(e) {
		db.Store.saver.Save(db.Table, e)
	}
	return e
}

// dropValue passes an entry through the barrier, and gives up its value's body.
func (db *DB) dropValue(e Entry) {
	db.unindexFields(db.Writable(e))
	e.Value().DiscardBody()
}
