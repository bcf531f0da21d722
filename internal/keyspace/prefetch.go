package keyspace

import (
	"iter"

	"goredis/zmalloc"
)

const prefetchBatch = 64

// Prefetch brings the entries of keys, and the start of their values, into the
// cache, ahead of looking them up one by one. It changes nothing.
func (db *DB) Prefetch(keys [][]byte) {
	var nodes [prefetchBatch]zmalloc.Ptr
	for len(keys) > 0 {
		keys = keys[len(db.fetchBatch(keys, &nodes)):]
	}
}

// fetchBatch finds the nodes of the first few keys, fetches their values, and returns those keys.
func (db *DB) fetchBatch(keys [][]byte, nodes *[prefetchBatch]zmalloc.Ptr) [][]byte {
	batch := keys[:min(len(keys), len(nodes))]
	db.keys.FindAll(batch, nodes[:])
	db.prefetchBodies(nodes[:len(batch)])
	return batch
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
