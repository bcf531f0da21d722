package zsets

import (
	"math"
	"strconv"

	"goredis/internal/command"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

var zcard = command.Spec{
	Name: "zcard", Syntax: "key",
	Summary: "Counts the members of a sorted set.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Run: func(c *command.Call) error {
		z, found, err := c.DB.SortedSet(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(z.Len())
	},
}

var zscore = command.Spec{
	Name: "zscore", Syntax: "key member",
	Summary: "Returns a member's score.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read), Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		z, found, err := c.DB.SortedSet(c.Args[1])
		if !found {
			return c.Reply.NullOr(err)
		}
		if score, found := z.Score(c.Args[2]); found {
			return c.Reply.Double(score)
		}
		return c.Reply.Null()
	},
}

var zmscore = command.Spec{
	Name: "zmscore", Syntax: "key member [member ...]",
	Summary: "Returns the scores of several members.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		return ReplyPerMember(c, func(score float64) { c.Reply.Double(score) }, func() { c.Reply.Null() })
	},
}

// ReplyPerMember replies with an element for each member named after the key.
func ReplyPerMember(c *command.Call, present func(score float64), absent func()) error {
	z, exists, err := c.DB.SortedSet(c.Args[1])
	if err != nil {
		return err
	}
	c.Reply.Array(len(c.Args) - 2)
	if !exists {
		for range c.Args[2:] {
			absent()
		}
		return nil
	}
	for _, member := range z.Prefetched(c.Args[2:], 1) {
		if score, found := z.Score(member); found {
			present(score)
		} else {
			absent()
		}
	}
	return nil
}

var (
	zrank    = rankSpec("zrank", "Returns a member's position, counting from the lowest score.", false)
	zrevrank = rankSpec("zrevrank", "Returns a member's position, counting from the highest score.", true)
)

func rankSpec(name, summary string, backward bool) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key member [WITHSCORE]", Summary: summary,
		Flags: command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
		Foresee: func(f *object.Forecast, value object.Object, args [][]byte) { f.Rank(value, args[2]) },
		Run:     func(c *command.Call) error { return replyRank(c, backward) },
	}
}

func replyRank(c *command.Call, backward bool) error {
	withScore := c.Is(3, "withscore")
	switch {
	case len(c.Args) > 4:
		return c.Command.ArityError()
	case len(c.Args) == 4 && !withScore:
		return command.ErrSyntax
	}
	z, found, err := c.DB.SortedSet(c.Args[1])
	var rank int
	var score float64
	if found {
		if rank, score, found = z.Rank(c.Args[2]); backward {
			rank = z.Len() - 1 - rank
		}
	}
	switch {
	case err != nil:
		return err
	case !found && withScore:
		return c.Reply.NullArray()
	case !found:
		return c.Reply.Null()
	case !withScore:
		return c.Reply.Int(rank)
	}
	c.Reply.Array(2)
	c.Reply.Int(rank)
	return c.Reply.Double(score)
}

var zrandmember = command.Spec{
	Name: "zrandmember", Syntax: "key [count [WITHSCORES]]",
	Summary: "Returns random members, with repeats if the count is negative.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output"},
	Run: func(c *command.Call) error {
		if len(c.Args) > 2 {
			return replyRandomMembers(c)
		}
		z, found, err := c.DB.SortedSet(c.Args[1])
		if !found {
			return c.Reply.NullOr(err)
		}
		writeRandom(c.Reply, z, 1, membersOnly)
		return nil
	},
}

func replyRandomMembers(c *command.Call) error {
	count, withScores, err := c.RandomCount("withscores")
	if err != nil {
		return err
	}
	z, found, err := c.DB.SortedSet(c.Args[1])
	if !found {
		return c.Reply.EmptyOr(resp.Array, err)
	}
	l := layoutFor(c.Reply, withScores)
	switch {
	case count >= z.Len():
		l.writeArray(c.Reply, z, object.Ranks{To: z.Len(), Backward: true})
	case count < 0:
		l.begin(c.Reply, -count)
		writeRandom(c.Reply, z, -count, l)
	default:
		l.begin(c.Reply, count)
		z.Sample(count, func(member []byte, score float64) { l.write(c.Reply, member, score) })
	}
	return nil
}

func writeRandom(w *resp.Writer, z object.SortedSet, count int, l layout) {
	z.Random(count, func(member []byte, score float64) bool {
		l.write(w, member, score)
		return !w.Overflowed()
	})
}

var zscan = command.Spec{
	Name: "zscan", Syntax: "key cursor [MATCH pattern] [COUNT count]",
	Summary: "Walks the members and scores of a sorted set, some at a time.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read), Tips: []string{"nondeterministic_output"},
	Run: scan,
}

func scan(c *command.Call) error {
	options, found, err := c.CollectionScan(object.SortedSetType)
	if !found {
		return err
	}
	z := object.SortedSet{Object: options.Value}
	var open resp.Open
	elements := 0
	write := func(member, score []byte) {
		if options.Matches(member) {
			c.Reply.Bulk(member)
			c.Reply.Bulk(score)
			elements += 2
		}
	}
	if _, packed := z.Listpack(); packed {
		open = c.BeginScanReply(0)
		z.EachPrinted(object.Ranks{To: z.Len()}, write)
	} else {
		members, next := z.Scan(options.Cursor, options.Count)
		open = c.BeginScanReply(next)
		for member, score := range members.All {
			c.Scratch = appendScanScore(c.Scratch[:0], score)
			write(member, c.Scratch)
		}
	}
	return c.Reply.End(open, elements)
}

// appendScanScore prints as C's "%.17g". Only ZSCAN of a skiplist does.
func appendScanScore(dst []byte, score float64) []byte {
	if math.IsInf(score, 0) {
		return number.AppendFloat(dst, score)
	}
	return strconv.AppendFloat(dst, score, 'g', 17, 64)
}
