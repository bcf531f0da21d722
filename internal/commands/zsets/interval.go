package zsets

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
	"goredis/skiplist"
)

const (
	errScoreBound  = resp.Error("ERR min or max is not a float")
	errMemberBound = resp.Error("ERR min or max not valid string range item")
)

// axis is what the ends of an interval are measured in.
type axis uint8

const (
	byRank axis = iota
	byScore
	byMember
)

// interval is a range as a command gives it.
type interval struct {
	axis        axis
	backward    bool
	start, stop int64          // by rank
	low, high   skiplist.Bound // otherwise
}

// parse reads the two ends, which come in the order of reading.
func (v *interval) parse(first, second []byte) error {
	var okFirst, okSecond bool
	var invalid error
	if v.backward && v.axis != byRank {
		first, second = second, first
	}
	switch v.axis {
	case byRank:
		v.start, okFirst = number.ParseInt(first)
		v.stop, okSecond = number.ParseInt(second)
		invalid = command.ErrNotInteger
	case byScore:
		v.low, okFirst = scoreBound(first, false)
		v.high, okSecond = scoreBound(second, true)
		invalid = errScoreBound
	case byMember:
		v.low, okFirst = memberBound(first, false)
		v.high, okSecond = memberBound(second, true)
		invalid = errMemberBound
	}
	if okFirst && okSecond {
		return nil
	}
	return invalid
}

// scoreBound reads a score, which "(" excludes from the interval.
func scoreBound(text []byte, upper bool) (skiplist.Bound, bool) {
	exclusive := len(text) > 0 && text[0] == '('
	if exclusive {
		text = text[1:]
	}
	score, ok := number.ParseBound(text)
	if upper != exclusive {
		return skiplist.AfterScore(score), ok
	}
	return skiplist.BeforeScore(score), ok
}

// memberBound reads "-", "+", or a member that "[" includes or "(" excludes.
func memberBound(text []byte, upper bool) (skiplist.Bound, bool) {
	switch {
	case string(text) == "-":
		return skiplist.BeforeScore(math.Inf(-1)), true
	case string(text) == "+":
		return skiplist.AfterScore(math.Inf(1)), true
	case len(text) == 0 || text[0] != '[' && text[0] != '(':
		return skiplist.Bound{}, false
	case upper == (text[0] == '['):
		return skiplist.AfterMember(text[1:]), true
	}
	return skiplist.BeforeMember(text[1:]), true
}

// ranks returns the part of z that is in the interval.
func (v *interval) ranks(z object.SortedSet) object.Ranks {
	if v.axis != byRank {
		r := z.Between(v.low, v.high)
		r.Backward = v.backward
		return r
	}
	all := object.Ranks{To: z.Len(), Backward: v.backward}
	return all.Limit(command.IndexRange(v.start, v.stop, all.To))
}

var (
	zcount    = countSpec("zcount", "Counts the members with scores in a range.", byScore)
	zlexcount = countSpec("zlexcount", "Counts the members in a range of names, when all scores are equal.", byMember)
)

func countSpec(name, summary string, axis axis) command.Spec {
	return command.Spec{
		Name: name, Syntax: "key min max", Summary: summary,
		Flags: command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
		Run: func(c *command.Call) error {
			v := interval{axis: axis}
			if err := v.parse(c.Args[2], c.Args[3]); err != nil {
				return err
			}
			z, found, err := c.DB.SortedSet(c.Args[1])
			if !found {
				return c.Reply.ZeroOr(err)
			}
			return c.Reply.Int(v.ranks(z).Len())
		},
	}
}

var (
	zremrangebyrank  = removeRangeSpec("zremrangebyrank", "key start stop", "Removes the members in a range of positions.", byRank)
	zremrangebyscore = removeRangeSpec("zremrangebyscore", "key min max", "Removes the members with scores in a range.", byScore)
	zremrangebylex   = removeRangeSpec("zremrangebylex", "key min max", "Removes the members in a range of names, when all scores are equal.", byMember)
)

func removeRangeSpec(name, syntax, summary string, axis axis) command.Spec {
	return command.Spec{
		Name: name, Syntax: syntax, Summary: summary,
		Flags: command.Write, Keys: command.KeyAt(1, command.Delete),
		Run: func(c *command.Call) error {
			v := interval{axis: axis}
			if err := v.parse(c.Args[2], c.Args[3]); err != nil {
				return err
			}
			z, found, err := c.DB.SortedSetForWrite(c.Args[1])
			if !found {
				return c.Reply.ZeroOr(err)
			}
			r := v.ranks(z)
			removeRange(c, c.Args[1], z, r, name)
			return c.Reply.Int(r.Len())
		},
	}
}

// removeRange removes some ranks. Removing all of them deletes the key, so that
// a big set is freed in slices.
func removeRange(c *command.Call, key []byte, z object.SortedSet, r object.Ranks, event string) {
	if r.Len() < z.Len() {
		z.RemoveRange(r)
		changed(c, key, event, r.Len())
		return
	}
	changed(c, key, event, r.Len())
	c.DB.DeleteEmptied(key)
}
