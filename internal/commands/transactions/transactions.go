// Package transactions has MULTI, EXEC and WATCH. The queue itself belongs to dispatch.
package transactions

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/resp"
)

// Family returns the commands.
func Family(d *dispatch.Dispatcher, watches *Watches) command.Family {
	const (
		anyTime = command.NoScript | command.Loading | command.Stale
		quick   = anyTime | command.Fast | command.AllowBusy
	)
	d.TransactionEnded.Add(watches.forget)
	return command.Family{Group: "transactions", Categories: command.TransactionCategory, Specs: []*command.Spec{
		{
			Name: "multi", Summary: "Starts queueing commands.", Flags: quick | command.NotQueued,
			Run: func(c *command.Call) error {
				if c.Client.Is(client.InTransaction) {
					return resp.Error("ERR MULTI calls can not be nested")
				}
				c.Client.Mark(client.InTransaction, true)
				return c.Reply.OK()
			},
		},
		{
			Name: "exec", Summary: "Runs the queued commands as one, unless a watched key has changed.",
			Flags: anyTime | command.SkipSlowlog | command.NotQueued,
			Run:   func(c *command.Call) error { return exec(c, d, watches) },
		},
		{
			Name: "discard", Summary: "Drops the queued commands.", Flags: quick | command.NotQueued,
			Run: func(c *command.Call) error {
				if !c.Client.Is(client.InTransaction) {
					return resp.Error("ERR DISCARD without MULTI")
				}
				d.EndTransaction(c.Client)
				return c.Reply.OK()
			},
		},
		{
			Name: "watch", Syntax: "key [key ...]", Summary: "Makes the next EXEC depend on keys staying unchanged.",
			Flags: quick | command.NotQueued, Keys: command.KeysFrom(1, command.Metadata),
			Run: func(c *command.Call) error {
				if c.Client.Is(client.InTransaction) {
					return resp.Error("ERR WATCH inside MULTI is not allowed")
				}
				for _, key := range c.Args[1:] {
					watches.add(c.Client, key)
				}
				return c.Reply.OK()
			},
		},
		{
			Name: "unwatch", Summary: "Forgets the watched keys.", Flags: quick,
			Run: func(c *command.Call) error {
				watches.forget(c.Client)
				return c.Reply.OK()
			},
		},
	}}
}

func exec(c *command.Call, d *dispatch.Dispatcher, watches *Watches) error {
	if !c.Client.Is(client.InTransaction) {
		return resp.Error("ERR EXEC without MULTI")
	}
	defer d.EndTransaction(c.Client)
	if d.Transaction(c.Client).Spoiled {
		return resp.Error("EXECABORT Transaction discarded because of previous errors.")
	}
	if watches.Broken(c.Client) {
		return c.Reply.NullArray()
	}
	watches.forget(c.Client)
	c.Rewritten = true // the queued commands record their own effects
	d.RunTransaction(c.Client, c.Reply)
	return nil
}
