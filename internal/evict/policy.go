package evict

import "goredis/internal/keyspace"

// order is what makes one key a better victim than another.
type order uint8

const (
	never order = iota
	byAccess
	byDeadline
	atRandom
)

// policy is a value of maxmemory-policy.
type policy struct {
	name     string
	order    order
	tracking keyspace.Tracking
	volatile bool // only keys with a deadline may go
}

// policies are in the order in which Redis names them. The last is the default.
var policies = []policy{
	{"volatile-lru", byAccess, keyspace.TrackUse, true},
	{"volatile-lfu", byAccess, keyspace.TrackFrequency, true},
	{"volatile-random", atRandom, keyspace.TrackIdle, true},
	{"volatile-ttl", byDeadline, keyspace.TrackIdle, true},
	{"volatile-lrm", byAccess, keyspace.TrackChange, true},
	{"allkeys-lru", byAccess, keyspace.TrackUse, false},
	{"allkeys-lfu", byAccess, keyspace.TrackFrequency, false},
	{"allkeys-random", atRandom, keyspace.TrackIdle, false},
	{"allkeys-lrm", byAccess, keyspace.TrackChange, false},
	{"noeviction", never, keyspace.TrackIdle, false},
}

// eligible returns how many of a database's keys may be evicted.
func (p *policy) eligible(db *keyspace.DB) int {
	if p.volatile {
		return db.Expiring()
	}
	return db.Len()
}

// coldness is higher for a better victim. It falls only when the key is used.
func (p *policy) coldness(store *keyspace.Store, e keyspace.Entry) int64 {
	switch {
	case p.order == atRandom:
		return 0
	case p.tracking == keyspace.TrackFrequency:
		return -int64(store.Frequency(e))
	}
	return store.IdleSeconds(e)
}
