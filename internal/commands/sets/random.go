package sets

import (
	"goredis/internal/command"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

// membersPerEffect bounds the SREMs that stand in for a big SPOP.
const membersPerEffect = 1024

var spop = command.Spec{
	Name: "spop", Syntax: "key [count]",
	Summary: "Removes and returns random members of a set.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete|command.Access),
	Tips: []string{"nondeterministic_output"},
	Run: func(c *command.Call) error {
		if len(c.Args) > 2 {
			return popMany(c)
		}
		set, found, err := c.DB.SetForWrite(c.Args[1])
		if !found {
			return c.Reply.NullOr(err)
		}
		pop(c, set, 1)
		return nil
	},
}

func popMany(c *command.Call) error {
	if len(c.Args) > 3 {
		return command.ErrSyntax
	}
	count, err := c.Count(2)
	if err != nil {
		return err
	}
	key := c.Args[1]
	set, found, err := c.DB.SetForWrite(key)
	if !found || count == 0 {
		return c.Reply.EmptyOr(resp.Set, err)
	}
	if count < set.Len() {
		c.Reply.Set(count)
		pop(c, set, count)
		return nil
	}
	err = writeMembers(c.Reply, resp.Set, set)
	c.Rewrite(c.DB.Store.Lazy.Implicit.Command()).Bytes(key)
	c.DB.ChangedMany(key, keyspace.SetEvent, "spop", set.Len())
	c.DB.DeleteEmptied(key)
	return err
}

// pop writes and removes count members. A replay must remove the very same ones.
func pop(c *command.Call, set object.Set, count int) {
	var effect effects.Builder
	popped := 0
	set.Pop(count, func(member []byte) {
		if popped%membersPerEffect == 0 {
			effect = c.Rewrite("SREM").Bytes(c.Args[1])
		}
		popped++
		effect.Bytes(member)
		c.Reply.Bulk(member)
	})
	removed(c, c.Args[1], set, "spop", count)
}

var srandmember = command.Spec{
	Name: "srandmember", Syntax: "key [count]",
	Summary: "Returns random members of a set, with repeats if the count is negative.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output"},
	Run: func(c *command.Call) error {
		if len(c.Args) > 2 {
			return replyRandomMembers(c)
		}
		set, found, err := c.DB.Set(c.Args[1])
		if !found {
			return c.Reply.NullOr(err)
		}
		writeRandom(c.Reply, set, 1)
		return nil
	},
}

func replyRandomMembers(c *command.Call) error {
	if len(c.Args) > 3 {
		return command.ErrSyntax
	}
	count, _, err := c.RandomCount("")
	if err != nil {
		return err
	}
	set, found, err := c.DB.Set(c.Args[1])
	switch {
	case !found:
		return c.Reply.EmptyOr(resp.Array, err)
	case count >= set.Len():
		return writeMembers(c.Reply, resp.Array, set)
	case count < 0:
		c.Reply.Array(-count)
		writeRandom(c.Reply, set, -count)
	default:
		c.Reply.Array(count)
		set.Sample(count, func(member []byte) { c.Reply.Bulk(member) })
	}
	return nil
}

func writeRandom(w *resp.Writer, set object.Set, count int) {
	set.Random(count, func(member []byte) bool {
		w.Bulk(member)
		return !w.Overflowed()
	})
}
