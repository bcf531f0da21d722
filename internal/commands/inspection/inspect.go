// Package inspection serves INSPECT, which shows how a key is stored. Redis has no such command.
package inspection

import (
	"encoding/json"
	"math"

	"goredis/internal/command"
	"goredis/internal/inspect"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

const (
	paging = " [FROM part] [COUNT parts] [JSON]"
	// replyWidth is that of the drawing in a reply, where there is no terminal to ask.
	replyWidth = 110

	errCount = resp.Error("ERR COUNT must be from 1 to 1024")
)

// Family returns the command.
func Family() command.Family {
	return command.Family{Group: "generic", Categories: command.KeyspaceCategory, Specs: []*command.Spec{{
		Name: "inspect", Summary: "Shows how a key is stored, and changes nothing.",
		Subcommands: []*command.Spec{
			&command.Help,
			aboutKey(inspect.Key, " [SAMPLES count]"+paging, "Shows why a key has its encoding, its memory and a page of its layout."),
			aboutKey(inspect.Why, " [JSON]", "Tells what chose a key's encoding, and how much room is left in it."),
			aboutKey(inspect.Memory, " [SAMPLES count] [JSON]", "Divides a key's MEMORY USAGE into payload, headers and slack."),
			aboutKey(inspect.Layout, paging, "Shows a page of a key's bytes, nodes or buckets."),
			aboutKey(inspect.Node, " number"+paging, "Shows the entries in one node of a quicklist or stream."),
			aboutKey(inspect.Bits, paging, "Shows a string as a bitmap."),
			aboutKey(inspect.Geo, " member"+paging, "Shows a member's score as a geohash."),
			aboutKey(inspect.Search, " member-or-id"+paging, "Traces a search through a skiplist or a stream's radix tree."),
			{
				Name: string(inspect.DB), Syntax: paging[1:], Summary: "Shows a page of the database's own hash table.",
				Flags: command.ReadOnly, Tips: []string{"nondeterministic_output"}, Run: aboutDB,
			},
		},
	}}}
}

// DebugRehash returns DEBUG REHASH, by which a resize can be watched step by step.
func DebugRehash() *command.Spec {
	return &command.Spec{
		Name: "rehash", Syntax: "[key]",
		Summary: "Moves one chain of a key's or the database's resizing table, and tells whether any remain.",
		Run: func(c *command.Call) error {
			if len(c.Args) > 3 {
				return command.ErrSyntax
			}
			table, found := c.DB.Dict(), true
			if len(c.Args) == 3 {
				e := c.DB.Inspect(c.Args[2])
				if !e.Exists() {
					return command.ErrNoSuchKey
				}
				table, found = e.Value().MemberDict()
			}
			return c.Reply.Flag(found && table.Rehash(1))
		},
	}
}

func aboutKey(topic inspect.Topic, syntax, summary string) *command.Spec {
	return &command.Spec{
		Name: string(topic), Syntax: "key" + syntax, Summary: summary,
		Flags: command.ReadOnly, Keys: command.KeyAt(2, command.Read), Tips: []string{"nondeterministic_output"},
		Run: func(c *command.Call) error {
			r, first := request{Topic: topic}, 3
			if topic.HasTarget() {
				r.Target, first = string(c.Args[3]), 4
			}
			if err := r.parseOptions(c, first); err != nil {
				return err
			}
			// An ordinary lookup would count a hit, and delete a key that is due.
			e := c.DB.Inspect(c.Args[2])
			if !e.Exists() || c.DB.Expired(e) {
				return c.Reply.Null()
			}
			report, err := inspect.Describe(e, c.DB.Env().Limits, r.Query)
			if err != nil {
				return err
			}
			return r.reply(c, report)
		},
	}
}

func aboutDB(c *command.Call) error {
	r := request{Topic: inspect.DB}
	if err := r.parseOptions(c, 2); err != nil {
		return err
	}
	return r.reply(c, inspect.DescribeDB(c.DB, r.Page))
}

type request struct {
	inspect.Query
	json bool
}

func (r *request) parseOptions(c *command.Call, i int) error {
	r.Samples = keyspace.DefaultSamples
	paged := r.Topic != inspect.Why && r.Topic != inspect.Memory
	sampled := r.Topic == inspect.Key || r.Topic == inspect.Memory
	for ; i < len(c.Args); i++ {
		var option *int
		least, most, invalid := int64(0), int64(math.MaxInt32), command.ErrNotPositive
		switch {
		case c.Is(i, "json"):
			r.json = true
			continue
		case paged && c.Is(i, "from"):
			option, most = &r.Page.From, math.MaxInt64
		case paged && c.Is(i, "count"):
			option, least, most, invalid = &r.Page.Count, 1, inspect.MaxCount, errCount
		case sampled && c.Is(i, "samples"):
			option = &r.Samples
		}
		if i++; option == nil || i == len(c.Args) {
			return command.ErrSyntax
		}
		n, err := c.IntBetween(i, least, most, invalid)
		if err != nil {
			return err
		}
		*option = int(n)
	}
	return nil
}

func (r *request) reply(c *command.Call, report inspect.Report) error {
	if r.json {
		encoded, err := json.Marshal(report)
		if err != nil {
			return err
		}
		return c.Reply.Bulk(encoded)
	}
	// Clients print status lines as they are, but would escape the quotes in a string.
	lines := report.Draw(inspect.Style{Width: replyWidth})
	c.Reply.Array(len(lines))
	for _, line := range lines {
		c.Reply.Status(line)
	}
	return nil
}
