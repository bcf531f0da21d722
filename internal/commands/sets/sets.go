// Package sets holds the set commands.
package sets

import (
	"slices"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/listpack"
	"goredis/object"
)

// Family returns the set commands.
func Family() command.Family {
	return command.Family{Group: "set", Categories: command.SetCategory, Specs: []*command.Spec{
		&sadd, &srem, &smove, &scard, &sismember, &smismember, &smembers, &sscan,
		&spop, &srandmember,
		&sinter, &sinterstore, &sintercard, &sunion, &sunionstore, &sdiff, &sdiffstore,
	}}
}

// removed reports that so many members have left a set, and deletes it if they were the last.
func removed(c *command.Call, key []byte, set object.Set, event string, members int) {
	c.DB.ChangedMany(key, keyspace.SetEvent, event, members)
	if set.Len() == 0 {
		c.DB.DeleteEmptied(key)
	}
}

// writeMembers replies with a whole set.
func writeMembers(w *resp.Writer, kind resp.Aggregate, set object.Set) error {
	w.Aggregate(kind, set.Len())
	if lp := set.Listpack(); lp != nil {
		return w.Bulks(lp.BulkSize(lp.Len()), func(dst []byte) []byte {
			return lp.AppendBulks(dst, listpack.HeaderSize, lp.Len(), 0)
		})
	}
	if values, ok := set.Ints(); ok {
		return writeInts(w, values)
	}
	for member := range set.Each {
		w.Bulk(member)
	}
	return nil
}

// writeInts writes integer members, in runs that each fit the room asked for.
func writeInts(w *resp.Writer, values []int64) error {
	const run, roomPerValue = 64, 32
	for values := range slices.Chunk(values, run) {
		w.Bulks(run*roomPerValue, func(dst []byte) []byte {
			for _, n := range values {
				dst = listpack.Int(n).AppendBulk(dst)
			}
			return dst
		})
	}
	return nil
}
