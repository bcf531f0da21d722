package keyspace

import (
	"math"

	"goredis/zmalloc"
)

// freeAtOnce is how many keys of a flushed table are freed on the spot.
const freeAtOnce = 256

// Replacement says that a database now has another table. Old may still be read.
type Replacement struct {
	DB      *DB
	Old     *Table
	Swapped bool // and not flushed
}

func (s *Store) announce(r Replacement) {
	for listener := range s.Replacements.All() {
		listener(r)
	}
}

// Flush empties the database at once. Its memory is freed in slices.
func (db *DB) Flush() { db.Install(db.Store.NewTable()) }

// FlushAll empties every database.
func (s *Store) FlushAll() {
	for flushing := range s.FlushingAll.All() {
		flushing()
	}
	for _, db := range s.DBs {
		db.Flush()
	}
}

// Install replaces the database's keys with those of a table that belongs to no database.
func (db *DB) Install(t *Table) {
	s, old := db.Store, db.Table
	db.Table = t
	s.Dirty += int64(old.Len())
	s.announce(Replacement{DB: db, Old: old})
	if s.saver == nil || !s.saver.TakeTable(old) {
		s.DiscardTable(old)
		return
	}
	old.held = s.estimateSize(old)
	s.heldTables += old.held
}

// Swap exchanges the keys of two databases.
func (s *Store) Swap(a, b *DB) {
	s.Dirty++
	if a == b {
		return
	}
	a.Table, b.Table = b.Table, a.Table
	s.announce(Replacement{DB: a, Old: b.Table, Swapped: true})
	s.announce(Replacement{DB: b, Old: a.Table, Swapped: true})
}

// DiscardTable frees a table that belongs to no database, leaving most of a big one to [Store.Reclaim].
func (s *Store) DiscardTable(t *Table) {
	s.heldTables -= t.held
	keys := t.Len()
	t.deadlines.Free(t.heap)
	for !s.freeSome(t, freeAtOnce) {
		if s.pace.MayDefer(t.heap, len(s.doomedTables)) {
			s.doomedTables = append(s.doomedTables, t)
			t.doomedKeys = keys
			return
		}
	}
}

func (s *Store) freeSome(t *Table, budget int) bool {
	return t.freeIndex(budget) && t.keys.FreeSome(budget, func(node zmalloc.Ptr) {
		e := s.EntryAt(node)
		e.Value().DiscardBody()
		t.heap.Free(e.block())
	})
}

// Doomed returns the number of keys and values that wait to be freed.
func (s *Store) Doomed() int {
	n := s.Env.Doomed()
	for _, t := range s.doomedTables {
		n += t.Len()
	}
	return n
}

// Reclaiming reports whether [Store.Reclaim] has work.
func (s *Store) Reclaiming() bool { return len(s.doomedTables)+s.Env.Doomed() > 0 }

// Reclaim frees about budget elements of deleted values and flushed tables, and
// reports whether any remain.
func (s *Store) Reclaim(budget int) bool {
	if doomed := s.Env.Doomed(); doomed > 0 {
		s.Env.Reclaim(budget)
		s.Stats.FreedLater += int64(doomed - s.Env.Doomed())
	} else if last := len(s.doomedTables) - 1; last >= 0 && s.freeSome(s.doomedTables[last], budget/8) {
		s.Stats.FreedLater += int64(s.doomedTables[last].doomedKeys)
		s.doomedTables = s.doomedTables[:last]
	}
	return s.Reclaiming()
}

// Rehash advances the resizing of the databases by about n buckets, and reports whether any remains.
func (s *Store) Rehash(n int) bool {
	for _, db := range s.DBs {
		if db.keys.Rehashing() {
			db.keys.Rehash(n)
			return true
		}
	}
	return false
}

// Free releases every key, for checking that nothing has leaked. The store is then dead.
func (s *Store) Free() {
	for _, db := range s.DBs {
		s.DiscardTable(db.Table)
	}
	for s.Reclaim(math.MaxInt32) {
	}
}
