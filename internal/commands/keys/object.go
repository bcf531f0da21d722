package keys

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

const policyNote = " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust."

var objectCommand = command.Spec{
	Name: "object", Summary: "Tells how a key is stored and used.",
	Subcommands: []*command.Spec{
		&command.Help,
		property("encoding", "Returns the encoding of a key's value.", func(c *command.Call, e keyspace.Entry) error {
			return c.Reply.BulkString(e.Value().Encoding())
		}),
		property("refcount", "Returns 1, as values are never shared.", func(c *command.Call, _ keyspace.Entry) error {
			return c.Reply.Int(1)
		}),
		property("idletime", "Returns the seconds since a key was last used.", func(c *command.Call, e keyspace.Entry) error {
			if c.DB.Store.Tracking == keyspace.TrackFrequency {
				return resp.Error("ERR An LFU maxmemory policy is selected, idle time not tracked." + policyNote)
			}
			return c.Reply.Int64(c.DB.Store.IdleSeconds(e))
		}),
		property("freq", "Returns a key's logarithmic count of uses.", func(c *command.Call, e keyspace.Entry) error {
			if c.DB.Store.Tracking != keyspace.TrackFrequency {
				return resp.Error("ERR An LFU maxmemory policy is not selected, access frequency not tracked." + policyNote)
			}
			return c.Reply.Int(int(c.DB.Store.Frequency(e)))
		}),
	},
}

func property(name, summary string, reply func(c *command.Call, e keyspace.Entry) error) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: "key", Summary: summary,
		Flags: command.ReadOnly, Keys: command.KeyAt(2, command.Metadata), Tips: []string{"nondeterministic_output"},
		Run: func(c *command.Call) error {
			e := c.DB.PeekQuietly(c.Args[2])
			if !e.Exists() {
				return c.Reply.Null()
			}
			return reply(c, e)
		},
	}
}
