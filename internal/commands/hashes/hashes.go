// Package hashes holds the hash commands, with those for field deadlines.
package hashes

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

// Family returns the hash commands.
func Family() command.Family {
	return command.Family{Group: "hash", Categories: command.HashCategory, Specs: []*command.Spec{
		&hset, &hmset, &hsetnx, &hincrby, &hincrbyfloat, &hdel, &hgetdel,
		&hget, &hmget, &hexists, &hstrlen, &hlen,
		&hgetall, &hkeys, &hvals, &hscan, &hrandfield,
		&hexpire, &hpexpire, &hexpireat, &hpexpireat, &hpersist,
		&httl, &hpttl, &hexpiretime, &hpexpiretime,
		&hgetex, &hsetex,
	}}
}

// create gives an empty hash to the command's key, which must be absent.
func create(c *command.Call) object.Hash {
	return c.DB.Add(c.Args[1], object.NewHash(c.DB.Env(), 0))
}

// hashForWrite returns the hash at the command's key, creating it if need be.
func hashForWrite(c *command.Call) (object.Hash, error) {
	hash, found, err := c.DB.HashForWrite(c.Args[1])
	if !found && err == nil {
		hash = create(c)
	}
	return hash, err
}

// writeNulls is the reply about some fields of a missing key, unless there is an error.
func writeNulls(w *resp.Writer, count int, err error) error {
	if err != nil {
		return err
	}
	w.Array(count)
	for range count {
		w.Null()
	}
	return nil
}

// writeValues replies with the values of the named fields. If then is not nil,
// it gets each live field once its value has been written.
func writeValues(w *resp.Writer, edit *keyspace.HashEdit, hash object.Hash, names [][]byte, then func(f object.Field)) {
	w.Array(len(names))
	for _, name := range hash.Prefetched(names, 1) {
		f, live := edit.Find(name)
		if !live {
			w.Null()
			continue
		}
		w.Bulk(f.Value)
		if then != nil {
			then(f)
		}
	}
}
