package zsets

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/object"
)

// end is the end of a sorted set that members are popped from.
type end struct {
	highest       bool
	event, effect string
}

var (
	lowest  = end{false, "zpopmin", "ZPOPMIN"}
	highest = end{true, "zpopmax", "ZPOPMAX"}
)

// ranks returns up to count ranks at this end.
func (e end) ranks(z object.SortedSet, count int) object.Ranks {
	return object.Ranks{To: z.Len(), Backward: e.highest}.Limit(0, count)
}

var (
	zpopmin = popSpec(lowest, "Removes and returns the members with the lowest scores.")
	zpopmax = popSpec(highest, "Removes and returns the members with the highest scores.")
)

func popSpec(from end, summary string) command.Spec {
	return command.Spec{
		Name: from.event, Syntax: "key [count]", Summary: summary,
		Flags: command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete|command.Access),
		Run: func(c *command.Call) (err error) {
			count, l := 1, flatScores
			if len(c.Args) > 3 {
				return command.ErrSyntax
			}
			if len(c.Args) == 3 {
				if count, err = c.Count(2); err != nil {
					return err
				}
				l = layoutFor(c.Reply, true)
			}
			z, found, err := c.DB.SortedSetForWrite(c.Args[1])
			if !found {
				return c.Reply.EmptyOr(resp.Array, err)
			}
			r := from.ranks(z, count)
			l.writeArray(c.Reply, z, r)
			removeRange(c, c.Args[1], z, r, from.event)
			return nil
		},
	}
}

var (
	bzpopmin = blockingPopSpec(lowest, "Pops the lowest member of the first sorted set that has one, waiting if none does.")
	bzpopmax = blockingPopSpec(highest, "Pops the highest member of the first sorted set that has one, waiting if none does.")
)

func blockingPopSpec(from end, summary string) command.Spec {
	return command.Spec{
		Name: "b" + from.event, Syntax: "key [key ...] timeout", Summary: summary,
		Flags: command.Write | command.Blocking | command.Fast, Keys: command.KeyRange(1, -2, 1, command.Delete|command.Access),
		Run: func(c *command.Call) error {
			last := len(c.Args) - 1
			deadline, err := c.TimeoutSeconds(last)
			if err != nil {
				return err
			}
			key, z, err := firstPresent(c, c.Args[1:last])
			if !z.Exists() {
				return waitOr(c, err, c.Args[1:last], deadline)
			}
			r := from.ranks(z, 1)
			c.Reply.Array(3)
			c.Reply.Bulk(key)
			flatScores.writeRange(c.Reply, z, r)
			c.Rewrite(from.effect).Bytes(key)
			removeRange(c, key, z, r, from.event)
			return nil
		},
	}
}

var zmpop = command.Spec{
	Name: "zmpop", Syntax: "numkeys key [key ...] <MIN | MAX> [COUNT count]",
	Summary: "Pops the lowest or highest members of the first sorted set that has any.",
	Flags:   command.Write, Keys: command.KeysCountedAt(1, command.Delete|command.Access),
	Run: func(c *command.Call) error { return popMany(c, false) },
}

var bzmpop = command.Spec{
	Name: "bzmpop", Syntax: "timeout numkeys key [key ...] <MIN | MAX> [COUNT count]",
	Summary: "Pops as ZMPOP does, waiting if all the sorted sets are empty.",
	Flags:   command.Write | command.Blocking, Keys: command.KeysCountedAt(2, command.Delete|command.Access),
	Run: func(c *command.Call) error { return popMany(c, true) },
}

func popMany(c *command.Call, blocking bool) error {
	pop, err := c.MultiPop(blocking, "min", "max")
	if err != nil {
		return err
	}
	key, z, err := firstPresent(c, pop.Keys)
	switch {
	case z.Exists():
	case err != nil || blocking:
		return waitOr(c, err, pop.Keys, pop.Deadline)
	default:
		return c.Reply.NullArray()
	}
	from := lowest
	if pop.Second {
		from = highest
	}
	r := from.ranks(z, pop.Count)
	c.Reply.Array(2)
	c.Reply.Bulk(key)
	pairedScores.writeArray(c.Reply, z, r)
	c.Rewrite(from.effect).Bytes(key).Int(int64(r.Len()))
	removeRange(c, key, z, r, from.event)
	return nil
}

// firstPresent returns the first of the keys that exists, or a zero set.
func firstPresent(c *command.Call, keys [][]byte) ([]byte, object.SortedSet, error) {
	for _, key := range keys {
		if z, found, err := c.DB.SortedSetForWrite(key); found || err != nil {
			return key, z, err
		}
	}
	return nil, object.SortedSet{}, nil
}

// waitOr returns err if there is one, and otherwise waits for one of the keys.
func waitOr(c *command.Call, err error, keys [][]byte, deadline int64) error {
	switch {
	case err != nil:
		return err
	case !c.CanBlock():
		return c.Reply.NullArray()
	}
	return c.Block(command.Wait{Keys: keys, Type: object.SortedSetType, Deadline: deadline})
}
