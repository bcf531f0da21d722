// Package memoryuse has the MEMORY command.
package memoryuse

import (
	"strconv"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/memory"
	"goredis/internal/resp"
)

// Family returns MEMORY.
func Family(accountant *memory.Accountant, releaser *memory.Releaser) command.Family {
	report := func(name, summary string, run func(c *command.Call) error) *command.Spec {
		return &command.Spec{
			Name: name, Summary: summary, Run: run,
			Tips: []string{"nondeterministic_output", "request_policy:all_shards", "response_policy:special"},
		}
	}
	return command.Family{Group: "server", Specs: []*command.Spec{{
		Name: "memory", Summary: "Tells what takes memory.",
		Subcommands: []*command.Spec{
			&command.Help, &usage,
			report("stats", "Returns the use of memory, by purpose.", func(c *command.Call) error {
				return replyStats(c, accountant.Account())
			}),
			report("doctor", "Returns advice on the use of memory.", func(c *command.Call) error {
				return c.Reply.Verbatim("txt", []byte(accountant.Diagnose()))
			}),
			report("malloc-stats", "Returns the allocator's totals and size classes.", func(c *command.Call) error {
				return c.Reply.Verbatim("txt", accountant.DescribeHeap())
			}),
			{
				Name: "purge", Summary: "Gives free memory back to the system now.",
				Tips: []string{"request_policy:all_shards", "response_policy:all_succeeded"},
				Run: func(c *command.Call) error {
					releaser.Purge()
					return c.Reply.OK()
				},
			},
		},
	}}}
}

var usage = command.Spec{
	Name: "usage", Syntax: "key [SAMPLES count]",
	Summary: "Returns the bytes that a key takes, judging a big value by some of its elements, or by all with SAMPLES 0.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(2, command.Metadata),
	Run: func(c *command.Call) error {
		samples := int64(keyspace.DefaultSamples)
		for i := 3; i < len(c.Args); i += 2 {
			if !c.Is(i, "samples") || i+1 == len(c.Args) {
				return command.ErrSyntax
			}
			var err error
			if samples, err = c.Int(i + 1); err != nil {
				return err
			}
			if samples < 0 {
				return command.ErrSyntax
			}
		}
		e := c.DB.Inspect(c.Args[2])
		if !e.Exists() {
			return c.Reply.Null()
		}
		return c.Reply.Int(e.Footprint(int(samples)).Total())
	},
}

// fields writes the pairs of a map, and counts them.
type fields struct {
	reply *resp.Writer
	count int
}

func (f *fields) name(name string) *resp.Writer {
	f.count++
	f.reply.BulkString(name)
	return f.reply
}

func replyStats(c *command.Call, a memory.Account) error {
	open, f := c.Reply.Begin(resp.Map), fields{reply: c.Reply}
	f.name("peak.allocated").Int(a.Peak)
	f.name("total.allocated").Int(a.Used())
	f.name("startup.allocated").Int(a.Startup)
	f.name("replication.backlog").Int(a.Backlog)
	f.name("clients.slaves").Int(a.Replicas)
	f.name("clients.normal").Int(a.Clients)
	f.name("aof.buffer").Int(a.AOFBuffer)
	f.name("lua.caches").Int(a.Scripts)
	f.name("functions.caches").Int(a.Functions)
	for _, db := range c.DB.Store.DBs {
		if table := db.Overhead(); db.Len() > 0 {
			f.name("db." + strconv.Itoa(db.Index)).Map(2)
			c.Reply.BulkString("overhead.hashtable.main")
			c.Reply.Int(table.Buckets)
			c.Reply.BulkString("overhead.hashtable.expires")
			c.Reply.Int(table.Deadlines)
		}
	}
	f.name("overhead.db.hashtable.lut").Int(a.Tables.Buckets)
	f.name("overhead.db.hashtable.rehashing").Int(a.Tables.OldBuckets)
	f.name("overhead.total").Int(a.Overhead())
	f.name("db.dict.rehashing.count").Int(a.Rehashing)
	f.name("keys.count").Int(a.Keys)
	perKey := 0
	if a.Keys > 0 {
		perKey = (a.Heap.Used - a.Startup) / a.Keys
	}
	f.name("keys.bytes-per-key").Int(perKey)
	f.name("dataset.bytes").Int(a.Dataset())
	f.name("dataset.percentage").Double(a.DatasetPercent())
	f.name("peak.percentage").Double(100 * memory.Ratio(a.Used(), a.Peak))
	f.name("allocator.allocated").Int(a.Heap.Used)
	f.name("allocator.active").Int(a.HeapActive())
	f.name("allocator.resident").Int(a.HeapResident())
	for _, gap := range a.Gaps() {
		f.name(gap.RatioName).Double(gap.Ratio())
		f.name(gap.BytesName).Int(gap.Bytes())
	}
	return c.Reply.End(open, f.count)
}
