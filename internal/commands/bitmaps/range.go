package bitmaps

import (
	"cmp"

	"goredis/internal/bitmap"
	"goredis/internal/command"
	"goredis/internal/resp"
)

const errSoughtBit = resp.Error("ERR The bit argument must be 1 or 0.")

// A span is an inclusive range as a request gives it, negative ends counting from the right.
type span struct {
	start, stop int64
	inBits      bool
}

// parse reads "[start [stop [BYTE | BIT]]]" from argument i on. It keeps a bad
// stop apart, because BITCOUNT reports that before a bad unit and BITPOS after.
func (s *span) parse(c *command.Call, i int) (startErr, stopErr, unitErr error) {
	given := len(c.Args) - i
	*s = span{stop: -1, inBits: c.Is(i+2, "bit")}
	if given > 3 {
		return command.ErrSyntax, nil, nil
	}
	if given > 0 {
		s.start, startErr = c.Int(i)
	}
	if given > 1 {
		s.stop, stopErr = c.Int(i + 1)
	}
	if given > 2 && !s.inBits && !c.Is(i+2, "byte") {
		unitErr = command.ErrSyntax
	}
	return startErr, stopErr, unitErr
}

// within returns the span's first and last bit in text. It is empty if last < first.
func (s span) within(text []byte) (first, last int) {
	if s.inBits {
		from, count := command.StringRange(s.start, s.stop, 8*len(text))
		return from, from + count - 1
	}
	from, count := command.StringRange(s.start, s.stop, len(text))
	return 8 * from, 8*(from+count) - 1
}

var bitcount = command.Spec{
	Name: "bitcount", Syntax: "key [start end [BYTE | BIT]]",
	Summary: "Counts the set bits of a string, or of a range of it.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Foresee: foreseeWalk(2),
	Run: func(c *command.Call) error {
		if len(c.Args) == 3 {
			return command.ErrSyntax
		}
		var s span
		if err := cmp.Or(s.parse(c, 2)); err != nil {
			return err
		}
		text, _, err := c.ReadString(1)
		first, last := s.within(text)
		if last < first || command.Reversed(s.start, s.stop) {
			return c.Reply.ZeroOr(err)
		}
		return c.Reply.Int(bitmap.Count(text, first, last))
	},
}

var bitpos = command.Spec{
	Name: "bitpos", Syntax: "key bit [start [end [BYTE | BIT]]]",
	Summary: "Finds the first set or clear bit of a string, or of a range of it.",
	Flags:   command.ReadOnly, Keys: command.KeyAt(1, command.Read),
	Foresee: foreseeWalk(3),
	Run: func(c *command.Call) error {
		bit, err := c.Int(2)
		if bit != 0 && bit != 1 {
			return errSoughtBit
		}
		var s span
		startErr, stopErr, unitErr := s.parse(c, 3)
		if err := cmp.Or(err, startErr, unitErr, stopErr); err != nil {
			return err
		}
		text, found, err := c.ReadString(1)
		first, last := s.within(text)
		switch {
		case err != nil:
			return err
		case !found && bit == 0:
			return c.Reply.Int(0)
		case last < first:
			return c.Reply.Int(-1)
		}
		offset := bitmap.Find(text, int(bit), first, last)
		if openEnded := len(c.Args) < 5; offset < 0 && bit == 0 && openEnded {
			offset = last + 1 // the string goes on in zeros
		}
		return c.Reply.Int(offset)
	},
}
