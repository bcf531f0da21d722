package lists

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errZeroRank = resp.Error("ERR RANK can't be zero: use 1 to start from the first match, " +
		"2 from the second ... or use negative to start from the end of the list")
	errNegativeCount  = resp.Error("ERR COUNT can't be negative")
	errNegativeMaxLen = resp.Error("ERR MAXLEN can't be negative")
)

var llen = command.Spec{
	Name: "llen", Syntax: "key",
	Summary: "Counts a list's elements.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Run: func(c *command.Call) error {
		list, found, err := c.DB.List(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(list.Len())
	},
}

var lindex = command.Spec{
	Name: "lindex", Syntax: "key index",
	Summary: "Returns the element at an index of a list.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Run: func(c *command.Call) error {
		list, found, err := c.DB.List(c.Args[1])
		if !found {
			return c.Reply.NullOr(err)
		}
		index, err := parseIndex(c, 2, list)
		if err != nil || index < 0 || index >= list.Len() {
			return c.Reply.NullOr(err)
		}
		replyRange(c.Reply, list, index, 1, object.Front)
		return nil
	},
}

// parseIndex parses argument i as an index, counting a negative one from the
// end. The result may lie outside the list.
func parseIndex(c *command.Call, i int, list object.List) (int, error) {
	index, err := c.Int(i)
	if index < 0 {
		index += int64(list.Len())
	}
	return int(index), err
}

func parseRange(c *command.Call) (start, stop int64, err error) {
	if start, err = c.Int(2); err == nil {
		stop, err = c.Int(3)
	}
	return start, stop, err
}

var lrange = command.Spec{
	Name: "lrange", Syntax: "key start stop",
	Summary: "Returns the elements between two indexes of a list.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Run: func(c *command.Call) error {
		start, stop, err := parseRange(c)
		if err != nil {
			return err
		}
		list, found, err := c.DB.List(c.Args[1])
		if !found {
			return c.Reply.EmptyOr(resp.Array, err)
		}
		index, count := command.IndexRange(start, stop, list.Len())
		c.Reply.Array(count)
		replyRange(c.Reply, list, index, count, object.Front)
		return nil
	},
}

var lpos = command.Spec{
	Name: "lpos", Syntax: "key element [RANK rank] [COUNT num-matches] [MAXLEN len]",
	Summary: "Returns the indexes at which a list holds an element.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Run: func(c *command.Call) error {
		search, err := parseSearch(c)
		if err != nil {
			return err
		}
		list, found, err := c.DB.List(c.Args[1])
		if err != nil {
			return err
		}
		var array resp.Open
		if search.counted {
			array = c.Reply.Begin(resp.Array)
		}
		matches := 0
		if found {
			matches = search.reply(c.Reply, list, c.Args[2])
		}
		if search.counted {
			return c.Reply.End(array, matches)
		}
		if matches == 0 {
			return c.Reply.Null()
		}
		return nil
	},
}

// search is the options of LPOS. A count or maxLen of 0 is no limit.
type search struct {
	rank, count, maxLen int64
	counted             bool
}

func parseSearch(c *command.Call) (s search, err error) {
	s.rank, s.count = 1, 1
	for i := 3; i < len(c.Args) && err == nil; i += 2 {
		switch hasValue := i+1 < len(c.Args); {
		case hasValue && c.Is(i, "rank"):
			if s.rank, err = c.IntBetween(i+1, -math.MaxInt64, math.MaxInt64, nil); err == nil && s.rank == 0 {
				err = errZeroRank
			}
		case hasValue && c.Is(i, "count"):
			s.count, err = c.IntBetween(i+1, 0, math.MaxInt64, errNegativeCount)
			s.counted = true
		case hasValue && c.Is(i, "maxlen"):
			s.maxLen, err = c.IntBetween(i+1, 0, math.MaxInt64, errNegativeMaxLen)
		default:
			err = command.ErrSyntax
		}
	}
	return s, err
}

// reply writes the indexes that the search finds, and returns how many.
func (s search) reply(w *resp.Writer, list object.List, element []byte) (matches int) {
	rank, from := countFromEnd(s.rank)
	for index := range list.Matches(element, from, zeroForAll(s.maxLen)) {
		if rank--; rank > 0 {
			continue
		}
		w.Int(index)
		if matches++; int64(matches) == s.count {
			break
		}
	}
	return matches
}

// countFromEnd splits a number whose sign says which end to count from.
func countFromEnd(n int64) (int64, object.End) {
	if n < 0 {
		return -n, object.Back
	}
	return n, object.Front
}

func zeroForAll(limit int64) int {
	if limit == 0 {
		return math.MaxInt
	}
	return int(limit)
}
