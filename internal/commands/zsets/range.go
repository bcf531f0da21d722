package zsets

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errLimitByRank    = resp.Error("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	errScoresByMember = resp.Error("ERR syntax error, WITHSCORES not supported in combination with BYLEX")
)

var (
	zrange = rangeSpec("zrange", "key start stop [BYSCORE | BYLEX] [REV] [LIMIT offset count] [WITHSCORES]",
		"Returns the members in a range of positions, scores or names.", rangeForm{general: true})
	zrevrange = rangeSpec("zrevrange", "key start stop [WITHSCORES]",
		"An older form of ZRANGE with REV.", rangeForm{backward: true})
	zrangebyscore = rangeSpec("zrangebyscore", "key min max [WITHSCORES] [LIMIT offset count]",
		"An older form of ZRANGE with BYSCORE.", rangeForm{axis: byScore})
	zrevrangebyscore = rangeSpec("zrevrangebyscore", "key max min [WITHSCORES] [LIMIT offset count]",
		"An older form of ZRANGE with BYSCORE and REV.", rangeForm{axis: byScore, backward: true})
	zrangebylex = rangeSpec("zrangebylex", "key min max [LIMIT offset count]",
		"An older form of ZRANGE with BYLEX.", rangeForm{axis: byMember})
	zrevrangebylex = rangeSpec("zrevrangebylex", "key max min [LIMIT offset count]",
		"An older form of ZRANGE with BYLEX and REV.", rangeForm{axis: byMember, backward: true})
)

func rangeSpec(name, syntax, summary string, form rangeForm) command.Spec {
	return command.Spec{
		Name: name, Syntax: syntax, Summary: summary,
		Flags: command.ReadOnly, Keys: command.KeyAt(1, command.Read), Foresee: form.foresee,
		Run: func(c *command.Call) error {
			var q rangeQuery
			if err := q.parse(c.Args[2:], form); err != nil {
				return err
			}
			z, found, err := c.DB.SortedSet(c.Args[1])
			if !found {
				return c.Reply.EmptyOr(resp.Array, err)
			}
			layoutFor(c.Reply, q.withScores).writeArray(c.Reply, z, q.ranks(z))
			return nil
		},
	}
}

var zrangestore = command.Spec{
	Name: "zrangestore", Syntax: "dst src min max [BYSCORE | BYLEX] [REV] [LIMIT offset count]",
	Summary: "Stores a range of a sorted set in another key.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Overwrite).And(command.KeyAt(2, command.Read)),
	Run: func(c *command.Call) error {
		var q rangeQuery
		if err := q.parse(c.Args[3:], rangeForm{general: true, stores: true}); err != nil {
			return err
		}
		z, found, err := c.DB.SortedSet(c.Args[2])
		if err != nil {
			return err
		}
		if !found {
			return c.StoreNothing(c.Args[1])
		}
		r := q.ranks(z)
		if err := c.Afford(z.Footprint(footprintSamples).Total() / z.Len() * r.Len()); err != nil {
			return err
		}
		return Store(c, c.Args[1], z.CopyRange(r, q.axis == byRank), "zrangestore")
	},
}

// footprintSamples is how many members are read to estimate a result's size.
const footprintSamples = 4

// rangeForm is what sets the commands of the ZRANGE family apart.
type rangeForm struct {
	axis     axis
	backward bool
	general  bool // options choose the axis and the direction
	stores   bool
}

func (form rangeForm) foresee(f *object.Forecast, value object.Object, args [][]byte) {
	if !f.WantsSearches(value) {
		if form.axis == byRank && string(args[2]) == "0" && len(args[3]) == 1 {
			f.ListpackEnds(value)
		} else {
			f.Listpack(value)
		}
		return
	}
	var q rangeQuery
	switch z := (object.SortedSet{Object: value}); {
	case q.parse(args[2:], form) != nil:
	case q.axis == byRank:
		f.Range(z, q.ranks(z))
	case q.axis == byScore && q.backward:
		f.RangeFrom(z, q.high, 0)
	case q.axis == byScore:
		f.RangeFrom(z, q.low, int(q.count))
	}
}

type rangeQuery struct {
	interval
	offset, count int64 // a negative count is no limit
	withScores    bool
}

// parse reads the two ends and the options that follow them.
func (q *rangeQuery) parse(args [][]byte, form rangeForm) error {
	q.axis, q.backward, q.count = form.axis, form.backward, -1
	for i := 2; i < len(args); i++ {
		switch option := args[i]; {
		case command.Is(option, "withscores") && !form.stores:
			q.withScores = true
		case command.Is(option, "limit") && i+2 < len(args):
			offset, okOffset := number.ParseInt(args[i+1])
			count, okCount := number.ParseInt(args[i+2])
			if !okOffset || !okCount {
				return command.ErrNotInteger
			}
			q.offset, q.count = offset, count
			i += 2
		case command.Is(option, "rev") && form.general && !q.backward:
			q.backward = true
		case command.Is(option, "byscore") && form.general && q.axis == byRank:
			q.axis = byScore
		case command.Is(option, "bylex") && form.general && q.axis == byRank:
			q.axis = byMember
		default:
			return command.ErrSyntax
		}
	}
	switch {
	case q.axis == byRank && q.count != -1:
		return errLimitByRank
	case q.axis == byMember && q.withScores:
		return errScoresByMember
	}
	return q.interval.parse(args[0], args[1])
}

func (q *rangeQuery) ranks(z object.SortedSet) object.Ranks {
	switch r := q.interval.ranks(z); {
	case q.axis == byRank:
		return r
	case q.offset < 0:
		return object.Ranks{}
	case q.count < 0:
		return r.Limit(int(q.offset), math.MaxInt)
	default:
		return r.Limit(int(q.offset), int(q.count))
	}
}
