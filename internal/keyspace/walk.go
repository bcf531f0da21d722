package keyspace

import "iter"

const maxKeptFound = 4096

// All iterates over a table's entries, expired ones too. No key may be added or deleted meanwhile.
func (s *Store) All(t *Table) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for node := range t.keys.All() {
			if !yield(s.EntryAt(node)) {
				return
			}
		}
	}
}

// Scan appends about count of a table's entries from cursor on, expired ones too,
// and returns the next cursor, or 0 at the end.
func (s *Store) Scan(t *Table, cursor uint64, count int, entries []Entry) ([]Entry, uint64) {
	s.found, cursor = t.keys.Scan(cursor, count, s.found[:0])
	return s.appendFound(entries), cursor
}

// Sample appends about n entries from a random place, expired ones too.
func (db *DB) Sample(n int, entries []Entry) []Entry {
	db.Store.found = db.keys.Sample(n, db.Store.found[:0])
	return db.Store.appendFound(entries)
}

func (s *Store) appendFound(entries []Entry) []Entry {
	for _, node := range s.found {
		entries = append(entries, s.EntryAt(node))
	}
	if cap(s.found) > maxKeptFound {
		s.found = nil
	}
	return entries
}

// StillLive reports whether an entry from a walk has not expired, and deletes it if it has.
func (db *DB) StillLive(e Entry) bool { return db.unlessExpired(e).Exists() }

// Random returns a random entry that has not expired, if there is one.
func (db *DB) Random() Entry {
	// Where expired keys cannot be deleted, all of them may be. Redis then gives one of those.
	const maxHiddenTries = 100
	for tries := 1; ; tries++ {
		e := db.Store.EntryAt(db.keys.Random())
		if !e.Exists() || db.StillLive(e) || db.Store.keepsExpired() && tries == maxHiddenTries {
			return e
		}
	}
}
