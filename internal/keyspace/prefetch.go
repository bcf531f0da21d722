package keyspace

import (
	"iter"

	"goredis/zmalloc"
)

const prefetchBatch = 32

// Prefetch brings the entries of keys, and the start of their values, into the
// cache, ahead of looking them up one by one. It changes nothing.
func (db *DB) Prefetch(keys [][]byte) {
	var nodes [prefetchBatch]zmalloc.Ptr
	for len(keys) > 0 {
		batch := keys[:min(len(keys), len(nodes))]
		keys = keys[len(batch):]
		db.PrefetchInto(batch, nodes[:])
	}
}

// PrefetchInto is [DB.Prefetch] for up to 32 keys. It leaves in nodes what
// [Store.EntryAt] takes, for entries that may have expired.
// It reports whether any of the values has a body outside its entry.
func (db *DB) PrefetchInto(keys [][]byte, nodes []zmalloc.Ptr) (anyBody bool) {
	db.keys.FindAll(keys, nodes)
	return db.prefetchBodies(nodes[:len(keys)])
}

// Prefetched iterates over keys, prefetching a batch at a time.
func (db *DB) Prefetched(keys [][]byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, key := range keys {
			if i%prefetchBatch == 0 && len(keys)-i > 1 {
				db.Prefetch(keys[i:min(i+prefetchBatch, len(keys))])
			}
			if !yield(key) {
				return
			}
		}
	}
}

func (db *DB) prefetchBodies(nodes []zmalloc.Ptr) (anyBody bool) {
	var storage [prefetchBatch]zmalloc.Ptr
	bodies := storage[:0]
	for _, node := range nodes {
		if node != 0 {
			if body := db.Store.EntryAt(node).Value().Body(); body != 0 {
				bodies = append(bodies, body)
			}
		}
	}
	zmalloc.PrefetchSpans(bodies, 0, 64)
	return len(bodies) > 0
}
