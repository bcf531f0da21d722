package bitmaps

import (
	"bytes"
	"slices"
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
		sources, length, err := findSources(c, make([][]byte, 0, 16))
		if err != nil {
			return err
		}
		if length == 0 {
			return c.StoreNothing(c.Args[2])
		}
		storeResult(c, op, sources, length)
		c.DB.Changed(c.Args[2], keyspace.StringEvent, "set")
		return c.Reply.Int(length)
	},
}

// findSources appends the strings to combine, and returns the longest one's length.
func findSources(c *command.Call, sources [][]byte) (_ [][]byte, length int, err error) {
	c.DB.FindEach(c.Args[3:], func(e keyspace.Entry) {
		var text []byte
		if s, found, typeErr := e.AsString(); found {
			text = s.Bytes(nil)
			s.Prefetch(0, len(text))
		} else if typeErr != nil {
			err = typeErr
		}
		sources, length = append(sources, text), max(length, len(text))
	})
	if err == nil {
		err = c.Afford(length)
	}
	return sources, length, err
}

// maxReusedBytes is the size up to which a destination is overwritten in place,
// which spares an allocation and keeps it in the cache. A larger one is replaced,
// so that a snapshot can take it whole rather than copy it.
const maxReusedBytes = 1 << 20

func storeResult(c *command.Call, op bitmap.Op, sources [][]byte, length int) {
	key := c.Args[2]
	e := c.DB.FindForWrite(key)
	old, found, _ := e.AsString() // any other type is replaced too
	isSource := slices.ContainsFunc(c.Args[3:], func(source []byte) bool { return bytes.Equal(source, key) })
	if found && old.IsDynamic() && old.Len() == length && length <= maxReusedBytes && !isSource {
		bitmap.Combine(op, old.Modify(0, length), sources)
		c.DB.SetDeadline(e, keyspace.NoDeadline)
		c.DB.NotifyOverwrite(key, object.StringType, object.StringType)
		return
	}
	result := object.NewString(c.DB.Env(), length)
	bitmap.Combine(op, result.Modify(0, length), sources)
	c.DB.Attach(key, e, result.Object, keyspace.NoDeadline)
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
