package bitmaps

import (
	"math"

	"goredis/internal/bitmap"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/object"
)

const (
	errOffset = resp.Error("ERR bit offset is not an integer or out of range")
	errBit    = resp.Error("ERR bit is not an integer or out of range")
)

// parseOffset reads an offset given in units of so many bits, and returns it in bits.
func parseOffset(arg []byte, unit, maxBytes int) (int, error) {
	n, ok := number.ParseInt(arg)
	if !ok || n < 0 || n > math.MaxInt64/128 || int(n)*unit/8 >= maxBytes {
		return 0, errOffset
	}
	return int(n) * unit, nil
}

// grown returns the command's key as a string that can be modified and has at
// least length bytes, and whether it had to grow.
func grown(c *command.Call, length int) (s object.String, grew bool, err error) {
	s, err = c.EditString(c.Args[1], c.DB.FindForWrite(c.Args[1]), length)
	if grew = err == nil && s.Len() < length; grew {
		s.Modify(length-1, 1)
	}
	return s, grew, err
}

var getbit = command.Spec{
	Name: "getbit", Syntax: "key offset",
	Summary: "Returns one bit of a string.",
	Flags:   command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read),
	Foresee: foreseeBit,
	Run: func(c *command.Call) error {
		offset, err := parseOffset(c.Args[2], 1, c.MaxStringBytes())
		if err != nil {
			return err
		}
		text, _, err := c.ReadString(1)
		if err != nil {
			return err
		}
		return c.Reply.Int(bitmap.Get(text, offset))
	},
}

var setbit = command.Spec{
	Name: "setbit", Syntax: "key offset value",
	Summary: "Sets or clears one bit of a string, and returns what it was.",
	Flags:   command.Write | command.DenyOOM, Keys: command.KeyAt(1, command.Update|command.Access),
	Foresee: foreseeBit,
	Run: func(c *command.Call) error {
		offset, err := parseOffset(c.Args[2], 1, c.MaxStringBytes())
		if err != nil {
			return err
		}
		bit, err := c.IntBetween(3, 0, 1, errBit)
		if err != nil {
			return err
		}
		s, grew, err := grown(c, offset/8+1)
		if err != nil {
			return err
		}
		octet := s.Modify(offset/8, 1)
		old := bitmap.Get(octet, offset%8)
		if grew || old != int(bit) {
			bitmap.Set(octet, offset%8, int(bit))
			c.DB.Changed(c.Args[1], keyspace.StringEvent, "setbit")
		}
		return c.Reply.Int(old)
	},
}
