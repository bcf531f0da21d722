package lists

import (
	"goredis/internal/command"
	"goredis/object"
)

var (
	lpush  = pushSpec("lpush", "Prepends elements to a list, creating it if need be.", object.Front, true)
	rpush  = pushSpec("rpush", "Appends elements to a list, creating it if need be.", object.Back, true)
	lpushx = pushSpec("lpushx", "Prepends elements to a list that already exists.", object.Front, false)
	rpushx = pushSpec("rpushx", "Appends elements to a list that already exists.", object.Back, false)
)

func pushSpec(name, summary string, end object.End, creates bool) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key element [element ...]", Summary: summary,
		Flags: command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Insert),
		Run: func(c *command.Call) error {
			key, elements := c.Args[1], c.Args[2:]
			list, found, err := c.DB.ListForWrite(key)
			if !found {
				if err != nil || !creates {
					return c.Reply.ZeroOr(err)
				}
				list = create(c, key)
			}
			list.Push(end, elements...)
			changed(c, key, pushEvent(end), len(elements))
			return c.Reply.Int(list.Len())
		},
	}
}

func create(c *command.Call, key []byte) object.List {
	return c.DB.Add(key, object.NewList(c.DB.Env()))
}

func pushEvent(end object.End) string { return byEnd(end, "lpush", "rpush") }
