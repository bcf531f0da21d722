// Package lists holds the commands on lists, the blocking ones among them.
package lists

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/listpack"
	"goredis/object"
	"goredis/quicklist"
)

// Family returns the list commands.
func Family() command.Family {
	return command.Family{Group: "list", Categories: command.ListCategory, Specs: []*command.Spec{
		&lpush, &rpush, &lpushx, &rpushx,
		&lpop, &rpop, &lmpop, &blpop, &brpop, &blmpop,
		&lmove, &rpoplpush, &blmove, &brpoplpush,
		&llen, &lindex, &lrange, &lpos,
		&lset, &linsert, &lrem, &ltrim,
	}}
}

// parseEnd parses argument i as LEFT or RIGHT.
func parseEnd(c *command.Call, i int) (object.End, error) {
	switch {
	case c.Is(i, "left"):
		return object.Front, nil
	case c.Is(i, "right"):
		return object.Back, nil
	}
	return object.Front, command.ErrSyntax
}

// byEnd picks one of two names.
func byEnd(end object.End, left, right string) string {
	if end == object.Front {
		return left
	}
	return right
}

func changed(c *command.Call, key []byte, event string, count int) {
	c.DB.ChangedMany(key, keyspace.ListEvent, event, count)
}

func replyElement(w *resp.Writer, e listpack.Entry) {
	if e.IsInt() {
		w.BulkInt(e.Int())
	} else {
		w.Bulk(e.Str())
	}
}

// replyRange writes the elements of [object.List.EachRun], with no array header.
func replyRange(w *resp.Writer, list object.List, index, count int, from object.End) {
	list.EachRun(index, count, from, func(run quicklist.Run) bool {
		if run.Count == 1 {
			replyElement(w, run.First())
		} else {
			w.Bulks(run.Bytes.BulkSize(run.Count), run.AppendBulks)
		}
		return !w.Overflowed()
	})
}
