package hashes

import (
	"goredis/internal/command"
	"goredis/object"
)

// readField returns the value of the field that follows the key, if it is live.
func readField(c *command.Call) (value []byte, found bool, err error) {
	hash, found, err := c.DB.Hash(c.Args[1])
	if found {
		var f object.Field
		f, found, _ = c.DB.LiveField(c.Args[1], hash, c.Args[2])
		value = f.Value
	}
	return value, found, err
}

var hget = command.Spec{
	Name: "hget", Syntax: "key field",
	Summary: "Returns the value of a field.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		value, found, err := readField(c)
		if !found {
			return c.Reply.NullOr(err)
		}
		return c.Reply.Bulk(value)
	},
}

var hexists = command.Spec{
	Name: "hexists", Syntax: "key field",
	Summary: "Tells whether a hash has a field.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		if _, found, err := readField(c); !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(1)
	},
}

var hstrlen = command.Spec{
	Name: "hstrlen", Syntax: "key field",
	Summary: "Returns the length of a field's value.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		value, found, err := readField(c)
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(len(value))
	},
}

var hmget = command.Spec{
	Name: "hmget", Syntax: "key field [field ...]",
	Summary: "Returns the values of several fields.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
	Foresee: command.ForeseeMember,
	Run: func(c *command.Call) error {
		hash, found, err := c.DB.Hash(c.Args[1])
		if !found {
			return writeNulls(c.Reply, len(c.Args)-2, err)
		}
		edit := c.DB.EditHash(c.Args[1], hash)
		writeValues(c.Reply, edit, hash, c.Args[2:], nil)
		edit.FinishRead()
		return nil
	},
}

var hlen = command.Spec{
	Name: "hlen", Syntax: "key",
	Summary: "Counts the fields of a hash, including expired ones that are not yet deleted.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Run: func(c *command.Call) error {
		hash, found, err := c.DB.Hash(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(hash.Len())
	},
}
