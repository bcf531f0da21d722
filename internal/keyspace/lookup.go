package keyspace

import (
	"goredis/zmalloc"
)

// Inspect returns a key's entry, expired or not, and changes nothing at all.
func (db *DB) Inspect(key []byte) Entry { return db.Store.EntryAt(db.search(key)) }

// Live returns a key's entry unless it has expired. It records no access, hit or miss.
func (db *DB) Live(key []byte) Entry { return db.unlessExpired(db.Inspect(key)) }

func (db *DB) unlessExpired(e Entry) Entry {
	if !e.Exists() || !db.Expired(e) {
		return e
	}
	if !db.Store.keepsExpired() {
		db.expire(e)
	}
	return Entry{}
}

// Peek is [DB.Find] without recording an access, for commands about the key itself.
func (db *DB) Peek(key []byte) Entry { return db.counted(key, db.Live(key)) }

// PeekQuietly is [DB.Peek] without the keymiss event, for OBJECT.
func (db *DB) PeekQuietly(key []byte) Entry {
	e := db.Live(key)
	db.count(e.Exists())
	return e
}

func (db *DB) counted(key []byte, e Entry) Entry {
	db.CountRead(key, e.Exists())
	return e
}

// CountRead records a hit or a miss, as the lookups for reading do.
func (db *DB) CountRead(key []byte, found bool) {
	if db.count(found); !found {
		db.Notify(key, KeyMissEvent, "keymiss")
	}
}

func (db *DB) count(found bool) {
	if found {
		db.Store.Stats.Hits++
	} else {
		db.Store.Stats.Misses++
	}
}

// Find looks a key up for reading (lookupKeyRead).
func (db *DB) Find(key []byte) Entry { return db.read(key, db.search(key)) }

func (db *DB) read(key []byte, node zmalloc.Ptr) Entry {
	e := db.Store.EntryAt(node)
	if !e.Exists() || e.hasDeadline() {
		e = db.unlessExpired(e)
	}
	if e.Exists() {
		db.Store.touch(e)
	}
	return db.counted(key, e)
}

// FindEach is [DB.Find] for many keys, with their cache misses overlapped.
// visit must not change the keyspace.
func (db *DB) FindEach(keys [][]byte, visit func(e Entry)) {
	var nodes [prefetchBatch]zmalloc.Ptr
	for len(keys) > 0 {
		batch := db.fetchBatch(keys, &nodes)
		keys = keys[len(batch):]
		size := db.Len()
		for i, key := range batch {
			if db.Len() != size { // an expiry has freed an entry, which may be named twice
				nodes[i] = db.keys.Find(key)
			}
			visit(db.read(key, nodes[i]))
		}
	}
}

// FindToReplace looks a key up for [DB.SetValue], [DB.Remove] or [DB.SetDeadline],
// which pass the barrier themselves. Its value may be read, but not changed in place.
func (db *DB) FindToReplace(key []byte) Entry {
	e := db.Inspect(key)
	switch {
	case !e.Exists():
	case db.Expired(e):
		db.expire(e)
		return Entry{}
	default:
		db.Store.touch(e)
	}
	return e
}

// FindForWrite looks a key up for changing its value in place (lookupKeyWrite).
func (db *DB) FindForWrite(key []byte) Entry {
	e := db.FindToReplace(key)
	if e.Exists() {
		e = db.Writable(e)
	}
	return e
}
