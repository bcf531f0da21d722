package strings

import (
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errOffset = resp.Error("ERR offset is out of range")
)

var strlen = command.Spec{
	Name: "strlen", Syntax: "key",
	Summary: "Returns the length of a string in bytes.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Metadata),
	Run: func(c *command.Call) error {
		s, found, err := c.DB.String(c.Args[1])
		if !found {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(s.Len())
	},
}

func readRange(name string) *command.Spec {
	return &command.Spec{
		Name: name, Syntax: "key start end",
		Summary: "Returns the bytes of a string between two offsets, inclusive.",
		Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
		Run: func(c *command.Call) error {
			start, err := c.Int(2)
			if err != nil {
				return err
			}
			stop, err := c.Int(3)
			if err != nil {
				return err
			}
			text, _, err := c.ReadString(1)
			if err != nil {
				return err
			}
			if command.Reversed(start, stop) {
				return c.Reply.BulkString("")
			}
			from, count := command.StringRange(start, stop, len(text))
			return c.Reply.Bulk(text[from : from+count])
		},
	}
}

var appendTo = command.Spec{
	Name: "append", Syntax: "key value",
	Summary: "Adds bytes to the end of a string, creating it if need be.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Insert),
	Run: func(c *command.Call) error {
		key, tail := c.Args[1], c.Args[2]
		e := c.DB.FindForWrite(key)
		s, found, err := e.AsString()
		if err != nil {
			return err
		}
		length := len(tail)
		if found {
			if s, err = makeRoom(c, e, s.Len(), len(tail)); err != nil {
				return err
			}
			s.Append(tail)
			length = s.Len()
		} else {
			c.DB.Update(key, e, object.StringCell(len(key), tail), keyspace.NoDeadline)
		}
		c.DB.Changed(key, keyspace.StringEvent, "append")
		return c.Reply.Int(length)
	},
}

// makeRoom readies the command's key, whose entry is e, for n bytes at offset.
func makeRoom(c *command.Call, e keyspace.Entry, offset, n int) (object.String, error) {
	if offset > c.MaxStringBytes()-n {
		return object.String{}, command.ErrTooLong
	}
	return c.EditString(c.Args[1], e, offset+n)
}

var setrange = command.Spec{
	Name: "setrange", Syntax: "key offset value",
	Summary: "Overwrites a string from an offset on, padding it with zero bytes up to there.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		offset, err := c.Int(2)
		switch {
		case err != nil:
			return err
		case offset < 0:
			return errOffset
		}
		key, patch := c.Args[1], c.Args[3]
		e := c.DB.FindForWrite(key)
		s, found, err := e.AsString()
		if err != nil || !found && len(patch) == 0 {
			return c.Reply.ZeroOr(err)
		}
		if len(patch) > 0 {
			if s, err = makeRoom(c, e, int(offset), len(patch)); err != nil {
				return err
			}
			copy(s.Modify(int(offset), len(patch)), patch)
			c.DB.Changed(key, keyspace.StringEvent, "setrange")
		}
		return c.Reply.Int(s.Len())
	},
}
