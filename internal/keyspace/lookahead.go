package keyspace

import "goredis/zmalloc"

// LookaheadSize is the most keys that a [Lookahead] holds.
const LookaheadSize = prefetchBatch

// Lookahead is the keys of the requests about to run, searched for together.
// When a request then looks its key up, the result is already here, unless a key
// has been added, deleted or moved since.
type Lookahead struct {
	// Current is the place of the key that the running request is expected to look up.
	Current uint8

	table   *Table
	version uint64
	len     int
	keys    [LookaheadSize][]byte
	nodes   [LookaheadSize]zmalloc.Ptr
}

// Add appends a key, whose bytes must not change before Clear, and returns its place.
func (a *Lookahead) Add(key []byte) uint8 {
	a.keys[a.len] = key
	a.len++
	return uint8(a.len - 1)
}

// Search finds the keys in db, and starts fetching their values. It reports
// whether any of the values has a body outside its entry.
func (a *Lookahead) Search(db *DB) (anyBody bool) {
	if a.len < 2 {
		return false // nothing would overlap
	}
	a.table, a.version = db.Table, db.keys.Version()
	db.keys.FindAll(a.keys[:a.len], a.nodes[:])
	return db.prefetchBodies(a.nodes[:a.len])
}

// Node returns what [Store.EntryAt] takes for the key at a place, right after Search.
func (a *Lookahead) Node(place uint8) zmalloc.Ptr { return a.nodes[place] }

// Clear forgets the keys.
func (a *Lookahead) Clear() {
	clear(a.keys[:a.len])
	a.table, a.len = nil, 0
}

func (db *DB) search(key []byte) zmalloc.Ptr {
	a := &db.Store.Ahead
	place := a.Current % LookaheadSize
	expected := a.keys[place]
	if len(key) == len(expected) && len(key) > 0 && &key[0] == &expected[0] && a.table == db.Table && a.version == db.keys.Version() {
		return a.nodes[place]
	}
	return db.keys.Find(key)
}
