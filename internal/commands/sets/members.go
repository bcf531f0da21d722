package sets

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

var sadd = command.Spec{
	Name: "sadd", Syntax: "key member [member ...]",
	Summary: "Adds members to a set, creating it if need be.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Insert),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		key, members := c.Args[1], c.Args[2:]
		set, found, err := c.DB.SetForWrite(key)
		if err != nil {
			return err
		}
		if !found {
			set = c.DB.Add(key, object.NewSet(c.DB.Env(), members[0], len(members)))
		}
		set.Expect(len(members))
		added := 0
		for _, member := range set.Prefetched(members, 1) {
			if set.Add(member) {
				added++
			}
		}
		if added > 0 {
			c.DB.ChangedMany(key, keyspace.SetEvent, "sadd", added)
		}
		return c.Reply.Int(added)
	},
}

var srem = command.Spec{
	Name: "srem", Syntax: "key member [member ...]",
	Summary: "Removes members from a set, and deletes it if none is left.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		set, found, err := c.DB.SetForWrite(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		count := 0
		for _, member := range set.Prefetched(c.Args[2:], 1) {
			if set.Remove(member) {
				count++
			}
		}
		if count > 0 {
			removed(c, c.Args[1], set, "srem", count)
		}
		return c.Reply.Int(count)
	},
}

var smove = command.Spec{
	Name: "smove", Syntax: "source destination member",
	Summary: "Takes a member out of one set and puts it in a second.",
	Flags:   command.Write | command.Fast,
	Keys:    command.KeyAt(1, command.Delete|command.Access).And(command.KeyAt(2, command.Insert)),
	Run: func(c *command.Call) error {
		sourceKey, targetKey, member := c.Args[1], c.Args[2], c.Args[3]
		source, found, err := c.DB.SetForWrite(sourceKey)
		target, targetFound, targetErr := c.DB.SetForWrite(targetKey)
		switch {
		case !found:
			return c.Reply.ZeroOr(err)
		case targetErr != nil:
			return targetErr
		case source.Same(target.Object):
			return c.Reply.Flag(source.Has(member))
		case !source.Remove(member):
			return c.Reply.Int(0)
		}
		removed(c, sourceKey, source, "srem", 1)
		if !targetFound {
			target = c.DB.Add(targetKey, object.NewSet(c.DB.Env(), member, 1))
		}
		if target.Add(member) {
			c.DB.Changed(targetKey, keyspace.SetEvent, "sadd")
		}
		return c.Reply.Int(1)
	},
}

var scard = command.Spec{
	Name: "scard", Syntax: "key",
	Summary: "Counts the members of a set.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Run: func(c *command.Call) error {
		set, found, err := c.DB.Set(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(set.Len())
	},
}

var sismember = command.Spec{
	Name: "sismember", Syntax: "key member",
	Summary: "Tells whether a set has a member.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		set, found, err := c.DB.Set(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Flag(set.Has(c.Args[2]))
	},
}

var smismember = command.Spec{
	Name: "smismember", Syntax: "key member [member ...]",
	Summary: "Tells which of several members a set has.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		set, found, err := c.DB.Set(c.Args[1])
		if err != nil {
			return err
		}
		c.Reply.Array(len(c.Args) - 2)
		for _, member := range set.Prefetched(c.Args[2:], 1) {
			c.Reply.Flag(found && set.Has(member))
		}
		return nil
	},
}

var smembers = command.Spec{
	Name: "smembers", Syntax: "key",
	Summary: "Returns all the members of a set.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output_order"},
	Foresee: command.ForeseeWalk,
	Run: func(c *command.Call) error {
		set, found, err := c.DB.Set(c.Args[1])
		if !found {
			return c.Reply.EmptyOr(resp.Set, err)
		}
		return writeMembers(c.Reply, resp.Set, set)
	},
}

var sscan = command.Spec{
	Name: "sscan", Syntax: "key cursor [MATCH pattern] [COUNT count]",
	Summary: "Walks the members of a set, some at a time.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output"},
	Run: func(c *command.Call) error {
		scan, found, err := c.CollectionScan(object.SetType)
		if !found {
			return err
		}
		members, next := object.Set{Object: scan.Value}.Scan(scan.Cursor, scan.Count)
		open, count := c.BeginScanReply(next), 0
		for member := range members.All {
			if scan.Matches(member) {
				c.Reply.Bulk(member)
				count++
			}
		}
		return c.Reply.End(open, count)
	},
}
