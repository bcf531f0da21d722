package keyspace

import (
	"goredis/object"
	"goredis/zmalloc"
)

// A Filler adds the keys of a file to a table, announcing and counting nothing.
// It links them in batches, so that their buckets are fetched together. A table
// that belongs to no database must be installed before the next snapshot begins.
type Filler struct {
	db      DB
	pending int
	nodes   [prefetchBatch]zmalloc.Ptr
	hashes  [prefetchBatch]uint64
	keys    [prefetchBatch][]byte
}

// NewFiller returns a filler of a new table.
func (s *Store) NewFiller() *Filler { return &Filler{db: DB{Table: s.NewTable(), Store: s}} }

// Table returns the table. It has all the keys only after [Filler.Flush].
func (f *Filler) Table() *Table { return f.db.Table }

// Full reports whether [Filler.Flush] must come before the next [Filler.Add].
func (f *Filler) Full() bool { return f.pending == len(f.nodes) }

// Add makes a key's entry.
func (f *Filler) Add(key []byte, value object.Cell, at int64) Entry {
	s := f.db.Store
	e := f.db.newEntry(key, value, at, s.stamp|s.accessNow())
	f.nodes[f.pending], f.hashes[f.pending], f.keys[f.pending] = e.node, f.db.keys.Hash(key), e.Key()
	f.pending++
	f.db.indexFields(e)
	return e
}

// Flush links the entries. It returns one whose key was there already, if there
// is any, and then the table is only fit to be discarded.
func (f *Filler) Flush() (repeated Entry) {
	var unused [prefetchBatch]zmalloc.Ptr
	f.db.keys.FindAllHashed(f.hashes[:], f.keys[:f.pending], unused[:])
	for i, node := range f.nodes[:f.pending] {
		if f.db.keys.FindHashed(f.hashes[i], f.keys[i]) != 0 {
			repeated = f.db.Store.EntryAt(node)
		}
		f.db.keys.Insert(f.hashes[i], node)
	}
	f.pending = 0
	return repeated
}
