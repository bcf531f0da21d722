// Package admin has the commands about the server as a whole.
package admin

import (
	"cmp"
	"errors"
	"time"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/effects"
	"goredis/internal/info"
	"goredis/internal/resp"
)

const group = "server"

var everyShard = []string{"request_policy:all_shards", "response_policy:all_succeeded"}

// Family returns the commands for databases, the time and INFO.
func Family(sections *info.Registry) command.Family {
	return command.Family{Group: group, Specs: []*command.Spec{
		&dbsize, &flushdb, &flushall, &swapdb, &timeCommand,
		{
			Name: "info", Syntax: "[section [section ...]]", Summary: "Returns facts and counters about the server.",
			Flags: command.Loading | command.Stale, Categories: command.DangerousCategory,
			Tips: []string{"nondeterministic_output", "request_policy:all_shards", "response_policy:special"},
			Run:  func(c *command.Call) error { return c.Reply.Verbatim("txt", sections.Text(c.Words(1)...)) },
		},
	}}
}

var dbsize = command.Spec{
	Name: "dbsize", Summary: "Counts the selected database's keys.",
	Flags: command.ReadOnly | command.Fast, Categories: command.KeyspaceCategory,
	Tips: []string{"request_policy:all_shards", "response_policy:agg_sum"},
	Run:  func(c *command.Call) error { return c.Reply.Int(c.DB.Len()) },
}

var flushdb = command.Spec{
	Name: "flushdb", Syntax: "[ASYNC | SYNC]", Summary: "Deletes every key of the database.",
	Flags: command.Write, Categories: command.KeyspaceCategory | command.DangerousCategory, Tips: everyShard,
	Run: func(c *command.Call) error { return flush(c, c.DB.Flush) },
}

var flushall = command.Spec{
	Name: "flushall", Syntax: "[ASYNC | SYNC]", Summary: "Deletes every key of every database.",
	Flags: command.Write, Categories: command.KeyspaceCategory | command.DangerousCategory, Tips: everyShard,
	Run: func(c *command.Call) error { return flush(c, c.DB.Store.FlushAll) },
}

// flush treats SYNC and ASYNC alike: the keys go at once, and their memory in slices.
func flush(c *command.Call, empty func()) error {
	if len(c.Args) > 2 || len(c.Args) == 2 && !c.Is(1, "sync") && !c.Is(1, "async") {
		return command.ErrSyntax
	}
	empty()
	c.Propagate(effects.Everyone)
	return c.Reply.OK()
}

var swapdb = command.Spec{
	Name: "swapdb", Syntax: "index1 index2", Summary: "Exchanges the keys of two databases.",
	Flags: command.Write | command.Fast, Categories: command.KeyspaceCategory | command.DangerousCategory,
	Run: func(c *command.Call) error {
		const errFirst, errSecond = resp.Error("ERR invalid first DB index"), resp.Error("ERR invalid second DB index")
		first, firstErr := c.Database(1, errFirst)
		second, secondErr := c.Database(2, errSecond)
		if errors.Is(secondErr, errSecond) && !errors.Is(firstErr, errFirst) {
			return secondErr
		}
		if err := cmp.Or(firstErr, secondErr); err != nil {
			return err
		}
		c.DB.Store.Swap(first, second)
		return c.Reply.OK()
	},
}

var timeCommand = command.Spec{
	Name: "time", Summary: "Returns the server's clock, in seconds and microseconds.",
	Flags: command.Loading | command.Stale | command.Fast, Tips: []string{"nondeterministic_output"},
	Run: func(c *command.Call) error {
		micros := time.Now().UnixMicro()
		if c.Client.Is(client.CannotBlock) {
			micros = c.DB.Now() * 1e3 // time stands still in a transaction or script
		}
		c.Reply.Array(2)
		c.Reply.BulkInt(micros / 1e6)
		return c.Reply.BulkInt(micros % 1e6)
	},
}
