package keys

import (
	"goredis/internal/command"
	"goredis/internal/glob"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

var anyShard = []string{"request_policy:all_shards", "response_policy:special", "nondeterministic_output"}

var keys = command.Spec{
	Name: "keys", Syntax: "pattern", Summary: "Returns every key that matches a pattern.",
	Flags: command.ReadOnly, Categories: command.DangerousCategory,
	Tips: []string{"request_policy:all_shards", "nondeterministic_output_order"},
	Run: func(c *command.Call) error {
		if err := command.CheckPatterns(c.Args[1]); err != nil {
			return err
		}
		found, count := c.Reply.Begin(resp.Array), 0
		for e := range c.DB.Store.All(c.DB.Table) {
			if glob.Selects(c.Args[1], e.Key()) && !c.DB.Expired(e) {
				c.Reply.Bulk(e.Key())
				count++
			}
		}
		return c.Reply.End(found, count)
	},
}

var scan = command.Spec{
	Name: "scan", Syntax: "cursor [MATCH pattern] [COUNT count] [TYPE type]", Summary: "Returns some keys, and a cursor to go on from.",
	Flags: command.ReadOnly | command.LooseEffects,
	Tips:  []string{"nondeterministic_output", "request_policy:special", "response_policy:special"},
	Run: func(c *command.Call) error {
		cursor, err := c.Cursor(1)
		if err != nil {
			return err
		}
		options, err := c.ScanOptions(2)
		if err != nil {
			return err
		}
		var storage [160]keyspace.Entry
		entries, cursor := c.DB.Store.Scan(c.DB.Table, cursor, options.Count, storage[:0])
		found, count := c.BeginScanReply(cursor), 0
		for _, e := range entries {
			if options.Matches(e.Key()) && c.DB.StillLive(e) && (options.Type == nil || command.Is(options.Type, e.Value().Type().String())) {
				c.Reply.Bulk(e.Key())
				count++
			}
		}
		return c.Reply.End(found, count)
	},
}

var randomkey = command.Spec{
	Name: "randomkey", Summary: "Returns a random key.", Flags: command.ReadOnly | command.LooseEffects, Tips: anyShard,
	Run: func(c *command.Call) error {
		e := c.DB.Random()
		if !e.Exists() {
			return c.Reply.Null()
		}
		return c.Reply.Bulk(e.Key())
	},
}
