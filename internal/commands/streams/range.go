package streams

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

// noLimit is a COUNT that was not given.
const noLimit = math.MaxInt64

var xlen = command.Spec{
	Name: "xlen", Syntax: "key",
	Summary: "Counts a stream's entries.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Run: func(c *command.Call) error {
		s, found, err := readable(c, c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(s.Len())
	},
}

var xrange = command.Spec{
	Name: "xrange", Syntax: "key start end [COUNT count]",
	Summary: "Returns the entries between two IDs, oldest first.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Run: func(c *command.Call) error { return replyRange(c, c.Args[2], c.Args[3], stream.Stream.Range) },
}

var xrevrange = command.Spec{
	Name: "xrevrange", Syntax: "key end start [COUNT count]",
	Summary: "Returns the entries between two IDs, newest first.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Run: func(c *command.Call) error { return replyRange(c, c.Args[3], c.Args[2], stream.Stream.RangeBackward) },
}

func replyRange(c *command.Call, startArg, endArg []byte, open func(s stream.Stream, start, end stream.ID) stream.Cursor) error {
	start, end, err := parseRange(startArg, endArg)
	if err != nil {
		return err
	}
	count := int64(noLimit)
	for i := 4; i < len(c.Args); i += 2 {
		if !c.Is(i, "count") || i+1 == len(c.Args) {
			return command.ErrSyntax
		}
		if count, err = c.Int(i + 1); err != nil {
			return err
		}
	}
	s, found, err := readable(c, c.Args[1])
	if !found {
		return c.Reply.EmptyOr(resp.Array, err)
	}
	if count <= 0 {
		return c.Reply.NullArray()
	}
	entries := open(s, start, end)
	replyEntries(c.Reply, &entries, count)
	return nil
}
