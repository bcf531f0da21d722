package keyspace

import "goredis/object"

// Load adds a key, which must be absent, to a table that is being filled from
// a file. hash is the key's hash. Nothing is announced or counted. A table that
// belongs to no database must be installed before the next snapshot begins.
func (s *Store) Load(t *Table, hash uint64, key []byte, value object.Cell, at int64) Entry {
	db := DB{Table: t, Store: s}
	e := db.newEntry(key, value, at, s.stamp|s.accessNow())
	t.keys.Insert(hash, e.node)
	db.indexFields(e)
	return e
}
