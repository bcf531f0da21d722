package lists

import (
	"goredis/internal/command"
	"goredis/object"
)

const popKey = command.Delete | command.Access

var (
	lpop  = popSpec("lpop", "Removes and returns the first elements of a list.", object.Front)
	rpop  = popSpec("rpop", "Removes and returns the last elements of a list.", object.Back)
	blpop = blockingPopSpec("blpop", "Pops the first element of the first list that exists, or waits for one.", object.Front)
	brpop = blockingPopSpec("brpop", "Pops the last element of the first list that exists, or waits for one.", object.Back)
)

func popSpec(name, summary string, end object.End) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key [count]", Summary: summary,
		Flags: command.Write | command.Fast, Keys: command.KeyAt(1, popKey),
		Run: func(c *command.Call) error {
			if len(c.Args) > 2 {
				return popWithCount(c, end)
			}
			list, found, err := c.DB.ListForWrite(c.Args[1])
			if !found {
				return c.Reply.NullOr(err)
			}
			return popOne(c, c.Args[1], list, end)
		},
	}
}

func popWithCount(c *command.Call, end object.End) error {
	if len(c.Args) > 3 {
		return c.Command.ArityError()
	}
	count, err := c.Count(2)
	if err != nil {
		return err
	}
	list, found, err := c.DB.ListForWrite(c.Args[1])
	switch {
	case err != nil:
		return err
	case !found:
		return c.Reply.NullArray()
	case count == 0:
		return c.Reply.Array(0)
	}
	return popMany(c, c.Args[1], list, end, min(count, list.Len()))
}

func blockingPopSpec(name, summary string, end object.End) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key [key ...] timeout", Summary: summary,
		Flags: command.Write | command.Blocking, Keys: command.KeyRange(1, -2, 1, popKey),
		Run: func(c *command.Call) error {
			last := len(c.Args) - 1
			deadline, err := c.TimeoutSeconds(last)
			if err != nil {
				return err
			}
			key, list, err := firstList(c, c.Args[1:last])
			if err != nil {
				return err
			}
			if !list.Exists() {
				return await(c, c.Args[1:last], deadline)
			}
			c.Rewrite(byEnd(end, "LPOP", "RPOP")).Bytes(key)
			c.Reply.Array(2)
			c.Reply.Bulk(key)
			return popOne(c, key, list, end)
		},
	}
}

var lmpop = command.Spec{
	Name: "lmpop", Syntax: "numkeys key [key ...] <LEFT | RIGHT> [COUNT count]",
	Summary: "Pops elements from the first list that exists.",
	Flags:   command.Write, Keys: command.KeysCountedAt(1, popKey),
	Run: multiPop,
}

var blmpop = command.Spec{
	Name: "blmpop", Syntax: "timeout numkeys key [key ...] <LEFT | RIGHT> [COUNT count]",
	Summary: "Pops elements from the first list that exists, or waits for one.",
	Flags:   command.Write | command.Blocking, Keys: command.KeysCountedAt(2, popKey),
	Run: multiPop,
}

func multiPop(c *command.Call) error {
	blocking := c.Command.Is(command.Blocking)
	pop, err := c.MultiPop(blocking, "left", "right")
	if err != nil {
		return err
	}
	key, list, err := firstList(c, pop.Keys)
	switch {
	case err != nil:
		return err
	case !list.Exists() && blocking:
		return await(c, pop.Keys, pop.Deadline)
	case !list.Exists():
		return c.Reply.NullArray()
	}
	end, count := object.End(pop.Second), min(pop.Count, list.Len())
	c.Rewrite(byEnd(end, "LPOP", "RPOP")).Bytes(key).Int(int64(count))
	c.Reply.Array(2)
	c.Reply.Bulk(key)
	return popMany(c, key, list, end, count)
}

// firstList looks up the first of keys that exists, for writing.
func firstList(c *command.Call, keys [][]byte) ([]byte, object.List, error) {
	for _, key := range keys {
		if list, found, err := c.DB.ListForWrite(key); found || err != nil {
			return key, list, err
		}
	}
	return nil, object.List{}, nil
}

// await blocks until one of keys holds a list, where blocking is allowed.
func await(c *command.Call, keys [][]byte, deadline int64) error {
	if !c.CanBlock() {
		return c.Reply.NullArray()
	}
	return c.Block(command.Wait{Keys: keys, Type: object.ListType, Deadline: deadline})
}

func popOne(c *command.Call, key []byte, list object.List, end object.End) error {
	replyElement(c.Reply, list.Peek(end))
	dropPopped(c, key, list, end, 1)
	return nil
}

func popMany(c *command.Call, key []byte, list object.List, end object.End, count int) error {
	index := 0
	if end == object.Back {
		index = list.Len() - 1
	}
	c.Reply.Array(count)
	replyRange(c.Reply, list, index, count, end)
	dropPopped(c, key, list, end, count)
	return nil
}

// dropPopped removes what has been replied. A list that loses everything is
// deleted whole, which frees a long one in slices.
func dropPopped(c *command.Call, key []byte, list object.List, end object.End, count int) {
	emptied := count == list.Len()
	if !emptied {
		list.Drop(end, count)
	}
	changed(c, key, popEvent(end), count)
	if emptied {
		c.DB.DeleteEmptied(key)
	}
}

func popEvent(end object.End) string { return byEnd(end, "lpop", "rpop") }
