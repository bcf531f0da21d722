package strings

import (
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errOverflow          = resp.Error("ERR increment or decrement would overflow")
	errDecrementOverflow = resp.Error("ERR decrement would overflow")
	errNotFinite         = resp.Error("ERR increment would produce NaN or Infinity")
)

func counter(name, syntax, summary string, run func(*command.Call) error) command.Spec {
	return command.Spec{
		Name: name, Syntax: syntax, Summary: summary, Run: run,
		Flags: command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Update|command.Access),
	}
}

var incr = counter("incr", "key", "Adds one to an integer. A missing key counts as 0.",
	func(c *command.Call) error { return addInteger(c, 1) })

var decr = counter("decr", "key", "Takes one from an integer. A missing key counts as 0.",
	func(c *command.Call) error { return addInteger(c, -1) })

var incrby = counter("incrby", "key increment", "Adds to an integer. A missing key counts as 0.",
	func(c *command.Call) error {
		step, err := c.Int(2)
		if err != nil {
			return err
		}
		return addInteger(c, integer(step))
	})

var decrby = counter("decrby", "key decrement", "Takes from an integer. A missing key counts as 0.",
	func(c *command.Call) error {
		step, err := c.Int(2)
		switch {
		case err != nil:
			return err
		case step == math.MinInt64:
			return errDecrementOverflow
		}
		return addInteger(c, integer(-step))
	})

func addInteger(c *command.Call, step integer) error {
	key := c.Args[1]
	e := c.DB.FindToReplace(key)
	old, err := integerIn(e)
	if err != nil {
		return err
	}
	sum, fits := old.Add(step)
	if !fits {
		return errOverflow
	}
	if s, found, _ := e.AsString(); found && s.IsInt() {
		c.DB.Writable(e)
		s.SetInt(int64(sum))
	} else {
		c.DB.Update(key, e, object.IntCell(int64(sum)), e.Deadline())
	}
	c.DB.Changed(key, keyspace.StringEvent, "incrby")
	return c.Reply.Int64(int64(sum))
}

func integerIn(e keyspace.Entry) (integer, error) {
	s, found, err := e.AsString()
	if !found {
		return 0, err
	}
	n, ok := s.Int()
	if !ok {
		return 0, command.ErrNotInteger
	}
	return integer(n), nil
}

func floatIn(c *command.Call, e keyspace.Entry) (number.Extended, error) {
	s, found, err := e.AsString()
	if !found {
		return number.Extended{}, err
	}
	x, ok := number.ParseExtended(c.Text(s))
	if !ok {
		return x, command.ErrNotFloat
	}
	return x, nil
}

var incrbyfloat = counter("incrbyfloat", "key increment", "Adds to a floating-point number. A missing key counts as 0.",
	func(c *command.Call) error {
		key := c.Args[1]
		e := c.DB.FindToReplace(key)
		old, err := floatIn(c, e)
		if err != nil {
			return err
		}
		step, ok := number.ParseExtended(c.Args[2])
		if !ok {
			return command.ErrNotFloat
		}
		sum, finite := old.Add(step)
		if !finite {
			return errNotFinite
		}
		c.Scratch = number.AppendExtended(c.Scratch[:0], sum)
		c.DB.Update(key, e, object.TextCell(len(key), c.Scratch), e.Deadline())
		c.DB.Changed(key, keyspace.StringEvent, "incrbyfloat")
		// Another machine might round the sum differently.
		c.Rewrite("SET").Bytes(key, c.Scratch).String("KEEPTTL")
		return c.Reply.Bulk(c.Scratch)
	})
