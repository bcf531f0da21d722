package dispatch

import "goredis/internal/keyspace"

// Warm fetches the keys of up to [Window] requests into the cache, and runs none. It is
// for requests of different clients, each with too few for [Dispatcher.ExecuteBatch] to overlap.
func (d *Dispatcher) Warm(db *keyspace.DB, requests [][][]byte) {
	ahead := &d.store.Ahead
	ahead.Clear()
	for _, args := range requests {
		if key, ok := firstKey(d.Table.Lookup(args), args); ok {
			ahead.Add(key)
		}
	}
	ahead.Search(db)
	ahead.Clear()
}
