// Package keys has the commands that work on a key of any type.
package keys

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
)

// Family returns the commands.
func Family() command.Family {
	return command.Family{Group: "generic", Categories: command.KeyspaceCategory, Specs: []*command.Spec{
		&del, &unlink, &exists, &touch, &typeOf, &objectCommand,
		&rename, &renamenx, &move, &copyKey,
		&keys, &scan, &randomkey,
		expireIn("expire", command.EX, "seconds", "Sets a key's time to live, in seconds."),
		expireIn("pexpire", command.PX, "milliseconds", "Sets a key's time to live, in milliseconds."),
		expireIn("expireat", command.EXAT, "unix-time-seconds", "Sets a key's deadline, in Unix seconds."),
		expireIn("pexpireat", command.PXAT, "unix-time-milliseconds", "Sets a key's deadline, in Unix milliseconds."),
		deadlineIn("ttl", command.EX, "Returns a key's time to live, in seconds."),
		deadlineIn("pttl", command.PX, "Returns a key's time to live, in milliseconds."),
		deadlineIn("expiretime", command.EXAT, "Returns a key's deadline, in Unix seconds."),
		deadlineIn("pexpiretime", command.PXAT, "Returns a key's deadline, in Unix milliseconds."),
		&persist,
	}}
}

var summed = []string{"request_policy:multi_shard", "response_policy:agg_sum"}

var del = command.Spec{
	Name: "del", Syntax: "key [key ...]", Summary: "Deletes keys. A big value is freed in the background.",
	Flags: command.Write, Keys: command.KeysFrom(1, command.Remove), Tips: summed, Run: deleteKeys,
}

var unlink = command.Spec{
	Name: "unlink", Syntax: "key [key ...]", Summary: "Deletes keys, as DEL does.",
	Flags: command.Write | command.Fast, Keys: command.KeysFrom(1, command.Remove), Tips: summed, Run: deleteKeys,
}

func deleteKeys(c *command.Call) error {
	return countKeys(c, func(key []byte) bool {
		deleted := c.DB.Delete(key)
		if deleted {
			c.DB.Changed(key, keyspace.GenericEvent, "del")
		}
		return deleted
	})
}

// countKeys replies with the number of keys for which f is true.
func countKeys(c *command.Call, f func(key []byte) bool) error {
	count := 0
	for key := range c.DB.Prefetched(c.Args[1:]) {
		if f(key) {
			count++
		}
	}
	return c.Reply.Int(count)
}

var exists = command.Spec{
	Name: "exists", Syntax: "key [key ...]", Summary: "Counts the keys that exist.",
	Flags: command.ReadOnly | command.Fast, Keys: command.KeysFrom(1, command.Metadata), Tips: summed,
	Run: func(c *command.Call) error {
		return countKeys(c, func(key []byte) bool { return c.DB.Peek(key).Exists() })
	},
}

var touch = command.Spec{
	Name: "touch", Syntax: "key [key ...]", Summary: "Marks keys as just used, and counts those that exist.",
	Flags: command.ReadOnly | command.Fast, Keys: command.KeysFrom(1, command.Metadata), Tips: summed,
	Run: func(c *command.Call) error {
		store := c.DB.Store
		defer func(noTouch bool) { store.NoTouch = noTouch }(store.NoTouch)
		store.NoTouch = false
		return countKeys(c, func(key []byte) bool { return c.DB.Find(key).Exists() })
	},
}

var typeOf = command.Spec{
	Name: "type", Syntax: "key", Summary: "Returns the type of a key's value.",
	Flags: command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Run: func(c *command.Call) error {
		e := c.DB.Peek(c.Args[1])
		if !e.Exists() {
			return c.Reply.Status("none")
		}
		return c.Reply.Status(e.Value().Type().String())
	},
}
