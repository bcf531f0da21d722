package strings

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"

	"github.com/zeebo/xxh3"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/zmalloc"
)

const (
	errDigestLength = resp.Error("ERR must be exactly 16 hexadecimal characters")
	errCondition    = resp.Error("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE")
	errNotString    = resp.Error("ERR Key should be of string type if conditions are specified")

	digestLength = 16
)

// digestOf returns the XXH3 hash of text, in hexadecimal, in the call's scratch.
func digestOf(c *command.Call, text []byte) []byte {
	var hash [8]byte
	binary.BigEndian.PutUint64(hash[:], xxh3.Hash(text))
	c.Scratch = hex.AppendEncode(c.Scratch[:0], hash[:])
	return c.Scratch
}

var digest = command.Spec{
	Name: "digest", Syntax: "key",
	Summary: "Returns the XXH3 hash of a string, for the IFDEQ and IFDNE conditions.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
	Run: func(c *command.Call) error {
		text, found, err := c.ReadString(1)
		if !found {
			return c.Reply.NullOr(err)
		}
		return c.Reply.Bulk(digestOf(c, text))
	},
}

// allow reports whether the options' conditions hold for an entry.
func (o *options) allow(c *command.Call, e keyspace.Entry) (bool, error) {
	switch {
	case !e.Exists():
		return !o.has(optXX | optIfEq | optIfDigestEq), nil
	case o.has(optNX) || !o.has(optComparisons):
		return !o.has(optNX), nil
	}
	s, _, err := e.AsString()
	switch operand := c.Args[o.compared]; {
	case err != nil:
		return false, err
	case o.has(optIfEq | optIfNe):
		return bytes.Equal(c.Text(s), operand) == o.has(optIfEq), nil
	case len(operand) != digestLength:
		return false, errDigestLength
	default:
		return command.Is(operand, zmalloc.String(digestOf(c, c.Text(s)))) == o.has(optIfDigestEq), nil
	}
}

var delex = command.Spec{
	Name: "delex", Syntax: "key [" + comparisonsSyntax + "]",
	Summary: "Deletes a key if its value or digest compares as asked.",
	Flags:   command.Write | command.Fast, Keys: command.KeyAt(1, command.Delete|command.VariableFlags),
	FindKeys: func(args [][]byte, refs []command.KeyRef) []command.KeyRef {
		if mentions(args[2:], optComparisons) {
			return append(refs, command.KeyRef{Index: 1, Flags: command.Delete})
		}
		return append(refs, command.KeyRef{Index: 1, Flags: command.Remove})
	},
	Run: func(c *command.Call) error {
		if len(c.Args) == 2 {
			deleted := c.DB.Delete(c.Args[1])
			if deleted {
				c.DB.Changed(c.Args[1], keyspace.GenericEvent, "del")
			}
			return c.Reply.Flag(deleted)
		}
		if len(c.Args) != 4 {
			return c.Command.ArityError()
		}
		e := c.DB.FindToReplace(c.Args[1])
		c.DB.CountRead(c.Args[1], e.Exists())
		var o options
		switch _, found, err := e.AsString(); {
		case err != nil:
			return errNotString
		case !found:
			return c.Reply.Int(0)
		case o.parse(c, 2, optComparisons, 0) != nil:
			return errCondition
		}
		allowed, err := o.allow(c, e)
		if !allowed {
			return c.Reply.ZeroOr(err)
		}
		remove(c, e, false)
		return c.Reply.Int(1)
	},
}
