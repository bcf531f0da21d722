package transactions

import (
	"goredis/internal/client"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
)

type keyID struct {
	db  *keyspace.DB
	key string
}

// watchedKey counts a key's changes, so that a change costs the same however many clients watch.
type watchedKey struct {
	keyID
	watchers int
	// changes counts every change. Deleting the key, or swapping an expired one in, is none to a
	// client that began to watch it missing or expired, so those are counted apart as well.
	changes, clearances int
}

// watch is what a client saw when it began to watch a key.
type watch struct {
	changes, clearances int
	gone                bool // the key was missing or had expired
}

type watcher struct{ keys map[*watchedKey]watch }

// Watches are the keys that clients watch.
type Watches struct {
	keys      map[keyID]*watchedKey
	watchers  client.Slot[watcher]
	clients   int
	listening hook.Switch
}

// NewWatches returns an empty set that follows the store's changes.
func NewWatches(store *keyspace.Store, clients *client.Registry) *Watches {
	w := &Watches{keys: map[keyID]*watchedKey{}, watchers: clients.NewSlot[watcher]()}
	w.listening = store.Changes.Add(func(change *keyspace.Change) {
		if k := w.keys[keyID{change.DB, string(change.Key)}]; k != nil && change.Modified {
			k.changed(false)
		}
	}).Set(false)
	store.Replacements.Add(func(r keyspace.Replacement) {
		for id, k := range w.keys {
			if id.db == r.DB && (r.Old.Has([]byte(id.key)) || r.DB.Has([]byte(id.key))) {
				k.changed(true)
			}
		}
	})
	return w
}

func (k *watchedKey) state() (exists, expired bool) {
	e := k.db.Inspect([]byte(k.key))
	return e.Exists(), e.Exists() && k.db.Expired(e)
}

func (k *watchedKey) changed(bySwap bool) {
	k.changes++
	if exists, expired := k.state(); !exists || expired && bySwap {
		k.clearances++
	}
}

func (w *Watches) add(c *client.Client, key []byte) {
	k := w.keys[keyID{c.DB, string(key)}]
	if k == nil {
		k = &watchedKey{keyID: keyID{c.DB, string(key)}}
		w.keys[k.keyID] = k
		w.listening.Set(true)
	}
	own := w.watchers.Of(c)
	if _, already := own.keys[k]; already {
		return
	}
	if len(own.keys) == 0 {
		w.clients++
	}
	if own.keys == nil {
		own.keys = map[*watchedKey]watch{}
	}
	exists, expired := k.state()
	own.keys[k] = watch{k.changes, k.clearances, !exists || expired}
	k.watchers++
	c.Held += len(key)
}

// Broken reports whether a key that the client watches has changed or expired.
func (w *Watches) Broken(c *client.Client) bool {
	if w.Count(c) == 0 {
		return false
	}
	for k, seen := range w.watchers.Of(c).keys {
		changes := k.changes - seen.changes
		if seen.gone {
			changes -= k.clearances - seen.clearances
		}
		if _, expired := k.state(); changes > 0 || expired && !seen.gone {
			return true
		}
	}
	return false
}

func (w *Watches) forget(c *client.Client) {
	if w.Count(c) == 0 {
		return
	}
	own := w.watchers.Of(c)
	for k := range own.keys {
		c.Held -= len(k.key)
		if k.watchers--; k.watchers == 0 {
			delete(w.keys, k.keyID)
		}
	}
	clear(own.keys)
	w.clients--
	w.listening.Set(len(w.keys) > 0)
}

// Count returns the number of keys that a client watches.
func (w *Watches) Count(c *client.Client) int {
	if own := w.watchers.Peek(c); own != nil {
		return len(own.keys)
	}
	return 0
}

// Totals returns the number of clients that watch, and of keys that are watched.
func (w *Watches) Totals() (clients, keys int) { return w.clients, len(w.keys) }
