package keyspace

import "goredis/zmalloc"

// RelocateSome defragments about budget entries from cursor on, and returns the
// next cursor, or 0 at the end. visit gets each entry at its new place, to see
// to its value. No snapshot may be running.
func (db *DB) RelocateSome(cursor uint64, budget int, visit func(e Entry, moved bool)) uint64 {
	if cursor == 0 {
		db.deadlines.Relocate(db.heap)
		db.relocateIndex()
	}
	return db.keys.RelocateNodes(cursor, budget, func(node zmalloc.Ptr) zmalloc.Ptr {
		start, size := db.Store.EntryAt(node).block()
		e := db.Store.EntryAt(node + db.heap.Relocate(start, size) - start)
		if e.node != node && e.hasDeadline() {
			db.deadlines.Moved(e.record())
		}
		db.relocateIndexNode(e)
		visit(e, e.node != node)
		return e.node
	})
}
