package streams

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

// defaultInfoCount is how many entries of each list XINFO STREAM FULL shows.
const defaultInfoCount = 10

var xinfo = command.Spec{
	Name: "xinfo", Summary: "Describes streams, groups and consumers.",
	Subcommands: []*command.Spec{
		{
			Name: "stream", Syntax: "key [FULL [COUNT count]]",
			Summary: "Describes a stream, and with FULL its entries, groups and consumers.",
			Flags:   command.ReadOnly, Keys: command.KeyAt(2, command.Read), Run: describeStream,
		},
		{
			Name: "groups", Syntax: "key",
			Summary: "Lists a stream's groups, with how far each lags.",
			Flags:   command.ReadOnly, Keys: command.KeyAt(2, command.Read), Run: describeGroups,
		},
		{
			Name: "consumers", Syntax: "key group",
			Summary: "Lists a group's consumers.",
			Flags:   command.ReadOnly, Tips: []string{nondeterministic}, Keys: command.KeyAt(2, command.Read),
			Run: describeConsumers,
		},
		&command.Help,
	},
}

// facts writes the pairs of a map.
type facts struct{ *resp.Writer }

func (f facts) number(name string, n int64) {
	f.BulkString(name)
	f.Int64(n)
}

func (f facts) count(name string, n int) { f.number(name, int64(n)) }

func (f facts) numberIfKnown(name string, n int64, known bool) {
	if known {
		f.number(name, n)
		return
	}
	f.BulkString(name)
	f.Null()
}

func (f facts) id(name string, id stream.ID) {
	f.BulkString(name)
	replyID(f.Writer, id)
}

func (f facts) name(name []byte) {
	f.BulkString("name")
	f.Bulk(name)
}

func (f facts) firstEntry(name string, entries stream.Cursor) {
	if f.BulkString(name); entries.Next() {
		replyEntry(f.Writer, &entries.Entry)
	} else {
		f.Null()
	}
}

// position writes three pairs.
func (f facts) position(g stream.Group) {
	state := g.State()
	f.id("last-delivered-id", state.LastID)
	f.numberIfKnown("entries-read", state.EntriesRead, state.EntriesRead != stream.UnknownEntriesRead)
	lag, known := g.Lag()
	f.numberIfKnown("lag", lag, known)
}

// pending writes up to count of the total entries that owner has, or that the group has.
func (f facts) pending(g stream.Group, owner stream.Consumer, total int, count int64) {
	left := min(int64(total), count)
	f.BulkString("pending")
	f.Array(int(left))
	for p := range g.PendingFrom(stream.ID{}, owner) {
		if left--; left < 0 {
			break
		}
		replyPending(f.Writer, p, p.DeliveredAt, !owner.Exists())
	}
}

// summary writes thirteen pairs.
func (f facts) summary(s stream.Stream) {
	history, dedup := s.History(), s.Dedup()
	keys, nodes := s.TreeSize()
	f.count("length", s.Len())
	f.count("radix-tree-keys", keys)
	f.count("radix-tree-nodes", nodes)
	f.id("last-generated-id", history.LastID)
	f.id("max-deleted-entry-id", history.MaxDeletedID)
	f.number("entries-added", history.EntriesAdded)
	f.id("recorded-first-entry-id", s.FirstID())
	f.count("idmp-duration", dedup.Seconds)
	f.count("idmp-maxsize", dedup.Size)
	f.count("pids-tracked", s.ProducerCount())
	f.count("iids-tracked", dedup.Tracked)
	f.number("iids-added", dedup.Added)
	f.number("iids-duplicates", dedup.Duplicates)
}

func describeStream(c *command.Call) error {
	s, err := lookup(readable).existing(c, c.Args[2])
	if err != nil {
		return err
	}
	count := int64(defaultInfoCount)
	switch n := len(c.Args); {
	case n == 3, n == 4 && c.Is(3, "full"):
	case n == 6 && c.Is(3, "full") && c.Is(4, "count"):
		if count, err = c.Int(5); err != nil {
			return err
		}
	default:
		return c.SubcommandSyntaxError()
	}
	if count == 0 {
		count = noLimit
	} else if count < 0 {
		count = defaultInfoCount
	}

	f, entries := facts{c.Reply}, s.Range(stream.ID{}, stream.MaxID())
	if len(c.Args) == 3 {
		f.Map(16)
		f.summary(s)
		f.count("groups", s.GroupCount())
		f.firstEntry("first-entry", entries)
		f.firstEntry("last-entry", s.RangeBackward(stream.ID{}, stream.MaxID()))
		return nil
	}
	f.Map(15)
	f.summary(s)
	f.BulkString("entries")
	replyEntries(f.Writer, &entries, count)
	f.BulkString("groups")
	f.Array(s.GroupCount())
	for g := range s.Groups() {
		f.wholeGroup(g, count)
	}
	return nil
}

func (f facts) wholeGroup(g stream.Group, count int64) {
	state := g.State()
	f.Map(8)
	f.name(g.Name())
	f.position(g)
	f.count("pel-count", state.Pending)
	f.count("nacked-count", state.Released)
	f.pending(g, stream.Consumer{}, state.Pending, count)
	f.BulkString("consumers")
	f.Array(state.Consumers)
	for consumer := range g.Consumers() {
		state := consumer.State()
		f.Map(5)
		f.name(consumer.Name())
		f.number("seen-time", state.SeenAt)
		f.number("active-time", state.ActiveAt)
		f.count("pel-count", state.Pending)
		f.pending(g, consumer, state.Pending, count)
	}
}

func describeGroups(c *command.Call) error {
	s, err := lookup(readable).existing(c, c.Args[2])
	if err != nil {
		return err
	}
	f := facts{c.Reply}
	f.Array(s.GroupCount())
	for g := range s.Groups() {
		f.Map(6)
		f.name(g.Name())
		f.count("consumers", g.State().Consumers)
		f.count("pending", g.State().Pending)
		f.position(g)
	}
	return nil
}

func describeConsumers(c *command.Call) error {
	s, err := lookup(readable).existing(c, c.Args[2])
	g, err := groupOf(c, s, err)
	if err != nil {
		return err
	}
	f, now := facts{c.Reply}, c.DB.Now()
	f.Array(g.State().Consumers)
	for consumer := range g.Consumers() {
		state := consumer.State()
		inactive := state.ActiveAt
		if inactive != stream.Never {
			inactive = now - state.ActiveAt
		}
		f.Map(4)
		f.name(consumer.Name())
		f.count("pending", state.Pending)
		f.number("idle", max(now-state.SeenAt, 0))
		f.number("inactive", inactive)
	}
	return nil
}
