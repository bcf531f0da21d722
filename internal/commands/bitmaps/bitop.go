package bitmaps

import (
	"strings"

	"goredis/internal/bitmap"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

const errNotOfSeveral = resp.Error("ERR BITOP NOT must be called with a single source key.")

var bitop = command.Spec{
	Name: "bitop", Syntax: "<AND | OR | XOR | NOT | DIFF | DIFF1 | ANDOR | ONE> destkey key [key ...]",
	Summary: "Combines strings bit by bit, and stores the result.",
	Flags:   command.Write | command.DenyOOM,
	Keys:    command.KeyAt(2, command.Overwrite).And(command.KeysFrom(3, command.Read)),
	Run: func(c *command.Call) error {
		op, err := parseOp(c)
		if err != nil {
			return err
		}
		sources, length := make([][]byte, 0, 16), 0
		for _, key := range c.Args[3:] {
			s, found, err := c.DB.String(key)
			if err != nil {
				return err
			}
			var text []byte
			if found {
				text = s.Bytes(nil)
			}
			sources, length = append(sources, text), max(length, len(text))
		}
		if err := c.Afford(length); err != nil {
			return err
		}

		if destination := c.Args[2]; length > 0 {
			result := object.NewString(c.DB.Env(), length)
			bitmap.Combine(op, result.Modify(0, length), sources)
			c.DB.Put(destination, result.Object)
			c.DB.Changed(destination, keyspace.StringEvent, "set")
		} else if c.DB.Delete(destination) {
			c.DB.Changed(destination, keyspace.GenericEvent, "del")
		}
		return c.Reply.Int(length)
	},
}

func parseOp(c *command.Call) (bitmap.Op, error) {
	names := [...]string{
		bitmap.And: "and", bitmap.Or: "or", bitmap.Xor: "xor", bitmap.Not: "not",
		bitmap.Diff: "diff", bitmap.Diff1: "diff1", bitmap.AndOr: "andor", bitmap.One: "one",
	}
	sources := len(c.Args) - 3
	for i, name := range names {
		switch op := bitmap.Op(i); {
		case !c.Is(1, name):
		case op == bitmap.Not && sources > 1:
			return 0, errNotOfSeveral
		case (op == bitmap.Diff || op == bitmap.Diff1 || op == bitmap.AndOr) && sources < 2:
			return 0, resp.Errorf("ERR BITOP %s must be called with at least two source keys.", strings.ToUpper(name))
		default:
			return op, nil
		}
	}
	return 0, command.ErrSyntax
}
