// Package zsets holds the sorted-set commands.
package zsets

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/object"
)

// Family returns the sorted-set commands.
func Family() command.Family {
	return command.Family{Group: "sorted-set", Categories: command.SortedSetCategory, Specs: []*command.Spec{
		&zadd, &zincrby, &zrem,
		&zcard, &zscore, &zmscore, &zrank, &zrevrank, &zrandmember, &zscan,
		&zrange, &zrangestore, &zrevrange, &zrangebyscore, &zrevrangebyscore, &zrangebylex, &zrevrangebylex,
		&zcount, &zlexcount, &zremrangebyrank, &zremrangebyscore, &zremrangebylex,
		&zpopmin, &zpopmax, &zmpop, &bzpopmin, &bzpopmax, &bzmpop,
		&zunion, &zunionstore, &zinter, &zinterstore, &zintercard, &zdiff, &zdiffstore,
	}}
}

// changed reports that so many members of a key were added, updated or removed.
func changed(c *command.Call, key []byte, event string, members int) {
	if members > 0 {
		c.DB.Changed(key, keyspace.SortedSetEvent, event)
		c.DB.Store.Dirty += int64(members - 1)
	}
}

// removed is changed for a removal, which may have emptied the set.
func removed(c *command.Call, key []byte, z object.SortedSet, event string, members int) {
	changed(c, key, event, members)
	if z.Len() == 0 {
		c.DB.DeleteEmptied(key)
	}
}

// Store gives a detached result to a key, or deletes the key if the result is
// empty, and replies with the result's size.
func Store(c *command.Call, key []byte, result object.SortedSet, event string) error {
	if result.Len() > 0 {
		result.Compact()
	}
	return c.StoreResult(key, result.Object, result.Len(), keyspace.SortedSetEvent, event)
}
