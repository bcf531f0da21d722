package lists

import (
	"math"

	"goredis/internal/command"
	"goredis/object"
)

var lset = command.Spec{
	Name: "lset", Syntax: "key index element",
	Summary: "Overwrites the element at an index of a list.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		list, found, err := c.DB.ListForWrite(c.Args[1])
		if err != nil {
			return err
		}
		if !found {
			return command.ErrNoSuchKey
		}
		index, err := parseIndex(c, 2, list)
		if err != nil {
			return err
		}
		if !list.Set(index, c.Args[3]) {
			return command.ErrIndexOutOfRange
		}
		changed(c, c.Args[1], "lset", 1)
		return c.Reply.OK()
	},
}

var linsert = command.Spec{
	Name: "linsert", Syntax: "key <BEFORE | AFTER> pivot element",
	Summary: "Inserts an element next to the first occurrence of another.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Insert),
	Run: func(c *command.Call) error {
		after := c.Is(2, "after")
		if !after && !c.Is(2, "before") {
			return command.ErrSyntax
		}
		list, found, err := c.DB.ListForWrite(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		if !list.Insert(c.Args[3], after, c.Args[4]) {
			return c.Reply.Int(-1)
		}
		changed(c, c.Args[1], "linsert", 1)
		return c.Reply.Int(list.Len())
	},
}

var lrem = command.Spec{
	Name: "lrem", Syntax: "key count element",
	Summary: "Removes the first, the last or all occurrences of an element.",
	Flags:   command.Write, Keys: command.KeyAt(1, command.Delete),
	Run: func(c *command.Call) error {
		count, err := c.IntBetween(2, -math.MaxInt64, math.MaxInt64, nil)
		if err != nil {
			return err
		}
		key := c.Args[1]
		list, found, err := c.DB.ListForWrite(key)
		if !found {
			return c.Reply.ZeroOr(err)
		}
		count, from := countFromEnd(count)
		removed := list.Remove(c.Args[3], zeroForAll(count), from)
		if removed > 0 {
			changed(c, key, "lrem", removed)
		}
		if list.Len() == 0 {
			c.DB.DeleteEmptied(key)
		}
		return c.Reply.Int(removed)
	},
}

var ltrim = command.Spec{
	Name: "ltrim", Syntax: "key start stop",
	Summary: "Keeps only the elements between two indexes of a list.",
	Flags:   command.Write, Keys: command.KeyAt(1, command.Delete),
	Run: func(c *command.Call) error {
		start, stop, err := parseRange(c)
		if err != nil {
			return err
		}
		key := c.Args[1]
		list, found, err := c.DB.ListForWrite(key)
		if err != nil {
			return err
		}
		if !found {
			return c.Reply.OK()
		}
		length := list.Len()
		index, kept := command.IndexRange(start, stop, length)
		if kept > 0 {
			list.Drop(object.Front, index)
			list.Drop(object.Back, length-index-kept)
		}
		changed(c, key, "ltrim", length-kept)
		if kept == 0 {
			c.DB.DeleteEmptied(key)
		}
		return c.Reply.OK()
	},
}
